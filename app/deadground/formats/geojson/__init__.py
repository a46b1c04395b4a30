"""GeoJSON import and export."""
