"""`show --history`"""

import random
import statistics

import pytest

from helpers import Repo, prose

FILES = {
    "CLAUDE.md": prose(100),
    "AGENTS.md": prose(100, 1),
    ".claude/rules/api.md": "---\npaths: api/**\n---\n" + prose(400, 2),
    ".cursor/rules/python.mdc": "---\nglobs: **/*.py\n---\n" + prose(300, 3),
    ".github/copilot-instructions.md": prose(50, 4),
    "web/.github/instructions/py.instructions.md": "---\napplyTo: '**/*.py'\n---\n" + prose(200, 5),
    "web/CLAUDE.md": prose(200, 6),
    "web/AGENTS.md": prose(200, 7),
    "api/a.py": "",
    "web/b.ts": "",
}


def commit_each(repo, *changes):
    for number, paths in enumerate(changes):
        repo.commit(dict.fromkeys(paths, f"{number}\n"))


def shares(context):
    return {piece["path"]: piece["load_share"] for piece in context["pieces"] if piece["load"] == "conditional"}


@pytest.fixture
def worked_on(repo):
    repo.commit(FILES)
    commit_each(repo, ["api/a.py"], ["web/b.ts"], ["web/b.ts"], ["web/b.ts", "notes.txt"])
    return repo


def test_each_scoped_file_loads_as_often_as_commits_touch_it(worked_on):
    claude = worked_on.context("claude", "--history")
    assert shares(claude) == {".claude/rules/api.md": 0.25, "web/CLAUDE.md": 0.75}
    assert claude["typical_tokens"] > claude["total_tokens"]
    shown = worked_on.run("show", "--history", "--agent", "claude").stdout
    assert f"{claude['typical_tokens']:,} in all" in shown
    assert "75% of commits web/CLAUDE.md so its scope saves little" in " ".join(shown.split())
    assert "History: the last 4 commits." in shown


def test_the_typical_total_is_the_mean_after_reading_each_commits_files(repo):
    chooser = random.Random(0)
    changes = [chooser.sample(["api/a.py", "web/b.ts", "web/c.py", "webby/d", "é f.py"], 1 + n % 2) for n in range(6)]
    repo.commit(FILES)
    commit_each(repo, *changes)
    reads = [repo.report(*(f"--touch={path}" for path in paths), command="show")["contexts"] for paths in changes]
    for at, context in enumerate(repo.report("--history", command="show")["contexts"]):
        pieces = [read[at]["pieces"] for read in reads]
        paid = [sum(p["tokens"] for p in some if p["load"] == "always" or p["touched"]) for some in pieces]
        assert context["typical_tokens"] == pytest.approx(statistics.mean(paid), abs=1), context["name"]


def test_merges_and_empty_commits_are_no_changes(worked_on):
    worked_on.git("checkout", "-qb", "side", "HEAD~1")
    worked_on.commit({"api/new.py": ""})
    worked_on.git("checkout", "-q", "-")
    worked_on.git("merge", "-q", "--no-edit", "side")
    worked_on.commit()
    assert shares(worked_on.context("claude", "--history"))[".claude/rules/api.md"] == 2 / 5


def test_a_start_folder_has_its_own_history(worked_on):
    assert worked_on.report("web", "--history", command="show")["history"]["count"] == 3


def test_a_shallow_clone_uses_the_share_of_files_and_check_is_the_same(worked_on, tmp_path_factory):
    clone = Repo(tmp_path_factory.mktemp("clone"))
    clone.git("clone", "-q", "--depth=4", worked_on.path.as_uri(), ".")
    assert shares(clone.context("claude", "--history"))[".claude/rules/api.md"] == 1 / 11
    assert "History: none, as this is a shallow clone. Shares are of 11 files." in clone.run("show", "--history").stdout
    assert clone.report() == worked_on.report()


def test_without_commits_or_git_it_says_why(repo, tmp_path_factory):
    assert "there are too few commits" in repo.write(FILES).run("show", "--history").stdout
    folder = Repo(tmp_path_factory.mktemp("plain")).write(FILES)
    history = folder.report("--history", command="show")["history"]
    assert history == {"source": "files", "count": 10, "why_no_commits": "this is not a git repository"}


def test_settings_of_git_log_change_nothing(worked_on):
    before = worked_on.report("--history", command="show")
    for key, value in [("log.showSignature", "true"), ("diff.renames", "copies"), ("format.pretty", "fuller")]:
        worked_on.git("config", key, value)
    assert worked_on.report("--history", command="show") == before
