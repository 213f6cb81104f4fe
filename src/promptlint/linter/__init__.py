"""Runs the rules on a scan, and turns what they yield into the findings of a report."""
