"""What blocks a sight line."""
