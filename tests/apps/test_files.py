"""Prompt files, tool files, the config, and the rules about tools."""

import json

import pytest
import yaml

from helpers import prose

PROMPT = "You are a support agent.\nAnswer in one line.\n"
SCHEMA = {"type": "object", "properties": {"order": {"type": "string", "maxLength": 9}}}
TOOL = {"name": "find", "description": "Find an order."}


def apps(repo, *arguments, cwd=""):
    contexts = repo.report(*arguments, command="show", cwd=cwd)["contexts"]
    return {context["name"]: context for context in contexts if context["kind"] == "app"}


def places(context):
    return [(piece["kind"], piece["path"], piece["line"], piece["end_line"]) for piece in context["pieces"]]


def tool(name, **more):
    return {"name": name, "description": "Find an order.", "input_schema": SCHEMA} | more


@pytest.mark.parametrize(
    ("path", "content", "line", "end_line"),
    [
        ("system_prompt.txt", PROMPT, 1, 2),
        ("app/prompts/support.md", PROMPT, 1, 2),
        ("prompts/system.j2", "{# a note #}" + PROMPT, 1, 2),
        (
            "bot.yaml",
            "name: bot\nsystem_prompt: |\n  You are a support agent.\n  Answer in one line.\nuser: hi\n",
            2,
            4,
        ),
        ("bot.json", '{\n"system": ' + json.dumps(PROMPT) + "\n}", 2, 2),
        ("bot.toml", f'[a]\nname = "x"\n[b]\nsystem_prompt = """\n{PROMPT}"""\n', 4, 7),
        (".github/prompts/a.prompt.yml", f"messages:\n- role: system\n  content: {json.dumps(PROMPT)}\n", 3, 3),
        ("a.prompty", f"---\nname: a\n---\nsystem:\n{PROMPT}\nuser:\n{prose(50)}", 4, 6),
        ("a.prompt", f'---\nmodel: x\n---\n{{{{role "system"}}}}\n{PROMPT}{{{{role "user"}}}}\n{prose(50)}', 4, 6),
    ],
)
@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["clean", "windows"])
def test_prompt_files(repo, path, content, line, end_line, saved):
    (context,) = apps(repo.write({path: saved(content)}), "--tokenizer", "chars4").values()
    assert places(context) == [("system_prompt", path, line, end_line)]
    assert context["total_tokens"] == len(PROMPT) // 4


@pytest.mark.parametrize(
    "path",
    [
        *("prompts/README.md", "docs/system-prompt.md", "prompts/user.txt", "notes.md", "CLAUDE.md"),
        *(".github/prompts/system.prompt.md", ".claude/prompts/system.md", "skills/a/prompts/system.md"),
    ],
)
def test_other_text_is_no_app_prompt(repo, path):
    assert apps(repo.write({path: PROMPT, "skills/a/SKILL.md": "---\nname: a\n---\n"})) == {}


def test_a_template_counts_its_longest_branch_as_a_lower_bound(repo):
    short, long = prose(40, 1), prose(100, 2)
    repo.write({"system_prompt.j2": f"{{% if a %}}{short}{{% else %}}{long}{{% endif %}}{{{{ user.name }}}}"})
    assert apps(repo, "--tokenizer", "chars4")["system_prompt.j2"]["total_tokens"] == len(long) // 4
    repo.write({"promptlint.toml": "budget = 10\n"})
    assert "at least" in repo.findings("always-loaded-budget")[0]["message"]


@pytest.mark.parametrize("dump", [json.dumps, yaml.safe_dump])
@pytest.mark.parametrize(
    "data",
    [
        TOOL | {"input_schema": SCHEMA},
        [{"type": "function", "function": TOOL | {"parameters": SCHEMA}}],
        [{"type": "function", **TOOL, "parameters": SCHEMA}],
        {"tools": [{"functionDeclarations": [TOOL | {"parameters": SCHEMA}]}]},
        {"jsonrpc": "2.0", "result": {"tools": [TOOL | {"inputSchema": SCHEMA}]}},
    ],
)
def test_tool_files(repo, data, dump):
    repo.write({f"tools.{'json' if dump is json.dumps else 'yaml'}": dump(data)})
    (context,) = apps(repo, "--tokenizer", "chars4").values()
    assert [piece["name"] for piece in context["pieces"]] == ["find"]
    assert context["total_tokens"] == len(json.dumps(TOOL | {"parameters": SCHEMA})) // 4


def test_files_of_one_tool_each_are_one_set(repo):
    repo.write({f"snaps/{name}.snap": json.dumps(tool(name), indent=1) for name in "abc"})
    assert {name: len(context["pieces"]) for name, context in apps(repo).items()} == {"snaps/": 3}


def test_the_preamble_is_added_once_and_deferred_tools_are_free(repo):
    def total(count):
        tools = [tool("find")] + [tool(f"t{number}", defer_loading=number > count) for number in range(10, 70)]
        repo.write({"bot.json": json.dumps({"model": "claude-sonnet-4-5", "tools": tools})})
        return apps(repo)["bot.json"]["total_tokens"]

    one, two, all_of_them = total(0), total(10), total(70)
    assert one > 496 > two - one
    assert all_of_them == pytest.approx(one + 60 * (two - one), abs=60)


def test_config_names_files_and_assembles_apps(repo):
    config = """
        prompts = ["bots/*.txt", "texts.py"]
        exclude = ["old/"]
        [[contexts]]
        name = "support"
        model = "gpt-4o"
        system = ["prompts/system.md", "policy.md"]
        tools = ["tools/*.json"]
    """
    files = dict.fromkeys(("bots/a.txt", "policy.md", "prompts/system.md", "old/system_prompt.md"), prose(20))
    files |= {"tools/a.json": json.dumps(TOOL), "texts.py": "ONE = 'Answer in one short line.'\n"}
    found = apps(repo.write(files | {"promptlint.toml": config}))
    assert set(found) == {"support", "bots/a.txt", "texts.py:ONE"}
    assert [place[1] for place in places(found["support"])] == ["prompts/system.md", "policy.md", "tools/a.json"]
    assert found["support"]["model"] == "gpt-4o"


def test_a_pattern_that_matches_nothing_is_an_error(repo):
    result = repo.write({"promptlint.toml": 'prompts = ["bots/*.txt"]'}).run("check")
    assert result.exit_code == 2
    assert "promptlint.toml: 'bots/*.txt' matches no file" in result.stderr


def test_a_named_file_is_recognised_or_else_read_as_a_prompt(repo):
    repo.write({"notes.rst": prose(20), "tests/tools.json": json.dumps([tool("a")]), "plain.py": "x = 1\n"})
    assert places(apps(repo, "notes.rst")["notes.rst"])[0][0] == "system_prompt"
    assert [places(context)[0][0] for context in apps(repo, "tests/tools.json").values()] == ["tool"]
    assert apps(repo, "plain.py") == {}


def test_only_the_start_folder_is_searched(repo):
    repo.write({"a/system_prompt.md": PROMPT, "b/system_prompt.md": PROMPT})
    assert list(apps(repo, "a")) == ["a/system_prompt.md"]


def test_a_linked_prompt_counts_once_at_its_real_path(repo):
    repo.write({"a/system_prompt.md": PROMPT}).link("b/system_prompt.md", "../a/system_prompt.md").commit()
    assert list(apps(repo)) == ["a/system_prompt.md"]


@pytest.mark.parametrize(
    ("count", "words", "rules"), [(50, 5, []), (51, 5, ["too-many-tools"]), (20, 600, ["too-many-tools"])]
)
def test_too_many_tools_replaces_the_default_budget(repo, count, words, rules):
    repo.write({"tools.json": json.dumps([tool(f"t{at}", description=prose(words, at)) for at in range(count)])})
    assert [finding["rule"] for finding in repo.findings()] == rules


FILLERS = {"prose": prose(150), "a heading first": "# Role\n\n" + prose(150), "no spaces": "x" * 600}


@pytest.mark.parametrize("text", FILLERS.values(), ids=FILLERS)
def test_a_prompt_need_not_address_the_model(repo, text):
    names = ("system.md", "app/system_prompt_v2.md", "sys_prompt.txt", "prompts/support.md", "prompt.txt", "a.prompt")
    files = dict.fromkeys(names, text)
    for key in ("system", "system_message", "system-prompt", "systemPrompt"):
        files |= {f"{key}.json": json.dumps({key: text}), f"{key}.yaml": yaml.safe_dump({key: text})}
        files[f"{key}.toml"] = f"{key} = {json.dumps(text)}"
    files |= {
        "constant.py": f"SYSTEM_PROMPT = {text!r}",
        "bare.py": f"SYSTEM = {text!r}",
        "call.py": f"TEXT = {text!r}\nclient.messages.create(system=TEXT, **settings)",
        "constant.ts": f"export const SYSTEM_PROMPT = `{text}`;",
        "call.js": f"client.messages.create({{model: 'claude-sonnet-4-5', system: `{text}`}});",
    }
    found = apps(repo.write(files), "--tokenizer", "chars4").values()
    totals = {context["pieces"][0]["path"]: context["total_tokens"] for context in found}
    assert totals == pytest.approx(dict.fromkeys(files, len(text) // 4), abs=1)


def test_a_sentence_of_two_words_is_a_prompt_where_the_name_leaves_no_doubt(repo):
    repo.write({"a.py": "SYSTEM_PROMPT = 'Be brief.'", "b.json": '[{"role": "system", "content": "Be brief."}]'})
    assert set(apps(repo)) == {"a.py:SYSTEM_PROMPT", "b.json"}


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("system.md", "# System architecture\n\n" + prose(150)),
        ("system-prompt-guide.md", prose(150)),
        ("templates/system.j2", "net.core.somaxconn = {{ limit }}\n" * 40),
        ("prompts/summarise.txt", prose(150) + "{document}"),
        ("summarise.prompt", prose(150) + "{{document}}"),
        ("settings.yaml", "system: Debian on two cores\nsystem_message: The server restarts at noon.\n"),
    ],
    ids=range(6),
)
def test_pages_settings_and_a_users_turn_are_no_system_prompts(repo, path, content):
    assert apps(repo.write({path: content})) == {}


@pytest.mark.parametrize(
    "data",
    [{"functionDeclarations": [TOOL]}, [{"type": "function", "name": "find", "parameters": SCHEMA}], tool("find")],
    ids=["no schema", "no description", "alone at the root"],
)
def test_a_sparse_tool_file(repo, data):
    (piece,) = apps(repo.write({"api.json": json.dumps(data)}))["api.json"]["pieces"]
    assert piece["name"] == "find"


def test_a_configured_file_that_holds_nothing_of_its_kind_gets_a_note(repo):
    config = 'prompts = ["a.py"]\n[[contexts]]\nname = "bot"\nsystem = ["tools.json"]\ntools = ["b.json"]'
    repo.write({"promptlint.toml": config, "a.py": "A = 1", "tools.json": json.dumps([tool("a")]), "b.json": "{}"})
    assert set(repo.report()["notes"]) >= {
        f"{path} is named in the config, but holds no {kind} that can be read: it is not counted"
        for path, kind in (("a.py", "prompts"), ("tools.json", "prompts"), ("b.json", "tools"))
    }


def test_the_constants_of_a_named_source_file_are_prompts_if_nothing_else_is(repo):
    repo.write({"texts.py": f"POLICY = {prose(20)!r}", "app.py": f"SYSTEM_PROMPT = {PROMPT!r}\nHELP = {prose(20)!r}"})
    assert {*apps(repo, "texts.py"), *apps(repo, "app.py")} == {"texts.py:POLICY", "app.py:SYSTEM_PROMPT"}


@pytest.mark.parametrize("stamp", ["1774371176706", "1774371176", "2026-03-24T10-15-00Z", "20260324_101500"])
def test_a_log_of_a_prompt_counts_only_if_the_config_names_it(repo, stamp):
    kept = ["prompts/system_2026-03-24.md", "prompts/system_20260324.md"]
    repo.write(dict.fromkeys([f"state/prompt_planner_{stamp}.md", *kept], PROMPT))
    assert sorted(apps(repo)) == kept
    assert len(apps(repo.write({"promptlint.toml": 'prompts = ["state/*.md"]'}))) == 3


def test_the_endpoints_of_an_api_are_no_tools(repo):
    endpoint = {"name": "find", "path": "/orders", "method": "GET", "inputSchema": SCHEMA}
    served = endpoint | {"description": "Find an order."}
    repo.write({"contract.json": json.dumps({"procedures": [endpoint]}), "tools.json": json.dumps([served])})
    assert list(apps(repo)) == ["tools.json"]
    assert "contract.json" in apps(repo.write({"promptlint.toml": 'tools = ["contract.json"]'}))


@pytest.mark.parametrize(
    ("schema", "count"), [("{ args: z.object({ id: z.string() }) }", 0), ("{ id: z.string() }", 1)]
)
def test_the_commands_of_a_cli_are_no_tools(repo, schema, count):
    code = f"export const get = define({{ name: 'get', description: 'Get one session by its id', schema: {schema} }});"
    repo.write({"src/get.ts": f"import {{ z }} from 'zod';\n{code}\n"})
    assert len(repo.report(command="show")["contexts"]) == count
