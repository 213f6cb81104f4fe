"""Chooses which sections move, and which of them go together."""
