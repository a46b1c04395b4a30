"""The Help menu: the manual, the list of shortcuts and the About box."""
