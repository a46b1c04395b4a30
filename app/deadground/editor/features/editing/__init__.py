"""Undo, the clipboard, arranging, the inspector and the outline."""
