from collections.abc import Iterator, Mapping
from typing import Any

from promptlint.linter.wording import format_tokens, shares
from promptlint.model import Context, Finding, Piece
from promptlint.scan import Scan

SEVERITY = "error"
ABOUT_TOTALS = True


def check(scan: Scan, options: Mapping[str, Any]) -> Iterator[Finding]:
    over = [context for context in scan.contexts if context.excess]
    first_files = {_anchor(context).path for context in over if context.kind == "agent"}
    causes: dict[tuple[str, str], list[Context]] = {}
    for context in over:
        path = _anchor(context).path
        if context.kind == "agent" and (largest := shares(context.always)[0].label) in first_files:
            path = largest  # such as an AGENTS.md that one agent reads and another imports
        causes.setdefault((path, context.name if context.kind == "app" else ""), []).append(context)
    for (path, subject), contexts in causes.items():
        worst, *others = sorted(contexts, key=lambda context: -context.excess)
        total = format_tokens(worst.total_tokens, worst.partial)
        message = f"{worst.name} starts every request with {total} tokens, {worst.excess:,} over budget"
        message += "".join(f"; {other.name} is {other.excess:,} over" for other in others)
        largest = ", ".join(f"{share.label} {share.tokens:,}" for share in shares(worst.always)[:4])
        for context in contexts:
            is_unbudgeted_app = context.kind == "app" and context.budget_is_default
            yield Finding(
                path,
                _anchor(worst).line if subject else 1,
                message,
                f"largest: {largest}\n{_next_step(worst)}",
                tokens=context.total_tokens,
                contexts=(context.name,),
                subject=subject,
                severity="warning" if is_unbudgeted_app else None,
                is_fallback=is_unbudgeted_app,
            )


def _anchor(context: Context) -> Piece:
    """The first file sent, which unlike the largest stays the same as files grow."""
    return min(context.always, key=lambda piece: (piece.local, piece.kind in ("listing", "tool")))


def _next_step(context: Context) -> str:
    from shlex import quote

    return f"promptlint show --{'agent' if context.kind == 'agent' else 'context'} {quote(context.name)}"
