"""Brings other tools' files into the editor, and writes maps for them."""
