"""The base classes of tools, and the select tool."""
