"""The HTML report's list of findings, and the contexts and sections that each is about."""

from collections import defaultdict
from collections.abc import Sequence

from promptlint.formats.html.tags import Markup, section, tag
from promptlint.model import Context, Finding, Piece, Section

# A finding of these rules is about all the text in its place, and so about each section of it.
_COVERING_RULES = ("oversized-section", "oversized-skill", "oversized-scoped-file", "unscoped-rule")


def findings_section(findings: Sequence[Finding]) -> Markup:
    def items_with(*statuses: str | None) -> list[Markup]:
        return [_finding_item(finding, index) for index, finding in enumerate(findings) if finding.status in statuses]

    if not findings:
        return Markup()
    current = items_with(None, "new", "worse")
    blocks = [tag("ul.card.findings", *current) if current else tag("p.quiet", "None is new or worse.")]
    blocks.append(tag("button.more", id="more-findings", hidden=""))
    for status in ("fixed", "unchanged"):
        if items := items_with(status):
            summary = tag("summary", tag("span", f"{len(items):,}"), f" {status}")
            blocks.append(tag("details", summary, tag("ul.card.findings", *items)))
    scope = tag("p.quiet", tag("span"), " ", tag("button.link"), id="findings-scope", hidden="")
    return section("findings", "Findings", scope, *blocks)


def _finding_item(finding: Finding, index: int) -> Markup:
    level = "fixed" if finding.status == "fixed" else str(finding.severity)
    about = tag(
        "p.about.quiet",
        tag(f"b.{level}", level.capitalize()),
        tag("span.status", str(finding.status)) if finding.status in ("new", "worse") else "",
        tag("span", finding.rule),
        tag("code", f"{finding.path}:{finding.line}"),
    )
    children = [about, tag("p", finding.message)]
    if finding.advice and finding.status != "fixed":
        children.append(tag("p.help", finding.advice))
        children += [tag("div.command", tag("pre", line.strip())) for line in finding.command_lines]
    return tag("li", *children, id=f"finding-{index}", tabindex=-1)


def concerns(finding: Finding, context: Context) -> bool:
    """A finding that names no context concerns all. A package has its agent's findings on the files that it loads."""
    if not finding.contexts or context.name in finding.contexts:
        return True
    agent = context.parent
    return agent is not None and agent.name in finding.contexts and finding.path in context.always_paths


class FindingIndex:
    """Finds the section of each finding that is not fixed. One that stands for several is in each of their places."""

    def __init__(self, findings: Sequence[Finding]) -> None:
        self._by_path: dict[str, list[tuple[int, Finding]]] = defaultdict(list)
        for number, finding in enumerate(findings):
            if finding.status != "fixed":
                for part in finding.parts or (finding,):
                    self._by_path[part.path].append((number, part))

    def place(self, piece: Piece, context: Context | None) -> tuple[tuple[int | None, int], ...]:
        """Pairs of a section's index, or None for the whole piece, and a finding's position in the report."""
        first_line = _first_line_with_findings(piece)
        return tuple(
            (_innermost_section(piece, finding), number)
            for number, finding in self._by_path.get(piece.path, ())
            if first_line <= finding.line <= piece.end_line and (context is None or concerns(finding, context))
        )


def covers(finding: Finding, part: Section) -> bool:
    """Whether a finding is about a stretch that holds the section. One with no range is about the whole file."""
    places = finding.parts or (finding,)
    is_around = any(each.end_line <= each.line or each.line <= part.line <= each.end_line for each in places)
    return finding.rule in _COVERING_RULES and is_around


def _first_line_with_findings(piece: Piece) -> int:
    """A finding on line 1 is about the whole file, so it belongs to the body, and not to the listing."""
    if piece.kind == "listing":
        return max(piece.line, 2)
    if piece.kind in ("tool", "system_prompt"):
        return piece.line
    return 1


def _innermost_section(piece: Piece, finding: Finding) -> int | None:
    last_line = max(finding.line, finding.end_line)
    if last_line <= piece.line:
        return None
    innermost = None
    for index, part in enumerate(piece.sections):
        if part.line <= finding.line and last_line <= part.end_line:
            innermost = index
    return innermost
