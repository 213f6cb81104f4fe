"""The built-in rules: each is NAME.py with its page NAME.md beside it."""
