"""Moves sections into skills: plans the change on an overlay, then applies it."""
