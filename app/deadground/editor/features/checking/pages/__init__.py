"""The pages of the check panel."""
