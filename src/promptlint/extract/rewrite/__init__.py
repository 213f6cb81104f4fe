"""Rewrites the files that text leaves, and writes those that it goes to."""
