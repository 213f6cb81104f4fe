import pytest

from helpers import prose
from promptlint.agents import AGENTS
from promptlint.agents.paths import is_read_by_an_agent
from promptlint.apps.screen.paths import is_agents_own


@pytest.mark.parametrize("folder", [".devin", ".windsurf"])
def test_an_agents_rule_is_not_also_an_app(repo, folder):
    repo.write({f"{folder}/rules/instructions.md": "You are a careful reviewer.\n\n" + prose(300)})
    assert [context["name"] for context in repo.report()["contexts"]] == ["windsurf"]


@pytest.mark.parametrize("name", AGENTS)
def test_all_in_an_agents_skill_folders_is_its_own(name):
    for folder in AGENTS[name].skill_folders:
        assert is_agents_own(f"{folder}/a/prompt.txt")
        assert is_read_by_an_agent(f"/home/a/{folder}/a/prompt.txt")
