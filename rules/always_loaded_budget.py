from collections.abc import Iterator, Mapping
from shlex import quote
from typing import Any

from promptlint.advice.trimming import advise_on_budget
from promptlint.linter.wording import format_tokens, shares
from promptlint.model import Context, Finding, Piece
from promptlint.scan import Scan

SEVERITY = "error"
ABOUT_TOTALS = True
OWN_SHARE = 0.25  # a package whose own files take less of its budget is over because of the files that it shares


def check(scan: Scan, options: Mapping[str, Any]) -> Iterator[Finding]:
    yield from _check_contexts(scan)
    yield from _check_packages(scan)


def _check_contexts(scan: Scan) -> Iterator[Finding]:
    for (path, subject), contexts in _group_by_cause([context for context in scan.contexts if context.excess]).items():
        worst, *others = sorted(contexts, key=lambda context: -context.excess)
        message = _describe(worst) + "".join(f"; {other.name} is {other.excess:,} over" for other in others)
        for context in contexts:
            is_unbudgeted = context.kind != "agent" and context.budget_is_default
            yield Finding(
                path,
                _find_first_file(worst).line if subject else 1,
                message,
                _advise(worst, scan),
                tokens=context.total_tokens,
                contexts=(context.name,),
                subject=subject,
                severity="warning" if is_unbudgeted else None,
                is_fallback=is_unbudgeted and context.kind == "app",
            )


def _check_packages(scan: Scan) -> Iterator[Finding]:
    """A package's own file gets a finding. All that are over because of the files they share get one between them."""
    changes = scan.comparison.packages if scan.comparison else ()
    grown = {change.name for change in changes if change.own_change > 0}
    for package in scan.packages:
        if not package.excess or package.parent is None:
            continue
        if package.own and (package.name in grown or _is_own_text_the_cause(package)):
            path, subject = shares(package.own)[0].pieces[0].path, "package"
        elif package.parent.excess:
            continue  # the agent's own finding covers it
        else:
            path, subject = _find_first_file(package).path, "packages"
        yield Finding(
            path,
            1,
            _describe(package),
            _advise(package, scan),
            tokens=package.total_tokens,
            contexts=(package.name,),
            subject=subject,
            severity="warning" if package.budget_is_default else None,
        )


def _is_own_text_the_cause(package: Context) -> bool:
    has_grown = package.base_tokens is not None and package.total_tokens > package.base_tokens
    share = 1 if package.parent and package.parent.excess else OWN_SHARE  # then only its own text can show a fault
    return not has_grown and package.own_tokens > share * (package.budget or 0)


def _describe(context: Context) -> str:
    total = format_tokens(context.total_tokens, context.partial)
    if context.kind == "plugin":
        return f"{context.name} adds {total} tokens to every request, {context.excess:,} over budget"
    return f"{context.name} starts every request with {total} tokens, {context.excess:,} over budget"


def _advise(context: Context, scan: Scan) -> str:
    largest = ", ".join(f"{share.label} {share.tokens:,}" for share in shares(context.always)[:4])
    if context.kind in ("agent", "package") and (moves := advise_on_budget(context, scan.scope)):
        return f"largest: {largest}; {moves}"
    option = "--agent" if context.kind == "agent" else "--context"
    return f"largest: {largest}\npromptlint show {option} {quote(context.name)}"


def _group_by_cause(over_budget: list[Context]) -> dict[tuple[str, str], list[Context]]:
    """Group contexts by the path and the subject of their finding. Agents that share a file share a finding."""
    first_files = {_find_first_file(context).path for context in over_budget if context.kind == "agent"}
    groups: dict[tuple[str, str], list[Context]] = {}
    for context in over_budget:
        path, subject = _find_first_file(context).path, ""
        if context.kind != "agent":
            subject = context.name
        elif (largest := shares(context.always)[0].label) in first_files:
            path = largest  # such as an AGENTS.md that one agent reads and another imports
        groups.setdefault((path, subject), []).append(context)
    return groups


def _find_first_file(context: Context) -> Piece:
    """The first file sent, which unlike the largest stays the same as files grow."""
    return min(context.always, key=lambda piece: (piece.local, piece.kind in ("listing", "tool")))
