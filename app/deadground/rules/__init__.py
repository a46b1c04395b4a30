"""The rules: one module per part, composed into rule sets."""
