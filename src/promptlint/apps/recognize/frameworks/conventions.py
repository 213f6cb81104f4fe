"""The types in which the table of frameworks says what each one sends."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from promptlint.apps.recognize.frameworks.versions import Version
from promptlint.apps.recognize.schemas import dialects, docstrings
from promptlint.apps.recognize.schemas.dialects import Step
from promptlint.apps.recognize.schemas.python import Annotations
from promptlint.model import BuiltIn

NO_TOKENS = BuiltIn(0, 0, 0, 0)


def short(tokens: int) -> BuiltIn:
    """The size of a few words, from their o200k tokens. Claude's tokenizers take about so much more for English."""
    return BuiltIn(tokens, round(tokens * 1.12), round(tokens * 1.45), tokens)


class Adds(NamedTuple):
    """A framework's own text and tools."""

    prompt: BuiltIn = NO_TOKENS
    tools: Mapping[str, BuiltIn] = {}  # each size is without the name
    unless: tuple[str, ...] = ()  # the arguments that turn it off
    needs_tools: bool = False


class Wraps(NamedTuple):
    """What a framework puts around an argument that it sends in the system prompt."""

    around: BuiltIn = NO_TOKENS
    each_item: BuiltIn = NO_TOKENS  # where the argument is a list


class Delegates(NamedTuple):
    """How an agent is told of the agents that it can hand work to."""

    described_by: tuple[str, ...]  # arguments of each of those agents
    once: Adds = Adds()
    entry: BuiltIn | None = None  # each is listed in the prompt, with so much around its name and description
    tool_prefix: str | None = None  # each is a tool, with this before its name
    tool: BuiltIn = NO_TOKENS  # the size of that tool, without its name and description


class Outputs(NamedTuple):
    """How the type of the answer is sent: as the provider's own output schema, or as a tool."""

    arguments: tuple[str, ...] = ()
    steps: tuple[Step, ...] = (dialects.make_strict,)  # for an output schema
    provider_steps: Mapping[str, tuple[Step, ...]] = {}  # that take their place, by the model's provider
    as_tool: bool = False
    tool_for: tuple[str, ...] = ()  # the providers that get a tool, where not all do
    tool_name: str = ""  # empty: the name of the type
    tool_adds: BuiltIn = NO_TOKENS  # to the tool's description, and to the prompt
    undescribed_adds: BuiltIn = NO_TOKENS  # the description of a type that has no docstring
    forces_tool: bool = True
    nests_dataclass: bool = False  # only a model or a TypedDict is the root of the schema
    needs_other_tools: bool = False  # without them it is an output schema
    schema_for: tuple[str, ...] = ()  # the starts of the names of models that always get an output schema

    def steps_for(self, provider: str) -> tuple[Step, ...]:
        return self.provider_steps.get(provider, self.steps)


class Tools(NamedTuple):
    """How a function, a model or a zod schema becomes a tool."""

    docstring: Callable[[str], docstrings.Descriptions] = docstrings.keep_whole
    steps: tuple[Step, ...] = (dialects.inline_definitions, dialects.drop_titles)
    provider_steps: Mapping[str, tuple[Step, ...]] = {}  # that follow, by the model's provider
    keeps_indent: bool = False  # it takes the docstring as it is written
    signature_steps: tuple[Step, ...] = ()  # that follow for a function, but not for a model
    title: str = ""  # of a function's schema, with {} for its name
    injected_types: tuple[str, ...] = ()  # of the parameters that the framework fills in, and never shows the model
    injected_names: tuple[str, ...] = ()
    # What it reads from `Annotated[int, "text", Field(...)]`.
    annotations: Annotations = "fields"
    unwraps_only_model: bool = False  # a function whose one parameter is a model has that model's schema
    named_by_key: bool = False  # in a mapping of tools, the key overrules a tool's own name
    snake_case_names: bool = False
    in_prompt: str = ""  # "listed": the prompt repeats each tool; "code": the prompt holds them, and none is sent

    def steps_for(self, provider: str) -> tuple[Step, ...]:
        return (*self.steps, *self.provider_steps.get(provider, ()))


class Releases(NamedTuple):
    """Those that write tools in another way."""

    package: str
    since: Version
    before: Version
    tools: Tools


class Framework(NamedTuple):
    name: str
    modules: tuple[str, ...]  # that it is imported from, with those below them
    callees: tuple[str, ...] = ()  # the row is only for these; otherwise for all
    is_recorded: bool = True  # or else what it adds to an agent is not known
    provider: str = ""  # that it sends to, unless the model says otherwise
    chat_api: bool = False  # it reaches OpenAI through Chat Completions, unless the model says otherwise
    tools: Tools = Tools()
    other_releases: Releases | None = None
    outputs: Outputs = Outputs()
    zod_steps: tuple[Step, ...] = ()  # that follow, where a schema is written with zod
    # The rest is about the arguments of an agent or a request.
    agents: tuple[str, ...] = ()  # the callees that make one, where the name does not say so
    workflows: tuple[str, ...] = ()  # the callees that are named as agents, but only run others
    toolset_types: tuple[str, ...] = ()  # the callees that make a set of tools, which decorators add to
    has_decorators: bool = False  # they add prompts and tools to an agent after it is made
    tools_position: int = 1  # where the tools are not named
    replaces_prompt: tuple[str, ...] = ()  # those that take the place of all of the framework's own text
    always: Adds = Adds()
    for_models: Mapping[str, Adds] = {}  # by the start of the model's name
    forces_tool: bool = False
    prompts: Mapping[str, Wraps] = {}  # those that are sent in the system prompt, beyond the usual ones
    switches: Mapping[str, Adds] = {}  # those that add something when they are set
    delegates: Mapping[str, Delegates] = {}
    toolsets: tuple[str, ...] = ()  # those that hold more tools
    plugins: tuple[str, ...] = ()  # those that hold middleware
    unresolved: tuple[str, ...] = ()  # those that add something which the source does not show
    # The library's own objects, by name.
    agent_tools: Mapping[str, str] = {}  # those that make a tool of an agent, and the name of its one parameter
    library: Mapping[str, Adds] = {}
    provider_tools: Mapping[str, str] = {}  # the provider's name for each
