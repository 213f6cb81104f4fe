"""`promptlint stats`, and the rules for saved requests."""

import base64
import copy
import io
import json
import random
import struct
import wave
import zlib

import pytest

from helpers import prose
from promptlint import PromptlintError, count_tokens
from promptlint.stats.request import read_request
from promptlint.stats.summary import find_request_model, measure_request
from promptlint.stats.usage import Usage

SYSTEM, QUESTION, LOG = prose(400, 1), prose(60, 2), prose(3000, 3)
PICTURE = "QUJD" * 50_000
SCHEMA = {"type": "object", "properties": {"path": {"type": "string"}}}
TOOL = {"name": "read_log", "description": "Read a log."}
ARGUMENTS = {"path": "app.log"}

# One conversation, in each API's form.
REQUESTS = {
    "messages": {
        "model": "claude-sonnet-4-5",
        "max_tokens": 1000,
        "system": [{"type": "text", "text": SYSTEM}],
        "tools": [{**TOOL, "input_schema": SCHEMA}],
        "messages": [
            {
                "role": "user",
                "content": [
                    {"type": "text", "text": QUESTION},
                    {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": PICTURE}},
                ],
            },
            {"role": "assistant", "content": [{"type": "tool_use", "id": "1", "name": "read_log", "input": ARGUMENTS}]},
            {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "1", "content": LOG}]},
        ],
    },
    "chat": {
        "model": "gpt-4o",
        "tools": [{"type": "function", "function": {**TOOL, "parameters": SCHEMA}}],
        "messages": [
            {"role": "system", "content": SYSTEM},
            {
                "role": "user",
                "content": [
                    {"type": "text", "text": QUESTION},
                    {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{PICTURE}"}},
                ],
            },
            {
                "role": "assistant",
                "content": None,
                "tool_calls": [{"id": "1", "function": {"name": "read_log", "arguments": json.dumps(ARGUMENTS)}}],
            },
            {"role": "tool", "tool_call_id": "1", "content": LOG},
        ],
    },
    "responses": {
        "model": "gpt-5.4",
        "input": [
            {
                "type": "additional_tools",
                "role": "developer",
                "tools": [{"type": "namespace", "name": "logs", "tools": [{"type": "function", **TOOL}]}],
            },
            {"type": "message", "role": "developer", "content": [{"type": "input_text", "text": SYSTEM}]},
            {
                "role": "user",
                "content": [
                    {"type": "input_text", "text": QUESTION},
                    {"type": "input_image", "image_url": f"data:image/png;base64,{PICTURE}"},
                ],
            },
            {"type": "function_call", "call_id": "1", "name": "read_log", "arguments": json.dumps(ARGUMENTS)},
            {"type": "function_call_output", "call_id": "1", "output": LOG},
        ],
    },
    "gemini": {
        "systemInstruction": {"parts": [{"text": SYSTEM}]},
        "tools": [{"functionDeclarations": [{**TOOL, "parametersJsonSchema": SCHEMA}]}],
        "contents": [
            {"role": "user", "parts": [{"text": QUESTION}, {"inlineData": {"mimeType": "image/png", "data": PICTURE}}]},
            {"role": "model", "parts": [{"functionCall": {"name": "read_log", "args": ARGUMENTS}}]},
            {"role": "user", "parts": [{"functionResponse": {"name": "read_log", "response": {"output": LOG}}}]},
        ],
    },
}
HELLO = {"model": "claude-sonnet-4-5", "messages": [{"role": "user", "content": "Hello"}]}
SMALL_WINDOW = {"promptlint.toml": "[models.claude-sonnet-4-5]\ncontext-window = 5000\n"}


def stats(folder, request, *arguments, response=None):
    folder.write({"request.json": json.dumps(request, indent=1), "response.json": json.dumps(response)})
    return folder.report("request.json", *arguments, *["--response", "response.json"] * bool(response), command="stats")


def figures(report):
    return {component["key"]: component["tokens"] for component in report["components"] if component["tokens"]}


def verdicts(report):
    return [(finding["rule"], finding["severity"]) for finding in report["findings"]]


def tool_loop(names, *edits):
    messages = [{"role": "user", "content": "Go"}]
    for number, name in enumerate(names):
        call = {"type": "tool_use", "id": f"t{number}", "name": name, "input": {"query": prose(100)}}
        result = {"type": "tool_result", "tool_use_id": f"t{number}", "content": prose(1000)}
        messages += [{"role": "assistant", "content": [call]}, {"role": "user", "content": [result]}]
    return {**HELLO, "messages": messages, "context_management": {"edits": edits}}


def thinking_turns(model, turns, *edits):
    answer = [{"type": "thinking", "thinking": prose(1000), "signature": "abc"}, {"type": "text", "text": "Yes."}]
    messages = [{"role": "user", "content": "Why?"}, {"role": "assistant", "content": answer}] * turns
    return {"model": model, "messages": [*messages, messages[0]], "context_management": {"edits": edits}}


def clear_tools(trigger, unit="input_tokens", **settings):
    return {"type": "clear_tool_uses_20250919", "trigger": {"type": unit, "value": trigger}, **settings}


@pytest.mark.parametrize("api", REQUESTS)
def test_each_api_is_read_into_the_same_components(folder, api):
    report = stats(folder, REQUESTS[api])
    found = figures(report)
    assert list(found) == ["system_prompt", "tools", "history_user", "history_assistant", "history_tool", "media"]
    assert sum(found.values()) == report["total_tokens"]
    assert found["system_prompt"] == count_tokens(SYSTEM, model=report["model"])
    assert found["history_tool"] == pytest.approx(count_tokens(LOG, model=report["model"]), abs=25)
    assert found["media"] < 2000
    assert report["largest"][0]["label"] == "result of read_log"


def test_the_text_shows_shares_room_largest_items_and_price(folder):
    report = stats(folder, REQUESTS["messages"])
    text = folder.run("stats", "-", "--price", input=json.dumps(REQUESTS["messages"])).stdout
    assert f"Room left: {report['remaining_tokens']:,} of 200,000" in text
    share = figures(report)["history_tool"] / report["total_tokens"]
    assert any(f" {share:.0%} " in line and "(tool)" in line for line in text.splitlines())
    assert any("result of read_log" in line and "messages[2]" in line for line in text.splitlines())
    assert report["price"]["uncached"] == pytest.approx(report["total_tokens"] * 0.003)
    assert f"1,000 requests: ${report['price']['uncached']:,.2f}" in text


def test_names_from_the_request_cannot_steer_the_terminal(folder):
    request = {**HELLO, "model": "x\x1b[2J", "tools": [{"name": "a\n::error::b", "input_schema": SCHEMA}]}
    text = folder.run("stats", "-", "--color", "always", input=json.dumps(request)).stdout
    assert "x\\x1b[2J" in text
    assert "\x1b[2J" not in text
    assert "\n::error" not in text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_request_as_windows_saves_it(folder, encoding):
    request = {**HELLO, "system": "Réponds en français."}
    folder.write(
        {"ma requête.json": json.dumps(request, indent="\t", ensure_ascii=False).replace("\n", "\r\n").encode(encoding)}
    )
    assert folder.report("ma requête.json", command="stats") == stats(folder, request)


@pytest.mark.parametrize("key", ["params", "body"])
def test_a_batch_entry_is_its_request(folder, key):
    assert stats(folder, {"custom_id": "1", key: HELLO}) == stats(folder, HELLO)


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("", "expected one JSON object"),
        ('{"messages": []}\n{"messages": []}', "expected one JSON object: Extra data: line 2"),
        pytest.param("[" * 100_000, "expected one JSON object", id="deep"),
        ("[]", 'expected a JSON object with "messages"'),
        ('{"name": "app", "version": "1.0"}', 'or "contents" (Gemini)'),
        ('{"type": "message", "role": "assistant", "content": []}', "not an API request"),
        ('{"contents": [{"title": "Preface"}]}', "contents[0] is not a message"),
        ('{"modelId": "m", "messages": [], "toolConfig": []}', "toolConfig must be an object"),
        ('{"messages": ["Hello"]}', "messages[0] must be an object, not a string"),
        ('{"messages": [{"text": "Hello"}]}', 'messages[0] is not a message: it needs a "role"'),
        ('{"messages": [], "max_tokens": "many"}', "max_tokens must be a whole number"),
    ],
)
def test_what_is_no_request_gets_an_error(folder, content, complaint):
    result = folder.write({"x.json": content}).run("stats", "x.json")
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith("error: x.json: ")
    assert complaint in result.stderr


def test_any_value_in_any_place_gets_figures_or_an_error():
    rng = random.Random(3)
    edited = tool_loop(["a"], clear_tools(5, keep={"value": 0}, exclude_tools=["a"]), {"type": "compact_20260112"})
    originals = json.loads(json.dumps([*REQUESTS.values(), edited]).replace(PICTURE, "QUJD"), object_hook=shortened)
    outcomes = set()
    for _ in range(1500):
        request = copy.deepcopy(rng.choice(originals))
        holder, key = rng.choice(list(places(request)))
        holder[key] = rng.choice([None, True, -1, 1.5, "", "é\ud800", [], [None], [[]], {}, {"type": []}, {"a": {}}])
        try:
            read = read_request(request)
            counted = measure_request(read, find_request_model(read), rng.choice(["estimate", "chars4"]), Usage()).stats
            outcomes.add(sum(component.tokens for component in counted.components) == counted.total_tokens)
        except PromptlintError:
            outcomes.add("error")
    assert outcomes == {True, "error"}


def shortened(mapping):
    return {key: value[:40] if isinstance(value, str) else value for key, value in mapping.items()}


def places(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def test_an_unknown_model_has_no_window_and_names_the_tokenizer_used(folder):
    report = stats(folder, {**HELLO, "model": "llama-9", "max_tokens": 10**9})
    assert (report["context_window"], report["remaining_tokens"], report["findings"]) == (None, None, [])
    assert report["notes"] == ["llama-9 is not in the model table, so the o200k tokenizer is used"]
    assert "o200k tokenizer is used" in folder.run("stats", "request.json").stdout


def test_geminis_model_comes_from_the_option_or_the_response(folder):
    response = {"modelVersion": "gemini-2.5-pro", "usageMetadata": {"promptTokenCount": 9}}
    assert stats(folder, REQUESTS["gemini"])["context_window"] is None
    assert stats(folder, REQUESTS["gemini"], "--model", "gemini-2.5-pro")["context_window"] == 1_048_576
    assert stats(folder, REQUESTS["gemini"], response=response)["context_window"] == 1_048_576


def test_what_cannot_be_counted_is_named(folder):
    request = {"model": "gpt-5", "input": "Hi", "previous_response_id": "r", "tools": [{"type": "file_search"}]}
    notes = " ".join(stats(folder, request)["notes"])
    assert "previous_response_id" in notes
    assert "file_search" in notes


def test_a_deferred_tool_counts_once_it_is_loaded(folder):
    request = tool_loop(["search"])
    request["tools"] = [{"name": "big", "description": prose(2000), "input_schema": SCHEMA, "defer_loading": True}]
    before = figures(stats(folder, request))["tools"]
    request["messages"][-1]["content"][0]["content"] = [{"type": "tool_reference", "tool_name": "big"}] * 2
    added = figures(stats(folder, request))["tools"] - before
    assert added == pytest.approx(count_tokens(prose(2000), model=request["model"]), rel=0.2)


@pytest.mark.parametrize(
    ("model", "kept"),
    [
        ("claude-opus-4-1", False),
        ("claude-opus-4-5", True),
        ("claude-sonnet-4-5", False),
        ("claude-sonnet-4-6", True),
        ("claude-haiku-4-5", False),
        ("claude-fable-5", True),
    ],
)
def test_earlier_thinking_counts_on_models_that_keep_it(folder, model, kept):
    assert (stats(folder, thinking_turns(model, 2))["total_tokens"] > 2000) == kept


def test_thinking_of_the_current_turn_counts_even_when_only_its_signature_is_sent(folder):
    request = tool_loop(["a"])
    before = stats(folder, request)["total_tokens"]
    request["messages"][1]["content"].insert(0, {"type": "thinking", "thinking": "", "signature": "QUJD" * 2500})
    assert 1500 < stats(folder, request)["total_tokens"] - before < 2500


@pytest.mark.parametrize(
    ("model", "context", "kept"),
    [
        ("gpt-5.5", None, False),
        ("gpt-5.5", "all_turns", True),
        ("gpt-5.6", None, True),
        ("gpt-5.6", "auto", True),
        ("gpt-5.6", "current_turn", False),
    ],
)
def test_earlier_reasoning_follows_the_request_or_else_the_model(folder, model, context, kept):
    asked, reasoning = HELLO["messages"][0], {"type": "reasoning", "content": [{"type": "reasoning_text", "text": LOG}]}
    request = {"model": model, "reasoning": {"context": context}, "input": [asked, reasoning, asked]}
    assert (stats(folder, request)["total_tokens"] > 2000) == kept


@pytest.mark.parametrize(("model", "kept"), [("gemini-3-flash", False), ("gemini-3.5-flash", True)])
def test_gemini_keeps_earlier_thinking_from_3_5(folder, model, kept):
    answer = {"role": "model", "parts": [{"text": "Yes.", "thoughtSignature": "QUJD" * 2500}]}
    assert (stats(folder, {"model": model, "contents": ["Why?", answer, "Why?"]})["total_tokens"] > 2000) == kept


BIG_TOOL = {"name": "big", "description": LOG, "input_schema": SCHEMA}
BIG_REFERENCE = {"type": "tool_reference", "name": "big"}
BIG_ADDITION = {"type": "tool_addition", "tool": BIG_REFERENCE}


@pytest.mark.parametrize(
    ("block", "loads"),
    [
        (BIG_ADDITION, True),
        ({"type": "tool_addition", "tool": {"type": "tool_definition", "definition": BIG_TOOL}}, True),
        ({"type": "mcp_tool_listing", "mcp_server_name": "logs", "tools": [BIG_TOOL]}, True),
        ({"type": "compaction", "content": "Done.", "tool_changes": [BIG_ADDITION]}, True),
        ({"type": "tool_removal", "tool": BIG_REFERENCE}, False),
    ],
)
def test_tools_that_join_within_the_conversation_count_as_tools(folder, block, loads):
    messages = [*HELLO["messages"], {"role": "system", "content": [block]}]
    found = figures(stats(folder, {**HELLO, "tools": [{**BIG_TOOL, "defer_loading": True}], "messages": messages}))
    assert (found.pop("tools") > 3000) == loads
    assert sum(found.values()) < 50


def test_a_system_message_can_end_at_the_next_user_message(folder):
    asked, reminder = HELLO["messages"][0], {"role": "system", "content": LOG, "clear_at": "next_user_message"}
    assert stats(folder, {**HELLO, "messages": [asked, reminder]})["total_tokens"] > 3000
    assert stats(folder, {**HELLO, "messages": [asked, reminder, asked]})["total_tokens"] < 50


@pytest.mark.parametrize(
    ("request_", "label"),
    [
        ({"input": [{"type": "shell_call_output", "call_id": "1", "output": [{"stdout": LOG}]}]}, "result of shell"),
        ({"messages": [{"role": "assistant", "content": None, "refusal": LOG}]}, "assistant message"),
        ({"messages": [{"role": "tool", "content": {"rows": list(range(3000))}}]}, "result of a tool"),
    ],
)
def test_less_common_parts_are_counted_and_named(folder, request_, label):
    largest = stats(folder, {"model": "gpt-5.4", **request_})["largest"][0]
    assert (largest["label"], largest["tokens"] > 2500) == (label, True)


def test_the_result_of_a_tool_that_anthropic_runs_is_a_result(folder):
    call = {"type": "mcp_tool_use", "id": "1", "name": "read_log", "server_name": "logs", "input": {}}
    result = {"type": "mcp_tool_result", "tool_use_id": "1", "content": [{"type": "text", "text": LOG}]}
    largest = stats(folder, {**HELLO, "messages": [{"role": "assistant", "content": [call, result]}]})["largest"][0]
    assert (largest["label"], largest["component"]) == ("result of read_log", "history_tool")


def test_base64_in_a_part_of_another_kind_is_not_text(folder):
    resource = {"type": "resource", "resource": {"mimeType": "image/png", "blob": PICTURE}}
    found = figures(stats(folder, {**HELLO, "messages": [{"role": "user", "content": [resource]}]}))
    assert found["history_user"] < 20 < found["media"] < 2000


def test_threads_and_item_references_are_named_as_not_counted(folder):
    assert stats(folder, {**HELLO, "thread": {"type": "create"}})["notes"] == []
    assert "`thread`" in stats(folder, {**HELLO, "thread": {"type": "continue"}})["notes"][0]
    referring = {"model": "gpt-5", "input": [{"type": "item_reference", "id": "1"}]}
    assert "`item_reference`" in stats(folder, referring)["notes"][0]


def test_a_compaction_block_replaces_what_came_before(folder):
    request = tool_loop(["a", "b"])
    request["messages"] += [{"role": "assistant", "content": [{"type": "compaction", "content": "All is done."}]}]
    assert stats(folder, request)["total_tokens"] < 30


def test_the_response_is_set_beside_the_count_and_truncation_is_reported(folder):
    usage = {"input_tokens": 2, "cache_read_input_tokens": 1200, "output_tokens": 50}
    report = stats(folder, HELLO, response={"usage": usage, "stop_reason": "model_context_window_exceeded"})
    assert report["observed_prompt_tokens"] == 1202
    assert verdicts(report) == [("window-overflow", "warning")]
    text = folder.run("stats", "request.json", "--response", "response.json").stdout
    assert "Reported: 1,202 input tokens (1,200 from the cache) and 50 output tokens" in text
    assert "the answer was truncated" in text
    assert folder.run("stats", "request.json", "--response", "request.json").exit_code == 2


def test_a_batch_result_is_its_response_and_an_error_is_quoted(folder):
    response = {"usage": {"input_tokens": 9}}
    for entry in ({"result": {"type": "succeeded", "message": response}}, {"response": {"body": response}}):
        assert stats(folder, HELLO, response=entry)["observed_prompt_tokens"] == 9
    folder.write({"error.json": json.dumps({"type": "error", "error": {"message": "prompt is too long"}})})
    assert "prompt is too long" in folder.run("stats", "request.json", "--response", "error.json").stderr


def test_room_and_reported_usage_are_set_against_what_the_edits_leave(folder):
    request = tool_loop("abcdef", clear_tools(3000, keep={"value": 1}))
    report = stats(folder.write(SMALL_WINDOW), request)
    left = report["total_tokens"] - report["clearings"][0]["tokens"]
    stats(folder, request, response={"usage": {"input_tokens": left}})
    text = folder.run("stats", "request.json", "--response", "response.json").stdout
    assert f"or {left:,} after its context edits" in text
    assert f"Room left: {5000 - left:,} of 5,000" in text
    assert "off by +0.0%" in text


def test_an_input_that_openai_truncates_is_not_refused(folder):
    request = {"model": "gpt-4", "input": prose(9000)}
    assert verdicts(stats(folder, request)) == [("window-overflow", "error")]
    assert verdicts(stats(folder, {**request, "truncation": "auto"})) == [("window-overflow", "warning")]


def test_overflow_at_its_exact_edges(folder):
    tokens = stats(folder, HELLO)["total_tokens"]

    def judged(window, reserved):
        folder.write({"promptlint.toml": f"[models.claude-sonnet-4-5]\ncontext-window = {window}\n"})
        found = verdicts(stats(folder, {**HELLO, "max_tokens": reserved}))
        return [severity for _, severity in found], folder.run("stats", "request.json").exit_code

    assert judged(tokens + 10, 10) == ([], 0)
    assert judged(tokens + 10, 11) == (["warning"], 0)
    assert folder.run("stats", "request.json", "--fail-on", "warning").exit_code == 1
    assert judged(tokens, 1) == (["warning"], 0)
    assert judged(tokens - 1, 1) == (["error"], 1)


def test_an_answer_with_room_of_its_own_does_not_overflow(folder):
    request = {"input": "Hi", "max_output_tokens": 300_000}
    assert verdicts(stats(folder, {**request, "model": "gpt-4o"})) == [("window-overflow", "warning")]
    assert verdicts(stats(folder, {**request, "model": "gpt-5"})) == []


def test_asking_for_more_than_the_models_output_limit_is_noted(folder):
    assert stats(folder, {**HELLO, "max_tokens": 64_000})["notes"] == []
    assert "limit of 64,000" in stats(folder, {**HELLO, "max_tokens": 64_001})["notes"][0]


def test_the_config_sets_severity_and_other_formats_carry_findings(folder):
    request = {**HELLO, "max_tokens": 300_000}
    folder.write({"promptlint.toml": 'rules.window-overflow.severity = "error"\n'})
    assert verdicts(stats(folder, request)) == [("window-overflow", "error")]
    assert "::error file=request.json,line=9" in folder.run("stats", "request.json", "--format", "github").stdout


def test_a_quoted_ignore_comment_silences_nothing(folder):
    request = {
        **HELLO,
        "max_tokens": 300_000,
        "system": "<!-- promptlint: ignore[window-overflow, oversized-section] -->",
    }
    folder.write({"request.json": json.dumps(request)})
    assert verdicts(folder.report("request.json", command="stats")) == [("window-overflow", "warning")]


def test_what_the_edits_clear_does_not_overflow(folder):
    folder.write(SMALL_WINDOW)
    assert verdicts(stats(folder, tool_loop("abcdef"))) == [("window-overflow", "error")]
    assert verdicts(stats(folder, tool_loop("abcdef", clear_tools(3000, keep={"value": 1})))) == []


def test_an_agents_own_prompt_counts_toward_its_window(repo):
    repo.write({"CLAUDE.md": "Run make test.\n"})
    assert repo.findings("window-overflow") == []
    repo.write({"promptlint.toml": 'exclude = ["CLAUDE.md"]\nmodels.opus.context-window = 5000\n'})
    (finding,) = repo.findings("window-overflow")
    assert (finding["severity"], finding["path"], finding["contexts"]) == ("error", "CLAUDE.md", ["claude"])


def test_an_apps_answer_must_fit_too(repo):
    config = '[[contexts]]\nname = "bot"\nmodel = "gpt-4"\nsystem = ["bot.md"]\nmax-output-tokens = 4000\n'
    repo.write({"promptlint.toml": config, "bot.md": prose(5000)})
    assert [finding["severity"] for finding in repo.findings("window-overflow")] == ["warning"]


@pytest.mark.parametrize(
    ("edit", "applies", "results", "calls"),
    [
        (clear_tools(1000), True, 3, 0),
        (clear_tools(10**6), False, 3, 0),
        (clear_tools(5, "tool_uses", keep={"type": "tool_uses", "value": 1}), True, 5, 0),
        (clear_tools(6, "tool_uses"), False, 3, 0),
        (clear_tools(1000, exclude_tools=["a"]), True, 2, 0),
        (clear_tools(1000, clear_tool_inputs=True), True, 3, 3),
        (clear_tools(1000, clear_tool_inputs=["b"]), True, 3, 1),
        (clear_tools(1000, clear_at_least={"type": "input_tokens", "value": 9000}), False, 3, 0),
    ],
)
def test_what_clearing_tool_uses_frees(folder, edit, applies, results, calls):
    report = stats(folder, tool_loop("abcdef", edit), "--tokenizer", "chars4")
    result, call = figures(report)["history_tool"] // 6, figures(report)["history_assistant"] // 6 - 4
    (clearing,) = report["clearings"]
    assert (clearing["applies"], clearing["tokens"]) == (applies, results * result + calls * call)


def test_what_clearing_thinking_frees(folder):
    edit = {"type": "clear_thinking_20251015", "keep": {"type": "thinking_turns", "value": 1}}
    (clearing,) = stats(folder, thinking_turns("claude-opus-5", 3, edit))["clearings"]
    assert clearing["tokens"] == 2 * count_tokens(prose(1000), model="claude-opus-5")
    keeps_all = stats(folder, thinking_turns("claude-haiku-4-5", 3, {**edit, "keep": "all"}))
    assert keeps_all["total_tokens"] > 3000
    assert keeps_all["clearings"][0]["tokens"] == 0


def test_a_request_with_no_edits_is_told_what_they_could_save(folder):
    (clearing,) = stats(folder, tool_loop("abcdef"))["clearings"]
    assert not clearing["configured"]
    assert f"could save {clearing['tokens']:,} tokens" in folder.run("stats", "request.json").stdout
    assert stats(folder, tool_loop("abc"))["clearings"] == []


@pytest.mark.parametrize(
    ("fields", "edits", "complaint"),
    [
        ({}, [clear_tools(9000), {"type": "clear_thinking_20251015"}], "must come before"),
        ({}, [{"type": "clear_thinking_20251015"}, clear_tools(9000)], None),
        ({"betas": []}, [clear_tools(9000)], "needs the beta context-management-2025-06-27"),
        ({"anthropic_beta": ["other"]}, [clear_tools(9000)], "needs the beta"),
        ({"betas": ["context-management-2025-06-27"]}, [clear_tools(9000)], None),
        (
            {"betas": [], "extra_headers": {"anthropic-beta": "a, context-management-2025-06-27"}},
            [clear_tools(9)],
            None,
        ),
        ({"betas": ["compact-2026-01-12"]}, [{"type": "compact_20260112"}], None),
        ({"system": "abcd" * 9000}, [clear_tools(9000)], "can never be met"),
        ({"system": "abcd" * 9000}, [clear_tools(9001)], None),
        ({"system": "abcd" * 9000}, [clear_tools(5, "tool_uses")], None),
        ({"system": "abcd" * 150_000}, [{"type": "compact_20260112"}], "150,000 tokens, can never be met"),
    ],
)
def test_context_editing(folder, fields, edits, complaint):
    findings = stats(folder, {**tool_loop("ab", *edits), **fields}, "--tokenizer", "chars4")["findings"]
    assert [(f["rule"], complaint in f["message"]) for f in findings] == [("context-editing", True)] * bool(complaint)


@pytest.mark.parametrize(
    ("model", "limit"),
    [("gpt-5.4", 922_000), ("gpt-5.4-pro", 922_000), ("gpt-5.5", 922_000), ("gpt-5.1-codex-max", 272_000)],
)
def test_the_window_is_what_openai_accepts_as_input(folder, model, limit):
    assert stats(folder, {"model": model, "input": "Hi"})["context_window"] == limit


@pytest.mark.parametrize(
    ("model", "key", "severity"),
    [("gpt-4", "messages", "error"), ("gpt-4", "input", "warning"), ("claude-opus-4-1", "messages", "error")],
)
def test_no_room_for_the_answer_is_an_error_where_the_api_refuses(folder, model, key, severity):
    request = {"model": model, key: [{"role": "user", "content": "Hi"}], "max_tokens": 200_000}
    assert verdicts(stats(folder, request)) == [("window-overflow", severity)]


def encoded(content):
    return base64.b64encode(content).decode()


def png(width, height):
    return encoded(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + struct.pack(">II", width, height) + bytes(9))


def test_gpt_4o_mini_bills_more_for_images_than_they_take(folder):
    image = {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{png(1024, 1024)}"}}
    request = {"model": "gpt-4o-mini", "messages": [{"role": "user", "content": [image] * 6}]}
    mini, full = stats(folder, request), stats(folder, {**request, "model": "gpt-4o"})
    assert (figures(mini)["media"], figures(full)["media"]) == (6 * 25_501, 6 * 765)
    assert (mini["findings"], mini["remaining_tokens"]) == ([], pytest.approx(full["remaining_tokens"], abs=2))


def gemini_media(folder, model, media_type, data, overall=None, own=None):
    part = {"inlineData": {"mimeType": media_type, "data": data}, "mediaResolution": own and {"level": own}}
    request = {"model": model, "contents": [{"parts": [part]}], "generationConfig": {"mediaResolution": overall}}
    return figures(stats(folder, {"generateContentRequest": request}))["media"]


@pytest.mark.parametrize(
    ("model", "overall", "own", "tokens"),
    [
        ("gemini-2.5-flash", None, None, 6 * 258),
        ("gemini-2.5-flash", "MEDIA_RESOLUTION_LOW", None, 64),
        ("gemini-3.1-pro", None, None, 1120),
        ("gemini-3.1-pro", "MEDIA_RESOLUTION_LOW", None, 280),
        ("gemini-3.1-pro", "MEDIA_RESOLUTION_LOW", "MEDIA_RESOLUTION_ULTRA_HIGH", 2240),
    ],
)
def test_geminis_images_go_by_media_resolution(folder, model, overall, own, tokens):
    assert gemini_media(folder, model, "image/png", png(960, 540), overall, own) == tokens


def test_the_pages_of_a_compressed_pdf_are_counted(folder):
    pages = zlib.compress(b"<</Type/Pages>>" + b"<</Type/Page>>" * 40)
    pdf = encoded(b"%PDF-1.5\n1 0 obj<</Type/ObjStm/Filter/FlateDecode>>stream\r\n" + pages + b"\nendstream")
    assert gemini_media(folder, "gemini-3.1-pro", "application/pdf", pdf) == 40 * 560
    assert gemini_media(folder, "gemini-3.1-pro", "application/pdf", pdf, "MEDIA_RESOLUTION_LOW") == 40 * 280


def test_a_wav_file_counts_by_its_length_in_seconds(folder):
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((2, 2, 44_100, 0, "NONE", ""))
        sound.writeframes(bytes(4 * 44_100 * 3))
    assert gemini_media(folder, "gemini-2.5-flash", "audio/wav", encoded(file.getvalue())) == 3 * 32


def test_a_converse_request_counts_as_the_same_request_to_anthropic(folder):
    cache_point = {"cachePoint": {"type": "default"}}
    image = {"image": {"format": "png", "source": {"bytes": PICTURE}}}
    body = {
        "system": [{"text": SYSTEM}, cache_point],
        "toolConfig": {"tools": [{"toolSpec": {**TOOL, "inputSchema": {"json": SCHEMA}}}, cache_point]},
        "messages": [
            {"role": "user", "content": [{"text": QUESTION}, image]},
            {"role": "assistant", "content": [{"toolUse": {"toolUseId": "1", "name": "read_log", "input": ARGUMENTS}}]},
            {"role": "user", "content": [{"toolResult": {"toolUseId": "1", "content": [{"text": LOG}]}}]},
        ],
    }
    expected = figures(stats(folder, REQUESTS["messages"]))
    assert figures(stats(folder, body, "--model", "claude-sonnet-4-5")) == expected
    call = {
        **body,
        "modelId": "us.anthropic.claude-sonnet-4-5-20250929-v1:0",
        "inferenceConfig": {"maxTokens": 199_000},
    }
    report = stats(folder, call, response={"usage": {"inputTokens": 900, "cacheReadInputTokens": 4000}})
    assert (figures(report), report["observed_prompt_tokens"], report["notes"][1:]) == (expected, 4900, [])
    assert verdicts(report) == [("window-overflow", "warning")]


def test_a_report_does_not_overwrite_the_request(folder):
    result = folder.write({"r.json": json.dumps(HELLO)}).run("stats", "r.json", "--output", "json=r.json")
    assert (result.exit_code, json.loads(folder.read("r.json"))) == (2, HELLO)
