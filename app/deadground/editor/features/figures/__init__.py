"""The map's stored figures."""
