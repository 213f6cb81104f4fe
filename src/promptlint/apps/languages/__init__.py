"""Translates each programming language's syntax into forms that the evaluator understands."""
