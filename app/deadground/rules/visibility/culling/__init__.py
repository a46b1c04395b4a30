"""Drops lines that are plainly blocked, before they are cast. It never changes an answer."""
