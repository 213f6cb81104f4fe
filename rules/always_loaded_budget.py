from collections.abc import Iterator, Mapping
from shlex import quote
from typing import Any

from promptlint.linter.wording import format_tokens, shares
from promptlint.model import Context, Finding, Piece
from promptlint.scan import Scan

SEVERITY = "error"
ABOUT_TOTALS = True


def check(scan: Scan, options: Mapping[str, Any]) -> Iterator[Finding]:
    for (path, subject), contexts in _group_by_cause([context for context in scan.contexts if context.excess]).items():
        worst, *others = sorted(contexts, key=lambda context: -context.excess)
        total = format_tokens(worst.total_tokens, worst.partial)
        message = f"{worst.name} starts every request with {total} tokens, {worst.excess:,} over budget"
        message += "".join(f"; {other.name} is {other.excess:,} over" for other in others)
        largest = ", ".join(f"{share.label} {share.tokens:,}" for share in shares(worst.always)[:4])
        for context in contexts:
            is_unbudgeted_app = context.kind == "app" and context.budget_is_default
            yield Finding(
                path,
                _find_first_file(worst).line if subject else 1,
                message,
                f"largest: {largest}\n{_show_command(worst)}",
                tokens=context.total_tokens,
                contexts=(context.name,),
                subject=subject,
                severity="warning" if is_unbudgeted_app else None,
                is_fallback=is_unbudgeted_app,
            )


def _group_by_cause(over_budget: list[Context]) -> dict[tuple[str, str], list[Context]]:
    """Group contexts by the path and the subject of their finding. Agents that share a file share a finding."""
    first_files = {_find_first_file(context).path for context in over_budget if context.kind == "agent"}
    groups: dict[tuple[str, str], list[Context]] = {}
    for context in over_budget:
        path, subject = _find_first_file(context).path, ""
        if context.kind == "app":
            subject = context.name
        elif (largest := shares(context.always)[0].label) in first_files:
            path = largest  # such as an AGENTS.md that one agent reads and another imports
        groups.setdefault((path, subject), []).append(context)
    return groups


def _find_first_file(context: Context) -> Piece:
    """The first file sent, which unlike the largest stays the same as files grow."""
    return min(context.always, key=lambda piece: (piece.local, piece.kind in ("listing", "tool")))


def _show_command(context: Context) -> str:
    return f"promptlint show --{'agent' if context.kind == 'agent' else 'context'} {quote(context.name)}"
