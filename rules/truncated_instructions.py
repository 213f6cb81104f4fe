from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

from promptlint.agents.shared.folders import is_sample_folder
from promptlint.model import Context, Finding, IssueKind, LoadIssue
from promptlint.model.findings import Member
from promptlint.model.issues import CutInstructions, CutText, EmptyOverride, OverLimit
from promptlint.scan import Scan
from promptlint.text.name_lists import list_names
from promptlint.text.outline import outline

from ._load_issues import Explanation, IssueKinds, combine_alike, make_finding

SEVERITY = "error"
MIN_GROUP_SIZE = 2
ISSUE_KINDS: IssueKinds = {
    IssueKind.TRUNCATED_INSTRUCTIONS: None,
    IssueKind.CUT_TEXT: "warning",
    IssueKind.DOCUMENTED_LIMIT: "warning",
    IssueKind.EMPTY_OVERRIDE: "warning",
}

_BEYOND_LIMIT = "{:,} tokens lie beyond it"  # the documentation does not say what becomes of them
_SLIGHT_LOSS = 500  # tokens
_SLIGHT_LOSS_BELOW = 2000  # where only a start in a subfolder loses them
_ROOM_FOR_NAMES = 90  # characters of a message


def check(scan: Scan, options: Mapping[str, Any]) -> Iterator[Finding]:
    for context in scan.contexts:
        for issue in (issue for issue in context.issues if issue.kind in ISSUE_KINDS):
            explanation, cut = _explain(issue, context), issue.details
            cost = _BEYOND_LIMIT if issue.kind is IssueKind.DOCUMENTED_LIMIT else "{:,} tokens are lost"
            finding = make_finding(context, issue, explanation, ISSUE_KINDS[issue.kind], cost)
            if isinstance(cut, CutInstructions) and _may_be_unused(context, scan):
                if _is_slight(cut, finding.tokens or 0):
                    continue
                finding = replace(finding, severity="warning")
            if isinstance(cut, CutInstructions):
                group = (context.agent_title, cut.setting, str(cut.budget))
                finding = replace(finding, member=Member(group, issue.path, cut.needed - cut.budget))
            yield finding


def _is_slight(cut: CutInstructions, tokens: int) -> bool:
    if cut.start:
        return tokens < _SLIGHT_LOSS_BELOW or is_sample_folder(cut.start)
    return tokens < _SLIGHT_LOSS and not cut.unread_files


def _may_be_unused(codex: Context, scan: Scan) -> bool:
    """Whether only AGENTS.md speaks for Codex, while another agent has files of its own."""
    has_others = any(context.kind == "agent" and context is not codex for context in scan.contexts)
    is_named = scan.scope.config.agents or any("codex" in piece.body.lower() for piece in codex.always)
    return has_others and not is_named and not scan.scope.tree.is_folder(".codex")


def combine(parts: Sequence[Finding], tokens: int, scan: Scan) -> Finding:
    """One finding for all files that one limit cuts. It is on a file above them all, if that could make room."""
    members = [part.member for part in parts if part.member]
    if members[0].group[0] == IssueKind.DOCUMENTED_LIMIT.name:
        return combine_alike(parts, tokens, _BEYOND_LIMIT)
    agent, setting, budget = members[0].group
    tree, paths = scan.scope.tree, [part.path for part in parts]
    excess = max(member.saving for member in members)
    path, cause = paths[0], f"{agent} reads only {int(budget):,} bytes of instructions"
    largest = max(_list_files_above(paths, scan), key=tree.size, default="")
    if largest and tree.size(largest) > excess:
        path, cause = tree.real(largest) or largest, f"{cause}, and this file takes {tree.size(largest):,}"
    return Finding(
        path,
        1,
        f"{cause}, so it cuts {len(paths)} files when it starts in their folders: {list_names(paths, 3)}; "
        f"{tokens:,} tokens are lost",
        f"raise {setting} to {int(budget) + excess} or more, or move {excess:,} bytes of these files into skills",
        subject="all cuts",
    )


def _list_files_above(paths: Sequence[str], scan: Scan) -> list[str]:
    """The files that are read before each of those that are cut."""
    issues = (issue for context in scan.contexts for issue in context.issues if issue.path in paths)
    above = [set(issue.details.files_above) for issue in issues if isinstance(issue.details, CutInstructions)]
    return sorted(set.intersection(*above)) if above else []


def _explain(issue: LoadIssue, context: Context) -> Explanation:
    details, agent = issue.details, context.agent_title
    if isinstance(details, CutInstructions):
        return _explain_cut(details, agent)
    if isinstance(details, CutText):
        cause = f"{agent} cuts {details.what} from {details.size:,} {details.unit} to {details.kept or details.limit:,}"
        remedy = f"shorten the text to {details.limit:,} {details.unit}, with what matters most at the start"
        return Explanation(cause, remedy, details.lost_text)
    if isinstance(details, EmptyOverride):
        cause = f"this file is empty, yet {agent} reads it in place of {details.hidden_path}"
        return Explanation(cause, "delete it", details.lost_text)
    assert isinstance(details, OverLimit)
    if issue.kind is IssueKind.DOCUMENTED_LIMIT:
        cause = f"this rule has {details.size:,} characters, and {agent} documents a limit of {details.limit:,}"
        parts = -(-details.size // details.limit)
        remedy = f"split it at its headings into {parts} rules; give trigger: model_decision to those for some tasks"
        return Explanation(cause, remedy, details.lost_text, alike=(agent,))
    cause = f"{agent} drops this whole file: it has {details.size:,} bytes, and the limit is {details.limit:,}"
    return Explanation(cause, "move most of it to files that load on demand")


def _explain_cut(cut: CutInstructions, agent: str) -> Explanation:
    cause = f"{agent} started in {cut.start}/" if cut.start else agent
    cause += f" reads only {cut.budget:,} bytes, and stops here"
    if sections := _name_lost_sections(cut.file_text, cut.kept_characters):
        fitting = sum(length <= _ROOM_FOR_NAMES for length in accumulate(map(len, sections)))
        cause += f", dropping {list_names(sections, max(fitting, 1))}"
    if cut.unread_files:
        cause += f"; even when it starts further down, it never reads {list_names(cut.unread_files, 1)}"
    files = "this file" if cut.room == cut.budget else "this file and those above it"
    excess = cut.size - cut.room
    remedy = f"raise {cut.setting} to {cut.needed} or more, or move at least {excess:,} bytes of {files} into skills"
    return Explanation(cause, remedy, cut.lost_text)


def _name_lost_sections(text: str, cut: int) -> list[str]:
    """Name the innermost section that the cut falls in, and the outermost ones after it."""
    spans = outline(text)
    broken = [f'the end of "{span.heading}"' for span in spans if span.heading and span.start < cut < span.end]
    names = broken[-1:]
    for span in spans:
        is_outermost = span.parent is None or spans[span.parent].start < cut
        if span.heading and span.start >= cut and is_outermost:
            names.append(f'"{span.heading}"')
    return names
