import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from helpers import PROJECT, prose


@pytest.mark.skipif(not shutil.which("nvim"), reason="needs Neovim")
@pytest.mark.parametrize("saved", ["# Shop 🙂\n\n", "\ufeff# Shop 🙂\r\n\r\n"], ids=["plain", "BOM and CRLF"])
def test_neovim_with_the_documented_setup_shows_a_finding_and_applies_its_move(repo, tmp_path, saved):
    repo.commit({"CLAUDE.md": saved})
    (tmp_path / "init.lua").write_text(re.search(r"(?s)```lua\n(.*?)```", (PROJECT / "docs/editors.md").read_text())[1])
    (tmp_path / "typed").write_text(f"## Troubleshooting\n\n{prose(1500)}")
    environment = os.environ | {f"XDG_{kind}_HOME": str(tmp_path / kind) for kind in ("CONFIG", "DATA", "STATE")}
    environment["PATH"] = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
    script = Path(__file__).with_name("neovim.lua")
    command = ["nvim", "--headless", "-n", "-u", tmp_path / "init.lua", "-l", script, tmp_path / "typed"]
    done = subprocess.run(command, cwd=repo.path, env=environment, capture_output=True, text=True, timeout=400)

    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == {"code": "oversized-section", "line": 3, "unsaved": True, "undone": True}
    assert repo.findings() == []
    assert repo.context("claude")["total_tokens"] < 300
    assert repo.read("CLAUDE.md").startswith(saved)
    (skill,) = repo.path.glob(".claude/skills/*/SKILL.md")
    assert prose(1500).strip() in skill.read_text()
