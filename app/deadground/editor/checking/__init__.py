"""Checking a scenario in the editor."""
