"""Says of each section whether it can load on demand: move, keep or review."""
