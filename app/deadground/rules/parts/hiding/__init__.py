"""Camouflage."""
