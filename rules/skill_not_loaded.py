import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from promptlint.agents.shared.folders import is_archived
from promptlint.model import Context, Finding, IssueKind, LoadIssue
from promptlint.model.issues import Message, MissedSkills, RejectedHeader, SkillFault, SkillLoss, SkillProblem
from promptlint.scan import Scan
from promptlint.text.name_lists import list_names
from promptlint.tree import Tree, join

from ._header_repairs import find_start_of_body, quote_value, repair_header
from ._load_issues import Explanation, IssueKinds, combine_alike, make_finding

SEVERITY = "error"
MIN_GROUP_SIZE = 2
ISSUE_KINDS: IssueKinds = {
    IssueKind.SKILL_NOT_LOADED: None,
    IssueKind.COMMAND_NOT_LOADED: "warning",
    IssueKind.SUBAGENT_NOT_LOADED: "warning",
    IssueKind.SHARED_SKILL_NOT_LOADED: "warning",
}
_OWN_KINDS = ISSUE_KINDS.keys() - {IssueKind.SHARED_SKILL_NOT_LOADED}
_LESSER_LOSSES = (SkillLoss.LISTING, SkillLoss.PART_OF_HEADER, SkillLoss.END_OF_DESCRIPTION)  # the skill still works
_BLANK_FORM = r"(?m)^name:[ \t\r]*\ndescription:\s*\n---"
_LATE_HEADER = r"(?m)^---[ \t\r]*\n(?:[\w-]+:.*\n){0,10}description:"
_TOP = 1000  # characters, in which frontmatter that follows other text is not just an example
_LARGEST_FORM = 10_000  # in parse cost
_JOBS = ".github/workflows"
_COPILOTS_SUBAGENTS = ".github/agents"  # no other agent reads another's subagents
_FOR_CLAUDE_ALONE = r"mcp__plugin_|\$\{CLAUDE_"
_SLIGHT_LOSS = 0.1  # of what is left of a description

_EFFECTS = {
    SkillLoss.EVERYTHING: "drops",
    SkillLoss.LISTING: "does not tell the model of",
    SkillLoss.HEADER: "loses the frontmatter of",
    SkillLoss.PART_OF_HEADER: "loses part of the frontmatter of",
    SkillLoss.DESCRIPTION: "loses the description of",
    SkillLoss.END_OF_DESCRIPTION: "cuts the description of",
}
# The cause and the remedy. {0} and {1} are the fault's values.
_WORDING = {
    SkillProblem.NO_HEADER: ("it has no frontmatter", "start it with a name: and a description: between lines of ---"),
    SkillProblem.BYTE_ORDER_MARK: ("it starts with a byte order mark", "save the file as UTF-8 without one"),
    SkillProblem.UNCLOSED_HEADER: ("its frontmatter is never closed", "end the frontmatter with a line of ---"),
    SkillProblem.MISPLACED_HEADER: ("its frontmatter is not at the very start", "make --- the first line of the file"),
    SkillProblem.HEADER_ENDS_EARLY: ("the frontmatter ends early, at a --- within it", "remove that ---"),
    SkillProblem.INVALID_YAML: (
        "its frontmatter is not valid YAML ({0})",
        "correct the YAML; indent a long value below `description: |`",
    ),
    SkillProblem.COMMENT_IN_VALUE: ("YAML takes everything from `{0:.40}` on for a comment", "put the {key} in quotes"),
    SkillProblem.MISSING_KEY: ("it has no {key}", "add {key}: to the frontmatter"),
    SkillProblem.NOT_TEXT: ("YAML does not read its {key} as text", "put the {key} in quotes"),
    SkillProblem.WRONG_VALUE: ("its {key} must be {0}", "correct or remove {key}:"),
    SkillProblem.TOO_LONG: ("its {key} has {0:,} characters, and the limit is {1:,}", "shorten the {key}"),
    SkillProblem.TOO_DEEP: ("it looks only {0} folders deep in {1}", "move or link the folder of each skill into {1}"),
    SkillProblem.NO_FOLDER: ("a skill needs a folder of its own", "move it to {0}/NAME/SKILL.md"),
    SkillProblem.LOOSE_FILE: ("a skill needs a folder of its own", "move NAME.md to {0}/NAME/SKILL.md"),
    SkillProblem.WRONG_CASE: ("the file must be named SKILL.md, in that letter case", "rename it to SKILL.md"),
    SkillProblem.HIDDEN: ("{0} hides every other skill", "move that file to a folder of its own"),
    SkillProblem.LINKED_FILE: ("it does not follow a SKILL.md that is a link", "link the skill's folder instead"),
    SkillProblem.FILE_TOO_LARGE: ("it skips a SKILL.md over {0:,} bytes", "move text to files beside it"),
}


def check(scan: Scan, options: Mapping[str, Any]) -> Iterator[Finding]:
    reported = {issue.path for context in scan.contexts for issue in context.issues if issue.kind in _OWN_KINDS}
    for context in scan.contexts:
        for issue in context.issues:
            if issue.kind in _OWN_KINDS and not _is_harmless(issue, context, scan):
                is_subagent = issue.kind is IssueKind.SUBAGENT_NOT_LOADED  # several agents may share a skill's finding
                agent = context.agent_title if is_subagent else "the agent"
                yield _make_finding(context, _blame_header(issue, scan.scope.tree), agent)
        for issue in _list_shared_losses(context, scan):
            if issue.path not in reported and not _is_harmless(issue, context, scan):
                yield _make_finding(context, issue, f"{context.agent_title} reads this folder too, and")


def _is_harmless(issue: LoadIssue, context: Context, scan: Scan) -> bool:
    if is_archived(issue.path) or _is_placeholder(issue, scan) or _loses_little(issue):
        return True
    if isinstance(issue.details, RejectedHeader) and _has_another_version(issue.path, context):
        return True
    if _is_read_by_path(issue, context):
        return True
    return _is_left_over(issue, context, scan) or _are_pointed_to(issue, context, scan.scope.tree)


def _is_read_by_path(issue: LoadIssue, context: Context) -> bool:
    """Whether it is only unlisted, and another text sends the model to its file."""
    if not isinstance(issue.details, RejectedHeader) or issue.details.loss is not SkillLoss.LISTING:
        return False
    file = f"{_name_skill(issue.path)}/SKILL.md"
    return any(file in piece.body for piece in context.pieces if piece.kind != "listing" and piece.path != issue.path)


def _is_left_over(issue: LoadIssue, context: Context, scan: Scan) -> bool:
    """Whether it is a plugin's skill with no frontmatter, and another plugin here lists one of its name."""
    if context.kind != "plugin" or not isinstance(issue.details, RejectedHeader) or issue.details.front.end:
        return False
    others = (other for other in scan.contexts if other.kind == "plugin" and other is not context)
    listed = (piece.path for other in others for piece in other.always if piece.path.endswith("/SKILL.md"))
    return _name_skill(issue.path) in map(_name_skill, listed)


def _has_another_version(path: str, context: Context) -> bool:
    """Whether the agent does not load this skill, but one of the same name from another folder."""
    paths = {piece.path for piece in context.pieces if piece.kind == "skill"}
    return path.endswith("/SKILL.md") and path not in paths and _name_skill(path) in map(_name_skill, paths)


def _loses_little(issue: LoadIssue) -> bool:
    """Whether all that it loses is a few last words of a long description, or of one that no model sees."""
    header = issue.details
    if not isinstance(header, RejectedHeader) or header.fault.problem is not SkillProblem.COMMENT_IN_VALUE:
        return False
    if header.front.is_true("disable-model-invocation"):
        return True
    return len(str(header.fault.values[0])) < _SLIGHT_LOSS * len(header.front.text("description"))


def _blame_header(issue: LoadIssue, tree: Tree) -> LoadIssue:
    """A key may be missing only because there is no frontmatter, or because text stands above it."""
    header = issue.details
    lacking = (SkillProblem.MISSING_KEY, SkillProblem.NO_HEADER)
    if not isinstance(header, RejectedHeader) or header.front.end or header.fault.problem not in lacking:
        return issue
    is_late = re.search(_LATE_HEADER, tree.excerpt(issue.path, _LARGEST_FORM)[0][:_TOP])
    problem = SkillProblem.MISPLACED_HEADER if is_late else SkillProblem.NO_HEADER
    return issue._replace(details=header._replace(fault=SkillFault(problem)))


def _are_pointed_to(issue: LoadIssue, context: Context, tree: Tree) -> bool:
    """Whether the instructions, a command or a CI job give the path of each skill that the agent does not find."""
    if not isinstance(issue.details, MissedSkills):
        return False
    pieces = (piece for piece in context.pieces if piece.kind != "listing")
    jobs = filter(tree.is_file, (join(_JOBS, name) for name in tree.children(_JOBS)))
    text = "\n".join([*(piece.body for piece in pieces), *(tree.excerpt(job)[0] for job in jobs)])
    files = (name if name.endswith(".md") else f"{name}/SKILL.md" for name in issue.details.names)
    return all(f"skills/{file}" in text for file in files)


def _is_placeholder(issue: LoadIssue, scan: Scan) -> bool:
    """Whether it is a subagent's template that nobody has filled in."""
    if issue.kind is not IssueKind.SUBAGENT_NOT_LOADED or not scan.scope.tree.is_file(issue.path):
        return False
    return re.search(_BLANK_FORM, scan.scope.tree.excerpt(issue.path, _LARGEST_FORM)[0]) is not None


def _list_shared_losses(context: Context, scan: Scan) -> Iterator[LoadIssue]:
    """What the agent drops from other agents' folders, unless it has its own version of that name."""
    names = {piece.name for piece in context.pieces if piece.kind in ("skill", "subagent")}
    tree, is_named = scan.scope.tree, bool(scan.scope.config.agents) or not scan.complete
    # Skills are written to be shared. A subagent names one agent's tools and models.
    wants_subagents = is_named or tree.is_folder(_COPILOTS_SUBAGENTS)
    for issue in context.issues:
        is_lost = issue.kind is IssueKind.SHARED_SKILL_NOT_LOADED and _name_skill(issue.path) not in names
        is_wanted = wants_subagents or issue.path.endswith("/SKILL.md")
        if is_lost and is_wanted and (is_named or not re.search(_FOR_CLAUDE_ALONE, tree.excerpt(issue.path)[0])):
            yield issue


def _name_skill(path: str) -> str:
    return path.removesuffix("/SKILL.md").rpartition("/")[2].removesuffix(".md").removesuffix(".agent")


def _make_finding(context: Context, issue: LoadIssue, agent: str) -> Finding:
    explanation = _explain(issue, agent)
    severity = ISSUE_KINDS[issue.kind]
    alike: tuple[str, ...] = (agent, issue.subject, explanation.remedy)
    if isinstance(issue.details, RejectedHeader):
        alike = (*alike, issue.details.loss.name)
        if issue.details.loss in _LESSER_LOSSES:
            severity = "warning"
    return make_finding(context, issue, explanation._replace(alike=alike, label=_name_skill(issue.path)), severity, "")


def combine(parts: Sequence[Finding], tokens: int, scan: Scan) -> Finding:
    """A repository's skills, commands and subagents tend to fail all in the same way."""
    return combine_alike(parts, tokens)


def _explain(issue: LoadIssue, agent: str) -> Explanation:
    if isinstance(issue.details, Message):
        return Explanation(f"{agent} drops this subagent: {issue.details.cause}", issue.details.remedy)
    if isinstance(issue.details, MissedSkills):
        return _explain_missed(issue.details, agent)
    assert isinstance(issue.details, RejectedHeader)
    return _explain_header(issue.path, issue.details, agent)


def _explain_missed(missed: MissedSkills, agent: str) -> Explanation:
    reason, remedy = _describe(missed.fault)
    which = "this skill" if len(missed.names) == 1 else f"{len(missed.names)} skills ({list_names(missed.names)})"
    if missed.fault.problem is SkillProblem.LOOSE_FILE and len(missed.names) == 1:
        remedy = f"move it to {missed.fault.values[0]}/{missed.names[0].removesuffix('.md')}/SKILL.md"
    return Explanation(f"{agent} never loads {which}: {reason}", remedy)


def _explain_header(path: str, header: RejectedHeader, agent: str) -> Explanation:
    reason, remedy = _describe(header.fault)
    cause = f"{agent} {_EFFECTS[header.loss]} this {header.kind}: {reason}"
    if header.fault.problem is SkillProblem.INVALID_YAML:
        return _explain_invalid_yaml(path, header, cause, remedy)
    key = header.fault.key
    if header.fault.problem is SkillProblem.MISSING_KEY:
        written = next((each for each in (key.capitalize(), key.upper()) if each in header.front.data), "")
        if written and key not in header.front.data:
            line = header.front.line_of(written)
            return Explanation(f"{cause}, only {written}", f"write {key}: in lower case", line=line)
    if header.fault.problem in (SkillProblem.NOT_TEXT, SkillProblem.COMMENT_IN_VALUE):
        return Explanation(cause, remedy, edits=quote_value(path, header.front, key))
    return Explanation(cause, remedy)


def _explain_invalid_yaml(path: str, header: RejectedHeader, cause: str, remedy: str) -> Explanation:
    _, edits = repair_header(path, header.front, header.dialect)
    if edits:
        escapes = ", with a \\ before each quote in it" if any('\\"' in edit.new for edit in edits) else ""
        return Explanation(cause, f"put the value in quotes{escapes}", edits=edits, line=edits[0].line)
    if line := find_start_of_body(header.front):
        return Explanation(cause, "end the frontmatter with a line of --- above this one", line=line)
    return Explanation(cause, remedy, line=header.front.error_line)


def _describe(fault: SkillFault) -> Message:
    if isinstance(fault.problem, Message):
        return fault.problem
    cause, remedy = _WORDING[fault.problem]
    if fault.problem is SkillProblem.TOO_DEEP and fault.values[0] == 1:
        cause = "it looks only one folder deep in {1}"
    return Message(cause.format(*fault.values, key=fault.key), remedy.format(*fault.values, key=fault.key))
