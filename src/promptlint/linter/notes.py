"""What a reader needs to know to trust a report's figures."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from promptlint.agents import NAMES
from promptlint.errors import unknown
from promptlint.model import Context
from promptlint.scan import Scope
from promptlint.tokens.models import find_model


def notes_on(contexts: Sequence[Context], scope: Scope, tokenizer: str, *, complete: bool) -> list[str]:
    notes = []
    if tokenizer in ("estimate", "exact"):
        models = dict.fromkeys(context.model for context in contexts)
        notes += [note for model in models if model and (note := find_model(model, scope.config.models).stand_in)]
        if "" in models:
            notes.append("where no model is known, the o200k tokenizer stands in; --model names one")
    if tokenizer == "api":
        others = [c.name for c in contexts if not find_model(c.model, scope.config.models).is_claude]
        if others:
            notes.append(f"the api counts only for Claude models, so `exact` counted {', '.join(others)}")
    if complete and scope.start == scope.config.folder:
        for pattern in scope.config.budgets:
            if not any(pattern == context.name or fnmatchcase(context.name, pattern) for context in contexts):
                from difflib import get_close_matches

                if pattern not in NAMES and get_close_matches(pattern, NAMES, cutoff=0.8):
                    raise unknown("agent", pattern, NAMES, f"{scope.config.path}: budgets")
                notes.append(f"{scope.config.path}: the budget for {pattern!r} matches no context")
    return list(dict.fromkeys(notes))
