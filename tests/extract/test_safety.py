"""What `extract` must never do, and what happens when a write fails."""

import builtins
import errno
import itertools
import os
import shutil

import pytest

from extracting import BODY, SKILL, extract, instructions, snapshot
from helpers import Repo, prose

OTHER_BODY = f"Pass $1.\n\n{prose(900, 1)}"
FILES = {"AGENTS.md": instructions(), "GEMINI.md": instructions(OTHER_BODY, "Troubleshooting")}


class Killed(KeyboardInterrupt):
    """Stands for a kill, after which no write takes place."""


def fail_at(patch, repo, number, *, kill):
    """Make the write with this number fail, counting every call that changes the repository. Returns the calls."""
    calls = []

    def guard(module, name, is_write):
        real = getattr(module, name)

        def guarded(*arguments, **options):
            if is_write(*arguments):
                calls.append(name)
                if len(calls) == number or (kill and len(calls) > number):
                    raise Killed if kill else OSError(errno.ENOSPC, "No space left on device")
            return real(*arguments, **options)

        patch.setattr(module, name, guarded)

    def in_repo(*arguments):
        return any(str(argument).startswith(f"{repo.path}{os.sep}") for argument in arguments)

    for name in ("mkdir", "symlink", "replace", "chmod", *(("remove", "rmdir") if kill else ())):
        guard(os, name, in_repo)
    guard(os, "fsync", lambda _: True)
    guard(builtins, "open", lambda path, mode="r", *_: in_repo(path) and "r" not in mode)
    return calls


@pytest.mark.parametrize("kill", [False, True], ids=["full disk", "kill"])
def test_a_failure_at_any_write_loses_nothing(tmp_path, kill):
    for number in itertools.count(1):
        repo = Repo(tmp_path / str(number)).write(FILES)
        before = snapshot(repo)
        with pytest.MonkeyPatch.context() as patch:
            calls = fail_at(patch, repo, number, kill=kill)
            result = repo.run("extract", "--agent", "codex", "--agent", "gemini")
        if len(calls) < number:
            break
        assert result.exit_code == (130 if kill else 2)
        assert kill or ("No space left" in result.stderr and snapshot(repo) == before)
        after = snapshot(repo)
        for file, body, moved in (
            ("AGENTS.md", BODY, SKILL),
            ("GEMINI.md", OTHER_BODY, "skills/troubleshooting/reference.md"),
        ):
            assert after[file] == before[file] or body.strip().encode() in after[f".agents/{moved}"]
    assert {"mkdir", "open", "fsync", "symlink", "chmod", "replace"} <= set(calls)
    assert result.exit_code == 0


def test_a_run_after_a_kill_takes_up_the_skill_that_was_written(repo):
    extract(repo.write({"AGENTS.md": instructions()}))
    done = snapshot(repo)
    shutil.rmtree(repo.write({"AGENTS.md": instructions()}).path / ".claude")
    extract(repo)
    assert snapshot(repo) == done


def test_an_edit_made_meanwhile_is_kept(repo, monkeypatch):
    edited, symlink = instructions() + "New line.\n", os.symlink

    def edit_and_link(*arguments, **options):
        repo.write({"AGENTS.md": edited})
        symlink(*arguments, **options)

    monkeypatch.setattr(os, "symlink", edit_and_link)
    result = repo.write({"AGENTS.md": instructions()}).run("extract")
    assert (result.exit_code, "changed meanwhile" in result.stderr) == (2, True)
    assert snapshot(repo) == {"AGENTS.md": edited.encode()}


def test_bom_line_ends_and_mode_are_kept(repo):
    repo.write({"CLAUDE.md": "\ufeff" + instructions().replace("\n", "\r\n").rstrip()})
    (repo.path / "CLAUDE.md").chmod(0o750)
    extract(repo)
    pointer = f"When preparing or publishing a release, first read `.claude/{SKILL}`.\n\n"
    assert repo.read("CLAUDE.md") == "\ufeff" + instructions(pointer).replace("\n", "\r\n").rstrip()
    assert (repo.path / "CLAUDE.md").stat().st_mode & 0o777 == 0o750
    assert repo.read(f".claude/{SKILL}").startswith("---\r\n")  # Codex drops a skill that has a BOM


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16"])
def test_a_file_that_is_not_utf8_is_left_alone(repo, encoding):
    before = snapshot(repo.write({"CLAUDE.md": instructions(f"Café.\n\n{BODY}").encode(encoding)}))
    assert "is not UTF-8" in repo.run("extract", "--section", "CLAUDE.md").stderr
    extract(repo)
    assert snapshot(repo) == before


@pytest.mark.parametrize("link", [".claude", ".claude/skills", ".claude/skills/release-process"])
def test_nothing_is_written_through_a_link_that_leaves_the_root(repo, folder, link):
    extract(repo.write({"CLAUDE.md": instructions()}).link(link, folder.path))
    assert BODY not in repo.read("CLAUDE.md")
    assert (snapshot(folder), os.readlink(repo.path / link)) == ({}, str(folder.path))


def test_ignored_text_moves_only_into_an_ignored_folder(repo):
    repo.write({"CLAUDE.local.md": instructions(), ".gitignore": "CLAUDE.local.md\n"})
    assert "git ignores CLAUDE.local.md" in extract(repo)
    assert sorted(snapshot(repo)) == [".gitignore", "CLAUDE.local.md"]
    assert "Moved 1" in extract(repo.write({".gitignore": "CLAUDE.local.md\n.claude/\n"}))
    assert repo.git("status", "--short") == "?? .gitignore"


@pytest.mark.parametrize(
    ("ignored", "file"), [(".claude/", f".agents/{SKILL}"), (".claude/\n.agents/", "docs/agents/release-process.md")]
)
def test_shared_text_never_moves_into_an_ignored_folder(repo, ignored, file):
    repo.commit({"CLAUDE.md": instructions(), ".gitignore": ignored})
    extract(repo)
    assert repo.git("ls-files", "--others", "--exclude-standard") == file
    assert f"`{file}`" in repo.read("CLAUDE.md")
