"""Offers the possible moves for review: as a plan file, or ranked towards a target."""
