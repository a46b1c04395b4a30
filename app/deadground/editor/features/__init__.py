"""The menus. Each module has `install(bench)`."""
