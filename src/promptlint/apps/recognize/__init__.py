"""Finds the prompts, tools and requests among those values."""
