"""The static totals of small apps, against the counts of what each really sent. `make conformance` records them."""

import json
import shutil
from pathlib import Path

import pytest

import promptlint

APPS = Path(__file__).parents[1] / "recorded_apps"
COUNTS = json.loads((APPS / "counts.json").read_text())
LOWER_BOUNDS = ["mcp-typescript-helper"]  # its tools are registered by a helper in another file


def tool_names(context):
    return sorted(piece.name for piece in context.pieces if piece.tool and piece.name != piece.provider_type)


def test_every_app_has_been_recorded():
    assert sorted(path.name for path in APPS.iterdir() if path.is_dir()) == sorted(COUNTS)


@pytest.mark.parametrize("name", COUNTS)
def test_one_context_holds_the_request_within_five_percent(tmp_path, name):
    recorded = COUNTS[name]
    report = promptlint.check(shutil.copytree(APPS / name, tmp_path / "app"), cache=False)
    expected = [tool.lower() for tool in recorded["tools"]]
    matching = [app for app in report.contexts if sorted(map(str.lower, tool_names(app))) == sorted(expected)]
    context = max(matching, key=lambda app: app.total_tokens)
    assert context.total_tokens == pytest.approx(recorded["tokens"], rel=0.05)
    assert context.partial == (name in LOWER_BOUNDS)
