"""Builds a tool's JSON Schema from types and docstrings, in the dialect of each framework."""
