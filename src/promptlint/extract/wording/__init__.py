"""Writes the name, description and pointer of a moved text, in the language of its file."""
