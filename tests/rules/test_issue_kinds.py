import pytest

from promptlint.config import Config
from promptlint.linter.registry import all_rules
from promptlint.model import IssueKind


@pytest.mark.parametrize("kind", IssueKind)
def test_exactly_one_rule_reports_each_kind_of_issue(kind):
    rules = all_rules(Config(), "").values()
    assert len([rule for rule in rules if kind in getattr(rule.module, "ISSUE_KINDS", ())]) == 1
