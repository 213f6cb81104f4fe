"""What every request to a coding agent or an LLM app pays in tokens."""

__version__ = "0.1.0"
