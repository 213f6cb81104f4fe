"""estimate_context_stats and estimate_tool_tokens."""

import base64
import dataclasses
import json
import random
import re
import struct
from types import SimpleNamespace

import nagents
import pytest
from anthropic.types import TextBlock, ToolUseBlock, Usage
from nagents import types as theirs

from helpers import PROJECT, prose
from promptlint import PromptlintError, count_tokens, estimate_context_stats, estimate_tool_tokens
from promptlint.model import COMPONENTS

CLAUDE = "claude-sonnet-4-5"
SCHEMA = {"type": "object", "properties": {"city": {"type": "string", "description": "Its name"}}, "required": ["city"]}
TOOL = {"name": "weather", "description": "Get the weather.", "input_schema": SCHEMA}


def figures(**parts):
    return {c.key: c.tokens for c in estimate_context_stats(**parts).components if c.tokens}


def png(width, height, padding=0):
    header = b"\x89PNG\r\n\x1a\n" + struct.pack(">I4sII5B4x", 13, b"IHDR", width, height, 8, 2, 0, 0, 0)
    return base64.b64encode(header + bytes(64 + padding)).decode()


def image(data):
    return {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": data}}


def test_nothing_costs_nothing():
    stats = estimate_context_stats()
    assert [tuple(component) for component in stats.components] == [(*pair, 0) for pair in COMPONENTS.items()]
    assert (stats.total_tokens, stats.context_window, stats.remaining_tokens) == (0, None, None)
    assert stats.component("nonsense") is None
    with pytest.raises(dataclasses.FrozenInstanceError):
        stats.total_tokens = 1


def test_each_part_goes_to_its_component():
    text = prose(300)
    each = count_tokens(text, model=CLAUDE)
    parts = dict.fromkeys(("system_prompt", "instructions", "skill_manifest", "skill_text"), text)
    assert figures(**parts, model=CLAUDE) == {"system_prompt": each, "instructions": each, "skills": 2 * each}


def test_the_window_is_the_models_unless_given():
    stats = estimate_context_stats(system_prompt=prose(300), model=CLAUDE)
    assert (stats.provider, stats.remaining_tokens) == ("anthropic", 200_000 - stats.total_tokens)
    small = estimate_context_stats(system_prompt=prose(300), model=CLAUDE, context_window=10)
    assert small.remaining_tokens == 10 - stats.total_tokens < 0
    assert json.loads(json.dumps(small.as_dict())) == small.as_dict()


def test_the_provider_chooses_the_tokenizer_of_an_unknown_model():
    stats = estimate_context_stats(system_prompt=prose(300), provider="anthropic", model="house-model")
    assert stats.total_tokens == count_tokens(prose(300), model="opus")
    assert stats.notes == ("house-model is not in the model table, so the claude-4.7 tokenizer is used",)


@pytest.mark.parametrize("name", ["skill", "Skill"])
def test_a_skills_result_counts_under_skills_and_its_image_under_media(name):
    result = {"type": "tool_result", "tool_use_id": "1", "content": [{"type": "text", "text": prose(500)}]}
    result["content"].append(image(png(200, 200)))
    messages = [
        {"role": "assistant", "content": [{"type": "tool_use", "id": "1", "name": name, "input": {"skill": "pdf"}}]},
        {"role": "user", "content": [result]},
    ]
    found = figures(messages=messages, model=CLAUDE)
    assert set(found) == {"history_assistant", "skills", "media"}
    assert found["skills"] > 500


@pytest.mark.parametrize(
    ("model", "size", "tokens"),
    [  # from the providers' vision guides
        (CLAUDE, (200, 200), 64),
        (CLAUDE, (1000, 1000), 1296),
        (CLAUDE, (3840, 2160), 1560),
        ("claude-opus-5", (1920, 1080), 2691),
        ("claude-opus-5", (3840, 2160), 4784),
        ("gpt-4o", (1024, 1024), 765),
        ("gpt-4o", (2048, 4096), 1105),
        ("gemini-2.5-pro", (300, 300), 258),
    ],
)
def test_an_image_costs_by_its_pixels_however_many_bytes_it_has(model, size, tokens):
    message = {"role": "user", "content": [image(png(*size, padding=300_000))]}
    found = figures(messages=[message], model=model)
    assert found["media"] == pytest.approx(tokens, abs=8)
    assert found["history_user"] < 10


def test_a_pdf_costs_by_its_pages():
    def cost(pages):
        data = base64.b64encode(b"%PDF-1.4 <</Type /Pages>>" + b"<</Type /Page>>" * pages).decode()
        part = {"inline_data": {"mime_type": "application/pdf", "data": data}}
        return figures(messages=[{"role": "user", "parts": [part]}], model="gemini-2.5-pro")["media"]

    assert (cost(1), cost(7)) == (258, 7 * 258)


def test_the_sdks_own_objects_count_as_their_dicts():
    blocks = [TextBlock(type="text", text=prose(50)), ToolUseBlock(type="tool_use", id="1", name="ls", input={"a": 1})]
    as_dicts = [block.model_dump() for block in blocks]
    objects, dicts = (figures(messages=[{"role": "assistant", "content": content}]) for content in (blocks, as_dicts))
    assert objects == dicts
    assert dicts["history_assistant"] > 50


@pytest.mark.parametrize(
    "observed",
    [
        {"input_tokens": 10, "cache_read_input_tokens": 80, "cache_creation_input_tokens": 10, "output_tokens": 7},
        Usage(input_tokens=20, cache_read_input_tokens=80, output_tokens=7),
        {"usage": {"prompt_tokens": 100, "completion_tokens": 7, "prompt_tokens_details": {"cached_tokens": 80}}},
        {"usage": {"input_tokens": 100, "output_tokens": 7, "input_tokens_details": {"cached_tokens": 80}}},
        {
            "usageMetadata": {
                "promptTokenCount": 100,
                "cachedContentTokenCount": 80,
                "candidatesTokenCount": 2,
                "thoughtsTokenCount": 5,
            }
        },
    ],
)
def test_reported_usage_includes_cached_tokens_once(observed):
    stats = estimate_context_stats(system_prompt="Be brief.", observed=observed)
    assert (stats.observed_prompt_tokens, stats.observed_cached_tokens) == (100, 80)
    assert stats.observed_completion_tokens == 7
    assert stats.total_tokens == estimate_context_stats(system_prompt="Be brief.").total_tokens


@pytest.mark.parametrize("model", [CLAUDE, "gpt-4o", "gemini-2.5-pro"])
def test_a_tool_costs_the_same_in_every_format(model):
    plain = {"name": "weather", "description": "Get the weather.", "parameters": SCHEMA}
    forms = [
        TOOL,
        {"type": "function", "function": plain},
        {"type": "function", **plain},
        {"functionDeclarations": [plain]},
        {"name": "weather", "description": "Get the weather.", "inputSchema": SCHEMA},
    ]
    (tokens,) = {estimate_tool_tokens([form], model=model) for form in forms}
    assert tokens > 20


def test_the_preamble_is_paid_once_and_deferred_tools_are_free():
    one, two, sixty = (estimate_tool_tokens([TOOL] * count, model=CLAUDE) for count in (1, 2, 60))
    assert one - (two - one) == 496
    assert sixty == 496 + 60 * (two - one)
    assert estimate_tool_tokens([TOOL, {**TOOL, "name": "later", "defer_loading": True}], model=CLAUDE) == one
    assert estimate_tool_tokens([], model=CLAUDE) == 0


@pytest.mark.parametrize("model", [CLAUDE, "gpt-4o"])
def test_check_gives_an_app_the_same_components(repo, model):
    config = f'[[contexts]]\nname = "bot"\nmodel = "{model}"\nsystem = ["bot.md"]\ntools = ["tools.json"]\n'
    tools = [TOOL, {**TOOL, "name": "forecast"}]
    repo.write({"promptlint.toml": config, "bot.md": prose(200).strip(), "tools.json": json.dumps(tools)})
    stats = estimate_context_stats(system_prompt=prose(200).strip(), tools=tools, model=model)
    assert repo.context("bot")["components"] == stats.as_dict()["components"]


def test_the_examples_in_the_docs_run(repo, monkeypatch, capsys):
    monkeypatch.chdir(repo.write({"CLAUDE.md": "Run make test.\n"}).path)
    examples = re.findall(r"(?s)```python\n(.*?)```", (PROJECT / "docs/python.md").read_text(encoding="utf-8"))
    for example in examples:
        exec(example, {})
    assert len(capsys.readouterr().out.splitlines()) == len(examples) == 4


def test_the_short_forms_that_the_sdks_take():
    text = prose(100)
    spelled = figures(messages=[{"role": "user", "content": text}], system_prompt=text, model="gemini-2.5-pro")
    for short in (text, [text], [{"text": text}], iter([SimpleNamespace(role="user", parts=[{"text": text}])])):
        assert figures(messages=short, system_prompt={"parts": [{"text": text}]}, model="gemini-2.5-pro") == spelled
    assert figures(model=None, system_prompt=None, tools=None, messages=None, observed={}) == {}


def test_objects_and_bytes_count_at_any_depth():
    declaration = {"name": "weather", "description": prose(100), "parameters": SCHEMA}
    nested = [{"function_declarations": [SimpleNamespace(**declaration)]}]
    assert estimate_tool_tokens(nested) == estimate_tool_tokens([declaration])
    part = {"inline_data": {"mime_type": "image/png", "data": base64.b64decode(png(200, 200))}}
    assert figures(messages=[{"role": "user", "parts": [part]}], model=CLAUDE)["media"] == 64


def test_a_wrong_shape_is_named():
    with pytest.raises(PromptlintError, match=r"messages\[1\]\.content must be a string or a list of parts, not a num"):
        estimate_context_stats(messages=[{"role": "user", "content": "Hi"}, {"role": "user", "content": 5}])


def random_text(rng):
    return "".join(rng.choices('abc def\n"é漢🙂', k=rng.choice([0, 1, 3, 4, 9, 200])))


def random_content(rng, anthropic):
    """The same content for promptlint and for nagents."""
    if rng.random() < 0.5:
        text = random_text(rng)
        return text, text
    ours, others = [], []
    for _ in range(rng.randint(1, 3)):
        text, data = random_text(rng), "A" * rng.choice([0, 40, 1700, 9000])
        if rng.random() < 0.6:
            ours.append({"type": "text", "text": text})
            others.append(theirs.TextContent(text=text))
        else:
            url = {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{data}"}}
            ours.append(image(data) if anthropic else url)
            others.append(theirs.ImageContent(base64_data=data, media_type="image/png"))
    return ours, others


def random_message(rng, anthropic):
    role = rng.choice(["user", "assistant", "tool", "system", "developer"])
    content, other = random_content(rng, anthropic and role == "tool")
    call_id = "call_" + "x" * rng.randrange(9)
    if role == "tool" and anthropic:
        result = {"type": "tool_result", "tool_use_id": call_id + "_", "content": content}
        return {"role": "user", "content": [result]}, theirs.Message(role, other, tool_call_id=call_id + "_")
    if role == "tool":
        named = {"tool_call_id": call_id, "name": rng.choice(["skill", "read_file"])}
        return {"role": role, "content": content, **named}, theirs.Message(role, other, **named)
    calls = [
        theirs.ToolCall(call_id, rng.choice(["ls", "read_file"]), rng.choice([{}, {"path": random_text(rng), "n": 1}]))
        for _ in range(rng.randrange(3) if role == "assistant" else 0)
    ]
    compact = {"separators": (",", ":"), "ensure_ascii": False}
    sent = [{"id": c.id, "function": {"name": c.name, "arguments": json.dumps(c.arguments, **compact)}} for c in calls]
    return {"role": role, "content": content, "tool_calls": sent}, theirs.Message(role, other, tool_calls=calls)


def test_chars4_gives_the_figures_of_nagents():
    rng = random.Random(7)
    for _ in range(500):
        parts = {key: random_text(rng) for key in ("system_prompt", "instructions", "skill_manifest", "skill_text")}
        parts |= {"context_window": rng.choice([None, 100, 200_000]), "provider": "p", "model": "m"}
        tools = [
            {"name": f"t{n}", "description": random_text(rng), "parameters": SCHEMA} for n in range(rng.randrange(4))
        ]
        pairs = [random_message(rng, anthropic=rng.random() < 0.5) for _ in range(rng.randrange(8))]
        ours = estimate_context_stats(**parts, tools=tools, messages=[a for a, _ in pairs], tokenizer="chars4")
        definitions = [theirs.ToolDefinition(**tool) for tool in tools]
        expected = nagents.estimate_context_stats(**parts, tools=definitions, messages=[b for _, b in pairs]).as_dict()
        for key in ("components", "total_tokens", "context_window", "remaining_tokens", "provider", "model"):
            assert ours.as_dict()[key] == expected[key]
        assert estimate_tool_tokens(tools, model=CLAUDE, tokenizer="chars4") == nagents.estimate_tool_tokens(
            definitions
        )
