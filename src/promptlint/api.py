"""The functions that `import promptlint` offers for repositories and plain text."""

import os
from collections.abc import Iterable

from promptlint.model import Report
from promptlint.options import Options
from promptlint.project import Project
from promptlint.tokens import tokenizer_for
from promptlint.tokens.models import find_model


def check(
    path: str | os.PathLike[str] = ".",
    *,
    agents: Iterable[str] = (),
    model: str | None = None,
    tokenizer: str | None = None,
    base: str | None = None,
    skip_ignored: bool = False,
    config: str | os.PathLike[str] | None = None,
    cache: bool = True,
) -> Report:
    """What `promptlint check` reports. Raises PromptlintError where the command would exit 2."""
    options = Options(
        paths=(os.fspath(path),),
        agents=(agents,) if isinstance(agents, str) else tuple(agents),
        model=model,
        tokenizer=tokenizer,
        base=base,
        skip_ignored=skip_ignored,
        config=None if config is None else os.fspath(config),
        cache=cache,
    )
    with Project.open(options) as project:
        return project.check()


def count_tokens(text: str, *, model: str, tokenizer: str = "estimate") -> int:
    """The tokens of a text for a model, with no message framing."""
    return tokenizer_for(tokenizer, find_model(model)).count(text)
