"""A server runs for days, so a check must leave nothing of itself behind."""

import gc
import weakref

from promptlint.options import Options
from promptlint.project import Project

SKILL = "---\nname: ship\ndescription: Ships it.\n---\nRead `docs/shipping.md`.\n"


def test_the_files_of_an_earlier_keystroke_are_freed(repo):
    repo.write({"CLAUDE.md": "Be brief.\n", ".claude/skills/ship/SKILL.md": SKILL, "docs/other.md": ""})
    saved = Project.open(Options(cache=False), str(repo.path))
    trees = []
    for number in range(3):
        edited = saved.with_files({"CLAUDE.md": f"Be brief {number}.\n".encode()})
        assert edited.check().findings
        trees.append(weakref.ref(edited.tree))
    gc.collect()
    assert trees[0]() is None
