from collections.abc import Iterator, Mapping
from typing import Any

from promptlint.model import Finding
from promptlint.model.changes import ContextChange
from promptlint.scan import Scan

SEVERITY = "error"
ABOUT_TOTALS = True


def check(scan: Scan, options: Mapping[str, Any]) -> Iterator[Finding]:
    config = scan.scope.config
    limit = config.max_growth
    if scan.comparison is None or limit is None:
        return
    for context in scan.comparison.contexts:
        allowed = _compute_allowed_growth(limit, context.before)
        if allowed is not None and context.change > allowed:
            yield _make_finding(
                context, f"{limit:,}" if isinstance(limit, int) else f"{limit} ({allowed:,})", config.path
            )


def _compute_allowed_growth(limit: int | str, before: int | None) -> int | None:
    """Turn a limit such as 500 or "10%" into tokens. A percentage does not limit a new context; its budget does."""
    if isinstance(limit, int):
        return limit
    from fractions import Fraction  # exact, where a float could lose a token

    return before * Fraction(limit.rstrip("%")) // 100 if before else None


def _make_finding(context: ContextChange, limit: str, config: str) -> Finding:
    grown = [piece for piece in context.pieces if piece.change > 0]
    piece = grown[0]
    section = next((section for section in piece.sections if section.change > 0), None)
    share = f" ({context.change / context.before:+,.0%})" if context.before else ""
    largest = ", ".join(f"{piece.name} {piece.change:+,}" for piece in grown[:3])
    return Finding(
        piece.path,
        section.line if section else piece.line,
        f"{context.name} grew by {context.change:,} tokens{share}, and max-growth is {limit}",
        f"largest: {largest}; cut text, move what serves one task into a skill, or raise max-growth in {config}",
        tokens=context.change,
        contexts=(context.name,),
        subject=context.name if context.kind == "app" else "",
    )
