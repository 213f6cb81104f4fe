from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from promptlint.advice.listings import list_long_entries, name_entries
from promptlint.model import Context, Finding, IssueKind, LoadIssue
from promptlint.model.issues import ListingOverflow, SkillLoss
from promptlint.scan import Scan
from promptlint.text.name_lists import list_names
from promptlint.tree import Tree

from ._load_issues import Explanation, IssueKinds, report_issues

SEVERITY = "warning"
EXPLAINS_TOTALS = True
ISSUE_KINDS: IssueKinds = {IssueKind.LISTING_OVERFLOW: None}

_NAMES_SHOWN = 20
_LEAST_ENTRY = 100  # characters, for a name and one short sentence
_USUAL_ENTRY = 250
_EFFECTS = {
    SkillLoss.EVERYTHING: "the model never hears of",
    SkillLoss.DESCRIPTION: "the model sees no description for",
    SkillLoss.END_OF_DESCRIPTION: "descriptions stop after {} characters for",
}


def check(scan: Scan, options: Mapping[str, Any]) -> Iterator[Finding]:
    return report_issues(scan, ISSUE_KINDS, partial(_explain, scan.scope.tree), "{:,} tokens of descriptions are lost")


def _explain(tree: Tree, issue: LoadIssue, context: Context) -> Explanation:
    overflow = issue.details
    assert isinstance(overflow, ListingOverflow)
    effect = _EFFECTS[overflow.loss].format(overflow.kept_characters)
    count = f"{len(overflow.names)} skills" if len(overflow.names) > 1 else "1 skill"
    cause = (
        f"the skill listing is over {context.agent_title}'s budget of {overflow.budget:,} {overflow.unit}, "
        f"so {effect} {count}: {list_names(overflow.names, _NAMES_SHOWN)}"
    )
    longest = list_long_entries(context, tree, "skills")
    named = f", starting with {name_entries(longest)} tokens" if longest else ""
    remedy = f"take about {len(overflow.lost_text):,} characters out of the descriptions{named}"
    if context.kind == "agent":
        remedy = f"remove the skills that are not used here, or {remedy}"
    if overflow.unit == "characters" and overflow.budget < _LEAST_ENTRY * len(overflow.names):
        room = overflow.budget // _USUAL_ENTRY
        remedy = f"no wording fits so many: merge related skills, or split them into plugins, to list about {room}"
    if overflow.setting:
        remedy += f"; or raise {overflow.setting}"
    else:
        remedy += "; or set disable-model-invocation: true on the skills that only people start"
    return Explanation(cause, remedy, overflow.lost_text)
