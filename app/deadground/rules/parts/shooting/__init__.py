"""What is reported about a shot."""
