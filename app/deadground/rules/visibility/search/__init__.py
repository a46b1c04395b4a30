"""Finds a clear line from anywhere in one area to anywhere in another."""
