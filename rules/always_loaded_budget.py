from collections.abc import Iterator, Mapping
from shlex import quote
from typing import Any

from promptlint.linter.repeats import count_repeats, find_repeats
from promptlint.linter.wording import format_tokens, largest_sections, shares
from promptlint.model import Context, Finding, Piece
from promptlint.model.pieces import INSTRUCTION_KINDS
from promptlint.scan import Scan
lazy from promptlint.advice.trimming import advise_on_budget, advise_on_scoped

from ._unused_places import is_unused

SEVERITY = "error"
ABOUT_TOTALS = True
OWN_SHARE = 0.4  # a package whose own files take less of its budget is over because of the files that it shares
MARGIN = 0.1  # of the default budget, by which a package may be over it
GOOD_SHARE = 0.4  # of its excess, which the sure moves must save
LEAST_REPEATED = 1000  # tokens, for text that is sent twice to be named as a step
GOOD_SAVING = 4000  # tokens, which do however large the excess is


def check(scan: Scan, options: Mapping[str, Any]) -> Iterator[Finding]:
    yield from _check_contexts(scan)
    yield from _check_packages(scan)


def _check_contexts(scan: Scan) -> Iterator[Finding]:
    over_budget = [context for context in scan.contexts if context.excess and not _is_left_to_tool_rules(context)]
    for (path, subject), contexts in _group_by_cause(over_budget).items():
        worst, *others = sorted(contexts, key=lambda context: -context.excess)
        message = _describe(worst) + "".join(f"; {other.name} is {other.excess:,} over" for other in others)
        remedy = _advise(worst, scan)
        for context in contexts:
            is_unbudgeted = context.kind != "agent" and context.budget_is_default
            yield Finding(
                path,
                _find_first_file(worst).line if subject else 1,
                message,
                remedy,
                tokens=context.total_tokens,
                contexts=(context.name,),
                subject=subject,
                severity="warning" if is_unbudgeted else None,
                is_fallback=is_unbudgeted,
            )


def _is_left_to_tool_rules(context: Context) -> bool:
    """Whether it is an app that has no budget of its own, and whose prompts alone are within the default."""
    if context.kind != "app" or not context.budget_is_default:
        return False
    return sum(piece.tokens for piece in context.always if piece.kind == "tool") >= context.excess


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
        remedy = (
            _advise(package, scan) if _is_enforced(package, scan) else _advise_if_firm(package, path, subject, scan)
        )
        if not remedy:
            continue
        yield Finding(
            path,
            1,
            _describe(package),
            remedy,
            tokens=package.total_tokens,
            contexts=(package.name,),
            subject=subject,
            severity="warning" if package.budget_is_default else None,
        )


def _is_enforced(package: Context, scan: Scan) -> bool:
    """Whether the config sets its budget, or a change takes it further over."""
    names = (package.name, package.parent.name if package.parent else "")
    is_configured = any(scan.scope.config.budget_for(name) is not None for name in names)
    return is_configured or _has_grown(package)


def _has_grown(package: Context) -> bool:
    return package.base_tokens is not None and package.total_tokens > package.base_tokens


def _is_own_text_the_cause(package: Context) -> bool:
    share = 1 if package.parent and package.parent.excess else OWN_SHARE  # then only its own text can show a fault
    return not _has_grown(package) and package.own_tokens > share * (package.budget or 0)


def _describe(context: Context) -> str:
    total = format_tokens(context.total_tokens, context.partial)
    if context.kind == "plugin":
        return f"{context.name} adds {total} tokens to every request, {context.excess:,} over budget"
    return f"{context.name} starts every request with {total} tokens, {context.excess:,} over budget"


def _advise(context: Context, scan: Scan) -> str:
    """Text that is sent twice comes first, since removing it loses nothing."""
    repeats = _count_repeats_by_files(context) if context.kind == "agent" else {}
    repeated = sum(repeats.values())
    if repeated < max(GOOD_SHARE * context.excess, LEAST_REPEATED):
        return _advise_on_trimming(context, scan)
    files = " and ".join(max(repeats, key=repeats.__getitem__))
    advice = f"first send once the {repeated:,} tokens that are sent twice, starting with {files}"
    return advice if repeated >= context.excess else f"{advice}; {_advise_on_trimming(context, scan)}"


def _count_repeats_by_files(context: Context) -> dict[tuple[str, ...], int]:
    texts = [piece for piece in context.always if piece.kind in INSTRUCTION_KINDS]
    return {
        tuple(dict.fromkeys(piece.path for piece in pair)): count_repeats(context, repeats)
        for pair, repeats in find_repeats(texts).items()
        if pair[0] is not pair[1]
    }


def _advise_on_trimming(context: Context, scan: Scan) -> str:
    trimming = advise_on_budget(context, scan)
    parts = shares(context.always)
    if trimming.saving or (trimming.help and len(parts) == 1):
        return trimming.help
    largest = ", ".join(f"{share.label} {share.tokens:,}" for share in parts[:3])
    if trimming.help:
        return f"largest: {largest}; {trimming.help}"
    if len(context.always) == 1 and (sections := largest_sections(context.always[0])):
        largest = sections.removeprefix("; largest: ")
    option = "--agent" if context.kind == "agent" else "--context"
    return f"largest: {largest}\npromptlint show {option} {quote(context.name)}"


def _advise_if_firm(package: Context, path: str, subject: str, scan: Scan) -> str:
    """With no budget of its own, a package is reported only for what is sure to move out of its own file."""
    if subject != "package" or package.excess <= MARGIN * (package.budget or 0) or is_unused(path, scan.scope.start):
        return ""
    pieces = [piece for piece in package.own if piece.kind in INSTRUCTION_KINDS and path in (piece.path, *piece.via)]
    trimming = advise_on_scoped(package, pieces, scan.scope)
    # Judged by the agent that is furthest over, so that the finding never names only a lesser reader of the file.
    excess = max(other.excess for other in scan.packages if other.folder == package.folder and path in other.paths)
    return trimming.help if trimming.saving >= min(GOOD_SHARE * excess, GOOD_SAVING) else ""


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
