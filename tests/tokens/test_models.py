"""The model table, prices and tool billing."""

import csv

import pytest

from helpers import PROJECT
from promptlint.model import Tool
from promptlint.tokens.models import find_model
from promptlint.tokens.prices import PRICES_DATE, compute_price
from promptlint.tokens.tools import preamble_tokens, read_tools, render_tool

SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}}


@pytest.mark.parametrize(
    ("name", "same_as"),
    [
        ("opus", "claude-opus-5-6"),
        ("sonnet[1m]", "claude-sonnet-5-6"),
        ("Claude-Sonnet-4-5-20250929", "claude-sonnet-4-5"),
        ("claude-sonnet-4-0", "claude-sonnet-4"),
        ("claude-opus-4-20250514", "claude-opus-4"),
        ("claude-3-5-haiku-latest", "claude-3-5-haiku"),
        ("anthropic/claude-haiku-4.5", "claude-haiku-4-5"),
        ("anthropic:claude-4-opus", "claude-opus-4"),
        ("us.anthropic.claude-opus-4-1-20250805-v1:0", "claude-opus-4-1"),
        ("arn:aws:bedrock:us-east-1:1:inference-profile/global.anthropic.claude-opus-4-6-v1", "claude-opus-4-6"),
        ("claude-3-5-sonnet-v2@20241022", "claude-3-5-sonnet"),
        ("publishers/anthropic/models/claude-opus-4-5@20251101", "claude-opus-4-5"),
        ("openai:gpt-4o-mini-2024-07-18", "gpt-4o-mini"),
        ("azure/gpt-35-turbo", "gpt-3.5-turbo"),
        ("gpt-4-1106-preview", "gpt-4-turbo"),
        ("gpt-4-0613", "gpt-4"),
        ("openai/o3-mini", "o3-mini"),
        ("models/gemini-2.5-flash-preview-05-20", "gemini-2.5-flash"),
        ("gemini-3.1-pro-preview", "gemini-3.1-pro"),
    ],
)
def test_other_names_of_a_model(name, same_as):
    assert find_model(name).context_window
    assert find_model(name)[1:] == find_model(same_as)[1:]


def test_a_fine_tuned_model_has_the_window_of_its_base_but_not_its_price():
    tuned = find_model("ft:gpt-4.1-2025-04-14:acme::a1")
    assert (tuned.context_window, tuned.prices) == (find_model("gpt-4.1").context_window, None)


@pytest.mark.parametrize(
    ("name", "family"),
    [
        ("claude-opus-9", "claude-4.7"),
        ("claude-sonnet-4-10", "claude-4.7"),
        ("claude-haiku-4-2", "claude-3"),
        ("claude-2.1", "claude-3"),
        ("gpt-9", "o200k"),
        ("gpt-4o-audio-preview", "o200k"),
        ("llama3:8b", "o200k"),
        ("", "o200k"),
    ],
)
def test_an_unknown_model_has_a_family_and_nothing_else(name, family):
    model = find_model(name)
    assert (model.family, model.context_window, compute_price(model, 1000)) == (family, None, None)
    assert family in model.tokenizer_note


def test_every_row_of_the_table_is_found_under_its_name():
    lines = (PROJECT / "src/promptlint/tokens/data/models.csv").read_text().splitlines()
    assert PRICES_DATE in lines[0]
    for row in csv.DictReader(line for line in lines if not line.startswith("#")):
        model = find_model(row["name"])
        assert (model.context_window, model.prices.input) == (int(row["window"]), float(row["input"]))
        assert bool(model.tokenizer_note) == (model.provider == "google")


def test_the_config_adds_and_corrects():
    extra = {"house": {"context-window": 9, "family": "cl100k", "input-price": 2}, "gpt-4o": {"context-window": 7}}
    house = find_model("house", extra)
    assert (house.context_window, house.family, house.tokenizer_note) == (9, "cl100k", "")
    assert compute_price(house, 1000) == (2, 2)
    corrected = find_model("openai/gpt-4o-2024-08-06", extra)
    assert (corrected.context_window, corrected.prices) == (7, find_model("gpt-4o").prices)


def test_prices():
    assert compute_price(find_model("claude-opus-5"), 5000, 30) == pytest.approx((0.75, 0.10375))
    too_short = compute_price(find_model("claude-haiku-4-5"), 4000)
    assert too_short.cached == too_short.uncached == pytest.approx(4)
    assert compute_price(find_model("gemini-2.5-pro"), 400_000).uncached == pytest.approx(1000)


@pytest.mark.parametrize(
    ("name", "auto", "forced"),
    [
        ("claude-opus-5", 286, 406),
        ("claude-opus-4-7", 675, 804),
        ("claude-sonnet-5", 354, 474),
        ("claude-sonnet-4-6", 497, 589),
        ("claude-haiku-4-5-20251001", 496, 588),
        ("claude-opus-4-20250514", 313, 315),
    ],
)
def test_anthropics_preamble(name, auto, forced):
    model = find_model(name)
    assert (preamble_tokens(model, "exact"), preamble_tokens(model, "exact", forced=True)) == (auto, forced)
    assert preamble_tokens(model, "chars4") == 0


def test_openai_is_shown_typescript():
    node = {"type": "object", "properties": {"next": {"$ref": "#/$defs/Node"}}}
    properties = {
        "unit": {"enum": ["c", "f"], "description": "Of heat", "default": "c"},
        "days": {"type": ["integer", "null"]},
        "route": {"type": "array", "items": {"$ref": "#/$defs/Node"}},
    }
    tool = Tool("weather", "Get it.", {"properties": properties, "required": ["days"], "$defs": {"Node": node}})
    assert render_tool(tool, find_model("gpt-5"), "exact") == (
        "// Get it.\ntype weather = (_: {\n"
        '// Of heat\nunit?: "c" | "f", // default: "c"\n'
        "days: number | null,\n"
        "route?: {\nnext?: Node,\n}[],\n"
        "}) => any;\n\n"
    )


@pytest.mark.parametrize(
    "value",
    [
        {"name": "app", "description": "A package", "version": "1.0"},
        {"name": "job", "description": "A pipeline", "parameters": [{"name": "branch"}]},
        {"name": "transfer", "type": "function", "inputs": []},
        {"tools": ["ruff", "mypy"]},
        "text",
    ],
)
def test_other_data_with_a_name_is_no_tool(value):
    assert read_tools(value) == []


def test_an_mcp_answer_holds_tools():
    answer = {"jsonrpc": "2.0", "result": {"tools": [{"name": "weather", "inputSchema": SCHEMA}]}}
    assert read_tools(answer) == [(Tool("weather", "", SCHEMA), False)]
