"""What frameworks add to a request, what cannot be counted, and what makes one context."""

import json
from textwrap import dedent

import pytest

import promptlint

FIND = 'def find(query: str):\n    """Find the books that match a query."""\n'
AGENTS = "from agents import Agent\ndef make(x):\n    return Agent(name='a', instructions='Be kind to all.', {})"
CLAUDE = "import anthropic\ndef ask(x):\n    anthropic.Anthropic().messages.create(model='claude-sonnet-4-6', {})"
SERVER = "from fastmcp import FastMCP\nmain = FastMCP('main')\n@main.tool\n" + FIND


def apps(repo, files):
    repo.write({name: dedent(text).lstrip("\n") for name, text in files.items()})
    return {context.name: context for context in promptlint.check(repo.path).contexts if context.kind == "app"}


def tool_names(context):
    return sorted(piece.name for piece in context.always if piece.tool)


@pytest.mark.parametrize(
    ("code", "named"),
    [
        (AGENTS.format("mcp_servers=[x]"), "what `mcp_servers` adds"),
        (AGENTS.format("handoffs=x"), "those of `handoffs` that are known only at run time"),
        (AGENTS.format("output_type=x"), "the schema of the answer"),
        (AGENTS.format("**x"), "arguments that are known only at run time"),
        (CLAUDE.format("system='Be kind to all.', tools=x.all()"), "tools that are known only at run time"),
        (CLAUDE.format("system=x, tools=[{'type': 'bash_20250124'}]"), "a prompt that is known only at run time"),
        (CLAUDE.format("tools=[{'type': 'other_20300101'}]"), "the provider's own tool `other_20300101`"),
        (
            CLAUDE.format("tools=[{'name': 'a', 'description': 'Find it.', 'input_schema': x}]"),
            "part of the tool a",
        ),
        (
            "from langchain.agents import create_agent\nfrom other import Memory\n"
            "create_agent('gpt-4.1', system_prompt='Be kind to all.', middleware=[Memory()])",
            "what Memory adds",
        ),
        (
            "from agno.agent import Agent\nfrom agno.tools.web import WebTools\n"
            "Agent(instructions='Be kind to all.', tools=[WebTools()])",
            "the tools of WebTools",
        ),
        (
            "from pydantic_ai import Agent\na = Agent(instructions='Be kind to all.')\na.run('Hi', toolsets=[more])",
            "the `toolsets` that `run` is given",
        ),
        ("from autogen import Agent\nAgent(system_message='Be kind to all.')", "what autogen adds"),
        (SERVER + "for each in load():\n    main.add_tool(each)", "tools that are known only at run time"),
        (SERVER + "main.mount(load())", "the tools that `mount` adds"),
    ],
)
def test_what_is_not_resolved_is_named_and_makes_a_lower_bound(repo, code, named):
    (context,) = apps(repo, {"app.py": code}).values()
    assert (context.partial, context.uncounted) == (True, (named,))
    assert f"Not counted: {named}" in repo.run("show", ".").stdout
    assert "at least" in repo.run("check", ".").stdout
    assert json.loads(repo.run("check", ".", "--format", "json").stdout)["contexts"][0]["partial"] is True


@pytest.mark.parametrize("argument", ["mcp_servers=[]", "handoffs=[]", "output_type=str", "output_type=None"])
def test_an_empty_argument_adds_nothing(repo, argument):
    (context,) = apps(repo, {"app.py": AGENTS.format(argument)}).values()
    assert not context.partial
    assert [piece.body for piece in context.pieces] == ["Be kind to all."]


@pytest.mark.parametrize(("kind", "is_shown"), [("RunContext[int]", False), ("ShippingContext", True)])
def test_only_the_frameworks_own_types_are_injected(repo, kind, is_shown):
    code = f'''
        from pydantic_ai import Agent, RunContext
        class ShippingContext(BaseModel):
            port: str
        agent = Agent("openai:gpt-4.1")
        @agent.tool
        def ship(first: {kind}, weight: int):
            """Ship a parcel."""
    '''
    (piece,) = apps(repo, {"app.py": code})["app.py:agent"].pieces
    assert ("first" in piece.tool.parameters["properties"]) == is_shown


@pytest.mark.parametrize("name", ["BaseballScoreTool", "RemoteJobsTool", "ProxyCheckTool"])
def test_a_tool_class_is_not_lost_to_a_word_in_its_name(repo, name):
    code = f'class {name}(BaseTool):\n    def _run(self, q: str):\n        """Look a thing up."""'
    assert tool_names(apps(repo, {"app.py": code})["app.py:tools"]) == [name]


def test_a_package_called_agents_is_not_taken_for_the_framework(repo):
    files = {
        "agents/__init__.py": "from abc import ABC\nclass Agent(ABC): ...",
        "app.py": "from agents import Agent\nAgent(instructions='Be kind to all.', handoffs=[Agent(name='b')])",
    }
    (context,) = apps(repo, files).values()
    assert (tool_names(context), context.partial) == ([], False)


@pytest.mark.parametrize(
    ("files", "is_indented"),
    [({}, True), ({".python-version": "3.13\n"}, False), ({"pyproject.toml": 'requires-python = ">=3.13"'}, False)],
)
def test_newer_python_removes_the_indent_of_a_docstring(repo, files, is_indented):
    code = 'from mcp.server import MCPServer\ns = MCPServer("s")\n@s.tool()\ndef a():\n    """One.\n\n    Two."""'
    (piece,) = apps(repo, {"app.py": code, **files})["app.py:s"].pieces
    assert piece.tool.description == ("One.\n\n    Two." if is_indented else "One.\n\nTwo.")


@pytest.mark.parametrize(
    ("files", "has_title"),
    [
        ({}, True),
        ({"requirements.txt": "mcp[cli]>=2.0,<2.4\n"}, True),
        ({"pyproject.toml": 'dependencies = ["mcp>=2"]'}, False),
        ({"pyproject.toml": 'dependencies = ["mcp>=2"]', "uv.lock": 'name = "mcp"\nversion = "2.3.0"'}, True),
    ],
)
def test_the_release_of_the_mcp_sdk_decides_on_titles(repo, files, has_title):
    code = "from mcp.server import MCPServer\ns = MCPServer('s')\n@s.tool()\n" + FIND
    (piece,) = apps(repo, {"app.py": code, **files})["app.py:s"].pieces
    assert ("title" in piece.tool.parameters["properties"]["query"]) == has_title


def test_a_server_may_be_a_subclass_and_come_from_a_factory(repo):
    files = {
        "app.py": SERVER + "class ShopMCP(FastMCP): ...\nshop = ShopMCP('shop')\nshop.mount(main, 'm')",
        "web/a.ts": """
            const settings = { instructions: "Read before you write." };
            function createMcpServer() { return new McpServer({ name: "wiki" }, settings); }
            createMcpServer().tool("read", "Read a page.", { page: z.string() }, run);
        """,
    }
    found = apps(repo, files)
    assert {name: [piece.name for piece in app.pieces] for name, app in found.items()} == {
        "app.py:shop": ["m_find"],
        "web/a.ts:wiki": ["instructions", "read"],
    }


@pytest.mark.parametrize(("version", "has_pattern"), [("^3.25.0", False), ("^4.1.0", True)])
def test_only_zod_4_sends_patterns(repo, version, has_pattern):
    code = 'import {z} from "zod";\nserver.tool("mail", "Send a mail.", {to: z.string().email()}, run);'
    manifest = json.dumps({"dependencies": {"zod": version}})
    (context,) = apps(repo, {"a.ts": code, "package.json": manifest}).values()
    assert ("pattern" in context.pieces[0].tool.parameters["properties"]["to"]) == has_pattern


def test_deferred_and_inactive_tools_are_not_sent(repo):
    code = """
        import { generateText, tool } from "ai";
        const inputSchema = z.object({ q: z.string() });
        const providerOptions = { anthropic: { deferLoading: true } };
        const rare = tool({ description: "Rare.", inputSchema, providerOptions });
        const common = tool({ description: "Common.", inputSchema });
        const admin = tool({ description: "Admin.", inputSchema });
        generateText({ system: "Be kind to all.", tools: { rare, common, admin }, activeTools: ["rare", "common"] });
    """
    (context,) = apps(repo, {"a.ts": code}).values()
    assert {piece.name: piece.load for piece in context.pieces if piece.tool} == {
        "rare": "on-demand",
        "common": "always",
    }


def test_a_bound_model_is_one_context_for_each_prompt(repo):
    code = (
        f"from langchain_openai import ChatOpenAI\n{FIND}llm = ChatOpenAI(model='gpt-4.1').bind_tools([find])\n"
        "def a(m):\n    llm.invoke([('system', 'You are a guide.'), *m])\n"
        "def b(m):\n    llm.invoke([('system', 'You are a clerk.'), *m])\n"
    )
    found = apps(repo, {"app.py": code})
    assert {name: (app.model, app.pieces[0].body, tool_names(app), app.partial) for name, app in found.items()} == {
        "app.py:llm": ("gpt-4.1", "You are a guide.", ["find"], False),
        "app.py:llm#2": ("gpt-4.1", "You are a clerk.", ["find"], False),
    }


def test_an_older_langchain_agent_takes_its_prompt_by_position(repo):
    code = (
        f"from langchain.agents import create_tool_calling_agent\n{FIND}"
        "prompt = ChatPromptTemplate.from_messages([('system', 'You are a guide.'), ('human', 'Hello there')])\n"
        "agent = create_tool_calling_agent(ChatOpenAI(model='gpt-4.1'), [find], prompt)"
    )
    (context,) = apps(repo, {"app.py": code}).values()
    assert (context.pieces[0].body, tool_names(context)) == ("You are a guide.", ["find"])


def test_a_workflow_sends_no_request_and_a_sub_agent_is_a_lower_bound(repo):
    code = """
        from google.adk.agents import Agent, SequentialAgent
        child = Agent(name="child", instruction="Teach maths well.")
        parent = Agent(name="parent", instruction="Greet the pupil.", sub_agents=[child])
        steps = SequentialAgent(name="steps", description="Runs them in turn.", sub_agents=[parent])
    """
    found = apps(repo, {"app.py": code})
    assert {name: app.partial for name, app in found.items()} == {"app.py:child": True, "app.py:parent": False}


def test_a_type_that_the_apps_own_decorator_takes_is_not_the_input(repo):
    code = "class Result(BaseModel):\n    title: str\ndef register_tool(name, result): ...\n"
    (context,) = apps(repo, {"app.py": code + "@register_tool('find', Result)\n" + FIND}).values()
    assert list(context.pieces[0].tool.parameters["properties"]) == ["query"]


def test_a_class_is_one_context_with_the_tools_that_it_lists(repo):
    tool = (
        "class {0}Tool(BaseTool):\n    name = '{0}'\n    description = '{0} a book.'\n    def run(self, q: str): ...\n"
    )
    agent = """
        from books import FindTool
        class Librarian(ToolCallAgent):
            system_prompt: str = "You are a librarian."
            available_tools: ToolCollection = Field(default_factory=lambda: ToolCollection(FindTool()))
    """
    found = apps(repo, {"books.py": tool.format("Find") + tool.format("Purge"), "agent.py": agent})
    assert {name: tool_names(app) for name, app in found.items()} == {
        "agent.py:Librarian": ["Find"],
        "books.py:tools": ["Purge"],
    }


def test_servers_that_mount_each_other_end(repo):
    code = SERVER + "other = FastMCP('other')\nmain.mount(other, namespace='o')\nother.mount(main, namespace='m')"
    found = apps(repo, {"app.py": code})
    assert tool_names(found["app.py:main"]) == ["find"]


def test_a_frameworks_own_text_is_counted_for_the_model_and_survives_the_cache(repo):
    repo.write({"app.py": "from smolagents import CodeAgent\nagent = CodeAgent(tools=[], model=model)"})
    totals = []
    for model in ("gpt-4.1", "gpt-4.1", "claude-opus-5-6"):
        report = json.loads(repo.run("show", ".", "--format", "json", "--model", model).stdout)
        totals.append(report["contexts"][0]["total_tokens"])
    assert 1900 < totals[0] == totals[1] < totals[2]
    assert "added by smolagents" in repo.run("show", ".").stdout


@pytest.mark.parametrize(("model", "is_named"), [("claude-sonnet-4-6", True), ("gpt-4.1", False)])
def test_findings_name_the_waste_that_the_model_is_sent(repo, model, is_named):
    code = """
        import { generateText, tool } from "ai";
        import { z } from "zod";
        const renew = tool({ description: "Renew a loan.", inputSchema: z.object({ loan: z.uuid(), weeks: z.int() }) });
        generateText({ model: "MODEL", tools: { renew } });
    """
    config = "rules.oversized-tool.max-tokens = 10\nrules.too-many-tools.max-tokens = 10"
    repo.write({"a.ts": dedent(code).replace("MODEL", model), "promptlint.toml": config})
    findings = promptlint.check(repo.path).findings
    assert {finding.rule for finding in findings} == {"oversized-tool", "too-many-tools"}
    assert all(("easy to drop: patterns that repeat a format" in found.help) == is_named for found in findings)


def test_own_function_with_the_name_of_a_built_in_is_followed(repo):
    code = """
        const str = (description) => ({ type: "string", description });
        const find = { name: "find", description: "Find it.", input_schema: { properties: { query: str("A title") } } };
    """
    (app,) = apps(repo, {"app.ts": code}).values()
    assert app.pieces[0].tool.parameters["properties"] == {"query": {"type": "string", "description": "A title"}}


def test_tools_of_a_spread_module(repo):
    files = {
        "all.ts": "import { tool } from 'ai';\nexport const find = tool({ description: 'Find a book.', execute });",
        "app.ts": "import * as all from './all';\ngenerateText({ model, system: 'Be kind.', tools: { ...all } });",
    }
    (app,) = apps(repo, files).values()
    assert (tool_names(app), app.partial) == (["find"], False)


def test_registry_of_handlers_that_give_their_base_a_name(repo):
    handler = """
        class {0}(Handler):
            def __init__(self):
                super().__init__("{0}")
            def describe(self):
                return Tool(name=self.name, description="Do it with a book.", inputSchema={{"type": "object"}})
    """
    base = "from mcp.types import Tool\nclass Handler:\n    def __init__(self, name):\n        self.name = name\n"
    server = """
        from mcp.server import Server
        app = Server("books")
        handlers = {}
        @app.list_tools()
        def list_tools():
            return [handler.describe() for handler in handlers.values()]
    """
    handlers = base + dedent(handler.format("find")) + dedent(handler.format("lend"))
    (app,) = apps(repo, {"server.py": server, "handlers.py": handlers}).values()
    assert (tool_names(app), app.partial) == (["find", "lend"], True)


@pytest.mark.parametrize(("requirement", "has_titles"), [("mcp[cli]", False), ("mcp==2.3.0", True), ("mcpx", True)])
def test_requirement_with_no_version_means_the_newest(repo, requirement, has_titles):
    server = "from mcp.server.mcpserver import MCPServer\nmain = MCPServer('main')\n@main.tool()\n" + FIND
    (app,) = apps(repo, {"server.py": server, "requirements.txt": f"{requirement}\r\n"}).values()
    assert ("title" in app.pieces[0].tool.parameters) == has_titles


def test_fastmcp_drops_a_default_of_none_that_the_type_forbids(repo):
    (app,) = apps(repo, {"server.py": SERVER.replace("query: str", "query: str = None")}).values()
    assert app.pieces[0].tool.parameters["properties"] == {"query": {"type": "string"}}


@pytest.mark.parametrize(("base", "sent"), [("BaseModel", ["query"]), ("Enum", ["state", "query"])])
def test_own_decorator_fills_in_the_apps_state(repo, base, sent):
    code = f"from .own import tool\nclass Kind({base}):\n    a: str = 'a'\n@tool\n" + FIND.replace(
        "(", "(state: Kind, "
    )
    (app,) = apps(repo, {"tools.py": code}).values()
    assert list(app.pieces[0].tool.parameters["properties"]) == sent


def test_own_helper_names_the_schema_args_and_the_server_is_not_that_of_a_script(repo):
    server = "import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';\nnew McpServer({ name: 'books' });"
    tool = """
        import { z } from "zod";
        import { registerTool } from "./register";
        export default registerTool({ name: "find", description: "Find it.", args: { query: z.string() }, execute });
    """
    files = {"src/main.ts": server, "src/tools/scripts/list.ts": server, "src/tools/find.ts": tool}
    (piece,) = apps(repo, files)["src/main.ts:books"].pieces
    assert piece.tool.parameters["properties"] == {"query": {"type": "string"}}


def test_handoff_and_agent_tool_that_may_be_switched_off(repo):
    other = "from agents import handoff\nb = Agent(name='b', instructions='Be brief with all.')\n"
    given = "handoffs=[handoff(b, is_enabled=x)], tools=[b.as_tool('ask', 'Ask it.', is_enabled=x)]"
    app = apps(repo, {"app.py": AGENTS.format(given).replace("def make", other + "def make")})["app.py:a"]
    assert (tool_names(app), app.partial) == ([], True)


def test_class_that_holds_a_server_is_none_itself(repo):
    code = """
        import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
        class BooksMcpServer { constructor(path) { this.server = new McpServer({ name: "books" }); } }
        new BooksMcpServer("data/books.db");
    """
    tool = "export function add(server) { server.tool('find', 'Find a book.', run); }"
    files = {"a/main.ts": code.replace('{ name: "books" }', "info"), "a/tools.ts": tool}
    assert list(apps(repo, files)) == ["a/main.ts:server"]
