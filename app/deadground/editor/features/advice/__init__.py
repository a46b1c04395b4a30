"""Three questions: which way to go, where to stand, and where the smoke goes."""
