"""Finds the passages of a section that must stay behind, or stay together, when it moves."""
