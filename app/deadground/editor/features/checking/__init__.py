"""Checking a scenario."""
