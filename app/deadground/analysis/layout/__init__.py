"""Laying a table out: kits, balancing, generating, and reducing a real place to what can be built."""
