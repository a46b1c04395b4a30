"""Annotations and stored figures."""
