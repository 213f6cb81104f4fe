"""Sparse checkouts, submodules, filters and merges give the figures of a plain checkout, or say what they lack."""

import hashlib
import os
import random
import shutil
import subprocess
import sys

import pytest

from helpers import Repo, prose
from promptlint.tree import WorkTree

SKILL = "---\nname: deploy\ndescription: Use when you deploy the service.\n---\nSteps.\n"
needs_posix = pytest.mark.skipif(os.name == "nt", reason="runs a shell script")


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"needs {program}")


def changes(repo, base="HEAD"):
    contexts = repo.report("--base", base)["comparison"]["contexts"]
    return {piece["path"]: piece["change"] for context in contexts for piece in context["pieces"]}


def gaps(repo, base="HEAD"):
    return {found["path"]: found["severity"] for found in repo.findings("not-compared", "--base", base)}


def clone(repo, *options):
    repo.git("-c", "protocol.file.allow=always", "clone", "-q", *options, repo.path.as_uri(), "../clone")
    return Repo(repo.path.parent / "clone")


def touch(repo, name):
    os.utime(repo.path / name, (1, 1))


def script(path, body):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


# Sparse checkouts


@pytest.mark.parametrize("index", ["--no-sparse-index", "--sparse-index"])
def test_a_sparse_checkout_gives_the_report_of_a_full_one(repo, index):
    repo.write({"CLAUDE.md": "@docs/a.md\n", "docs/a.md": prose(60), "src/a": "", "skills/deploy/SKILL.md": SKILL})
    repo.link(".claude/skills", "../skills").commit({".claude/rules/old.md": prose(60, 1)})
    repo.git("rm", "-q", ".claude/rules/old.md")
    repo.commit({".claude/rules/new.md": prose(300, 2), "docs/a.md": prose(120), "bot/system_prompt.md": prose(99)})
    in_full = repo.report(), repo.report("--base", "HEAD^")
    repo.git("sparse-checkout", "set", index, "src")
    assert not (repo.path / "docs").exists()
    assert (repo.report(), repo.report("--base", "HEAD^")) == in_full


def test_a_sparse_partial_clone_says_what_it_lacks_and_fetches_nothing(repo):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.commit({"CLAUDE.md": "Hi\n", ".claude/rules/same.md": prose(60), ".claude/settings.json": "{}"})
    repo.commit({".claude/rules/new.md": prose(600, 1), ".claude/skills/deploy/SKILL.md": SKILL, "a/CLAUDE.md": "A"})
    partial = clone(repo, "--filter=blob:none", "--sparse")
    objects = partial.git("count-objects", "-v")
    assert partial.context("claude")["partial"]
    assert partial.findings() == []
    assert gaps(partial, "HEAD^") == {
        ".claude/rules/new.md": "error",
        ".claude/skills/deploy/SKILL.md": "error",
        ".claude/rules/same.md": "warning",
        ".claude/settings.json": "warning",
    }
    assert partial.git("count-objects", "-v") == objects


@pytest.mark.parametrize("link", [".claude/CLAUDE.md", ".claude/rules"])
def test_a_link_that_a_partial_clone_lacks(repo, link):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.link(link, "../docs/a.md" if link.endswith(".md") else "../docs").commit({"docs/a.md": prose(60)})
    assert clone(repo, "--filter=blob:none", "--sparse").context("claude")["partial"]


@pytest.mark.parametrize("command", [("extract",), ("check", "--fix")])
def test_what_is_not_on_disk_is_not_written(repo, command):
    manual = "# Rules\n\n## Release process\n\n" + "".join(
        f"{n}. Run step {n} of the release.\n" for n in range(1, 400)
    )
    repo.commit({".claude/CLAUDE.md": manual + "\n@docs/a.md,\n", "docs/a.md": "A\n", "src/a": ""})
    repo.git("sparse-checkout", "set", "src")
    assert "is not checked out" in repo.run(*command).output
    assert sorted(os.listdir(repo.path)) == [".git", "src"]


# Submodules


@pytest.fixture
def outer(repo, tmp_path):
    """CLAUDE.md imports from the submodule `shared`, which the last commit moved to a longer text."""
    shared = Repo(tmp_path / "shared")
    shared.git("init", "-q")
    shared.commit({"rules.md": prose(60), "skills/deploy/SKILL.md": SKILL, "system_prompt.md": prose(99)})
    shared.commit({"rules.md": prose(600), "system_prompt.md": prose(200)})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", shared.path.as_uri(), "shared")
    repo.git("-C", "shared", "checkout", "-q", "HEAD^")
    repo.commit({"CLAUDE.md": "@shared/rules.md\n"})
    repo.git("-C", "shared", "checkout", "-q", "-")
    repo.commit()
    return repo


def test_a_submodule_is_compared_whether_or_not_it_is_checked_out(outer):
    checked_out = outer.report("--base", "HEAD^")
    assert changes(outer, "HEAD^") == {"shared/rules.md": pytest.approx(700, abs=200)}
    outer.git("submodule", "deinit", "-q", "shared")
    assert outer.report("--base", "HEAD^") == checked_out


def test_an_edit_in_a_submodule_is_a_change(outer):
    assert changes(outer.write({"shared/rules.md": prose(900)}))["shared/rules.md"] > 250


def test_a_removed_submodule_is_a_saving(outer):
    outer.git("rm", "-q", "shared")
    assert changes(outer.write({"CLAUDE.md": "Hi\n"}))["shared/rules.md"] < -500


def test_a_submodule_that_was_never_cloned(outer):
    bare = clone(outer)
    assert bare.context("claude")["partial"]
    assert "at least" in bare.run("check").stdout
    assert (gaps(bare), gaps(bare, "HEAD^")) == ({"shared": "warning"}, {"shared": "error"})
    assert "✅" not in bare.run("check", "--base", "HEAD", "--format", "markdown").stdout


def test_a_missing_submodule_matters_only_where_an_agent_looks(outer):
    outer.commit({"CLAUDE.md": "Hi\n"})
    bare = clone(outer)
    assert not bare.context("claude")["partial"]
    assert gaps(bare) == {}
    assert bare.link(".claude/skills", "../shared/skills").context("claude")["partial"]
    assert gaps(bare) == {"shared": "error"}


def test_a_shallow_submodule_lacks_the_base(outer):
    assert gaps(clone(outer, "--recurse-submodules", "--shallow-submodules"), "HEAD^") == {"shared": "error"}


def test_the_tree_says_what_cannot_be_edited(outer):
    outer.commit({"docs/a.md": "A\n"})
    outer.git("sparse-checkout", "set", "src")
    tree = WorkTree(os.path.realpath(outer.path))
    assert [path for path in ("CLAUDE.md", "docs/a.md", "shared/rules.md") if tree.is_absent(path)] == ["docs/a.md"]
    assert (tree.submodule_of("shared/new.md"), tree.submodule_of("shared.md")) == ("shared", None)


# Filters


def pointer_to(text):
    name = hashlib.sha256(text.encode()).hexdigest()
    return f"version https://git-lfs.github.com/spec/v1\noid sha256:{name}\nsize {len(text)}\n"


def test_an_lfs_pointer_is_never_counted_as_the_text(repo):
    repo.commit({"CLAUDE.md": prose(600)})
    repo.commit({"CLAUDE.md": pointer_to(prose(900))})
    assert repo.context("claude")["partial"]
    assert (changes(repo, "HEAD^"), gaps(repo, "HEAD^")) == ({}, {"CLAUDE.md": "error"})
    assert gaps(repo) == {"CLAUDE.md": "warning"}


def test_an_apps_prompt_that_is_only_a_pointer_is_reported(repo):
    repo.commit({"system_prompt.md": prose(600)})
    repo.commit({"system_prompt.md": pointer_to(prose(900))})
    assert any("Git LFS" in note for note in repo.report()["notes"])
    assert gaps(repo, "HEAD^") == {"system_prompt.md": "error"}


@needs("git-lfs")
def test_git_lfs(repo):
    repo.git("lfs", "install", "--local")
    repo.git("lfs", "track", "CLAUDE.md")
    repo.commit({"CLAUDE.md": prose(600)})
    before = repo.context("claude")["total_tokens"]
    repo.commit({"CLAUDE.md": prose(540)})
    expected = {"CLAUDE.md": repo.context("claude")["total_tokens"] - before}
    assert changes(repo, "HEAD^") == expected
    assert changes(repo.write({"CLAUDE.md": pointer_to(prose(540))}), "HEAD^") == expected

    repo.write({"CLAUDE.md": prose(540)})
    shutil.rmtree(repo.path / ".git/lfs/objects")
    assert (changes(repo), gaps(repo)) == ({}, {})
    assert gaps(repo, "HEAD^") == {"CLAUDE.md": "error"}


@needs("git-crypt")
def test_git_crypt(repo):
    repo.git("crypt", "init")
    repo.commit({".gitattributes": "CLAUDE.md filter=git-crypt diff=git-crypt\n", "CLAUDE.md": prose(600)})
    repo.commit({"CLAUDE.md": prose(540)})
    touch(repo, "CLAUDE.md")
    assert (changes(repo), gaps(repo)) == ({}, {})
    assert -120 < changes(repo, "HEAD^")["CLAUDE.md"] < 0

    locked = clone(repo)
    assert locked.context("claude")["partial"]
    assert locked.findings() == []
    assert (gaps(locked), gaps(locked, "HEAD^")) == ({"CLAUDE.md": "warning"}, {"CLAUDE.md": "error"})


def filtered(repo, clean, smudge, scope="--local"):
    repo.git("config", scope, "filter.x.clean", clean)
    repo.git("config", scope, "filter.x.smudge", smudge)
    repo.commit({".gitattributes": "CLAUDE.md filter=x\n", "CLAUDE.md": prose(600)})
    repo.commit({"CLAUDE.md": prose(540)})
    touch(repo, "CLAUDE.md")


@needs("gzip")
def test_a_known_decoder_runs(repo):
    filtered(repo, "gzip -n", "gzip -d")
    assert (changes(repo), gaps(repo)) == ({}, {})
    assert -120 < changes(repo, "HEAD^")["CLAUDE.md"] < 0


@needs("gzip")
def test_the_base_has_its_own_attributes(repo):
    filtered(repo, "gzip -n", "gzip -d")
    repo.commit({".gitattributes": ""})
    assert (changes(repo, "HEAD^"), gaps(repo, "HEAD^")) == ({}, {})


@needs("gzip")
def test_a_filtered_file_outside_a_sparse_checkout(repo):
    filtered(repo, "gzip -n", "gzip -d")
    repo.commit({".claude/CLAUDE.md": prose(300, 1)})
    in_full = repo.report(), repo.report("--base", "HEAD~2")
    repo.git("sparse-checkout", "set", "--sparse-index", "src")
    assert (repo.report(), repo.report("--base", "HEAD~2")) == in_full


@needs("rev")
@pytest.mark.parametrize(("scope", "expected"), [("--global", {}), ("--local", {"CLAUDE.md": "error"})])
def test_another_filter_runs_only_if_it_is_the_users_own(repo, tmp_path, monkeypatch, scope, expected):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    filtered(repo, "rev", "rev", scope)
    assert gaps(repo, "HEAD^") == expected
    assert repo.run("check", "--base", "HEAD").exit_code == 0


@needs_posix
@pytest.mark.parametrize("command", ["./decode", "sh decode", "sh ./decode", "{root}/decode"])
def test_the_users_filter_does_not_reach_a_script_of_the_repository(repo, tmp_path, monkeypatch, command):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    script(repo.path / "decode", f"touch {tmp_path}/ran; cat")
    filtered(repo, "cat", command.format(root=repo.path), "--global")
    assert gaps(repo, "HEAD^") == {"CLAUDE.md": "error"}
    assert not (tmp_path / "ran").exists()


# Merges


def lines(start, end):
    return "".join(f"- Rule {number}: keep it short.\n" for number in range(start, end))


def branch(repo, name, files):
    repo.git("switch", "-qc", name, "main")
    repo.commit(files)


@pytest.fixture
def topic(repo):
    """`first` and `second` each grew something; we are on `topic`, which grew the end of CLAUDE.md."""
    repo.commit({"CLAUDE.md": lines(10, 50), ".claude/rules/a.md": lines(100, 140)})
    branch(repo, "first", {"CLAUDE.md": lines(0, 50), ".claude/rules/b.md": lines(200, 240)})
    branch(repo, "second", {".claude/rules/a.md": lines(100, 150)})
    branch(repo, "topic", {"CLAUDE.md": lines(10, 60)})
    return repo


@pytest.mark.parametrize("branches", [["first"], ["first", "second"]])
def test_only_ones_own_edits_count_during_a_merge(topic, branches):
    own = changes(topic, "main")
    topic.git("merge", "-q", "--no-commit", *branches)
    assert changes(topic) == {}
    assert changes(topic.write({".claude/rules/own.md": prose(60)})).keys() == {".claude/rules/own.md"}
    assert changes(topic, "first")["CLAUDE.md"] == own["CLAUDE.md"]


def test_a_merge_follows_a_rename(topic):
    topic.git("mv", ".claude/rules/a.md", ".claude/rules/renamed.md")
    topic.commit()
    topic.git("merge", "-q", "--no-commit", "second")
    assert changes(topic) == {}


def test_keeping_both_sides_of_a_conflict_is_no_growth(topic):
    branch(topic, "rival", {"CLAUDE.md": lines(10, 50) + lines(300, 320)})
    with pytest.raises(subprocess.CalledProcessError):
        topic.git("merge", "topic")
    both = lines(10, 50) + lines(300, 320) + lines(50, 60)
    assert changes(topic.write({"CLAUDE.md": both})) == {}
    assert changes(topic.write({"CLAUDE.md": both + prose(60)}))["CLAUDE.md"] >= 60


def test_a_named_branch_shows_what_a_merge_brings_to_it(topic):
    topic.git("merge", "-q", "--no-commit", "second")
    assert changes(topic, "topic").keys() == {".claude/rules/a.md"}


@needs_posix
def test_the_hook_that_git_merge_runs(topic):
    topic.commit({"promptlint.toml": "max-growth = 10\n"})
    script(topic.path / ".git/hooks/pre-merge-commit", f"{sys.executable} -m promptlint check --base HEAD")
    topic.git("merge", "-q", "--no-edit", "first")
    assert topic.git("rev-parse", "HEAD^2") == topic.git("rev-parse", "first")


def test_what_a_rebase_or_cherry_pick_replays_is_the_change(topic):
    own = changes(topic, "main")
    topic.git("switch", "-q", "second")
    topic.git("cherry-pick", "--no-commit", "topic")
    assert changes(topic) == own
    topic.git("switch", "-qf", "topic")
    with pytest.raises(subprocess.CalledProcessError):
        topic.git("rebase", "--exec", "false", "second")
    assert changes(topic, "second") == own


@pytest.mark.parametrize("seed", range(4))
def test_a_clean_merge_is_never_a_change(repo, seed):
    chance = random.Random(seed)
    files = {f".claude/rules/{number}.md": lines(number * 100, number * 100 + 30) for number in range(6)}
    repo.commit(files)
    gone, *kept = chance.sample(sorted(files), 6)
    branch(repo, "theirs", {path: lines(0, 3) + files[path] for path in chance.sample(kept, 3)})
    repo.git("rm", "-q", gone)
    repo.git("mv", chance.choice(kept), ".claude/rules/moved.md")
    repo.commit()
    branch(repo, "ours", {path: files[path] + lines(4, 7) for path in chance.sample(kept, 3)})
    repo.git("merge", "-q", "--no-commit", "theirs")
    assert changes(repo) == {}


# Finding git


@needs_posix
@pytest.mark.parametrize("entry", ["", ".", "bin", "{root}", "{root}/bin"])
def test_a_git_in_the_repository_is_not_run(repo, tmp_path, monkeypatch, entry):
    for place in ("git", "bin/git"):
        script(repo.path / place, f"touch {tmp_path}/ran")
    repo.commit({"CLAUDE.md": prose(60)})
    repo.write({"CLAUDE.md": prose(120)})
    monkeypatch.setenv("PATH", entry.format(root=repo.path), prepend=os.pathsep)
    assert changes(repo).keys() == {"CLAUDE.md"}
    assert not (tmp_path / "ran").exists()
