"""Picks the few files that are worth parsing."""
