"""The editor: window, document, tools and panels."""
