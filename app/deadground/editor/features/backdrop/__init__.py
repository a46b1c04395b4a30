"""The picture that is traced over."""
