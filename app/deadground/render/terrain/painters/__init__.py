"""The painters that `patterns.py` names."""
