"""Files: the map format, house rules, importers and exporters."""
