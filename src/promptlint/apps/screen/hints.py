"""The keyword screen: which source and data files are worth parsing, and where in them to look.

Keywords are literal, and match in any case. The screen only saves time, and the tests check that it changes no
result. So when a recogniser learns a new spelling, add its keyword here.
"""

from collections.abc import Sequence
from functools import cache
from itertools import product

from promptlint.apps import words
from promptlint.apps.languages import language_of
from promptlint.apps.languages.base import Language
from promptlint.apps.screen.keywords import Keywords

Group = tuple[bytes, ...]
# A file meets a rule if it has a keyword of each group. Every file is searched for the first group, which is
# fastest if its keywords have the stems of `keywords.py`.
Rule = tuple[Group, ...]


def _spell(*parts: str) -> Group:
    """Every way to join one choice from each part: ("a|b", "=|:") gives a=, a:, b= and b:."""
    return tuple("".join(choice).encode() for choice in product(*(part.split("|") for part in parts)))


_SYSTEM_PROMPT = _spell("system|sys", "|_|-", "prompt|instruction")
_SYSTEM_MESSAGE = _spell("system", "|_|-", "message|msg|template")
_ROLE = _spell('"system"|"developer"') + _spell(
    "'system'|'developer'|role.system|rolesystem|typesystem,|developermessage"
)
_PERSONA = (
    _spell("you are |you're |you will be given|you will act|you will receive|act as |你是|あなたは|당신은")
    + _spell("your ", "role|job|task|goal", " is")
    + _spell("\"|'|`|\n", "as a |as an ")
)
_TOOL_MAKER = (
    _spell("@tool|.tool(|.tool\n|_tool\n|tool_plain|tool.from_|registertool|kernel_function|ai_function")
    + _spell("function|add|new|beta|agent|register", "|_", "tool(")
    + _spell("register_function(")
)
_TOOL_OWNER = _spell(
    "fastmcp(|mcpserver(|mcp.newserver(|bind_tools|bindtools|import_server(|setrequesthandler(|list_tools(|toolset("
    "|with_structured_output(|withstructuredoutput("
)
_TOOL = _spell("tool", "(|):|<|[|{| {| = {| extends|definition|param|spec|metadata|base|schema|mixin")
_AGENT = _spell("agent", "(|<|[|):| {")
_IN_PATH = "\0{}\0"  # a whole word of the file's path
_LLM = tuple(word.encode() for word in (*map(_IN_PATH.format, words.LLM_PATH_WORDS), *words.LLM_CODE_WORDS))
# At the start of a string, a line or a sentence, unlike "if you are".
_YOU_ARE = _spell('"|\'|`|\n|\t|\\n|*|>|  |" |. |> |: |! |# |- |* ', "you are ")
# Worth a look, but only in a file that is parsed anyway.
_NEARBY = _spell(
    "system|developer|prompt(|instructions(|.instructions|super(|execute:|execute(|\"function\"|'function'|tool,|"
    "server(|setrequesthandler|toolset(|team(|handoff(|.mount(|structured_output(|structuredoutput(|"
    ".partial(|.create(|.run(|.run_sync(|invoke(|stream(|.pipe(|add_provider(|add_transform(|list_tools|toolset|"
    "tools(|register|remove_tool(|.disable(|.remove("
)

_DATA_RULES: tuple[Rule, ...] = (
    (_SYSTEM_PROMPT + _spell("backstory") + _spell("input", "|_", "schema") + _spell("toolspec"),),
    (_spell("function", "|_", "declarations"),),
    (_spell("system", "|_|-", "message|msg|template", '"|:| =|='),),
    (_spell('"', "system|instructions|instruction|preamble", '":|" :'),),
    (_spell("\n| |{", "system|instructions|instruction|preamble", ": |:\n|:\xa0| =|="),),
    (_spell("system|developer"), _spell("role", ': |": |":|" : | = |=', "|\"|'", "system|developer")),
    (_spell('"system",'),),
    (_spell("prompt|persona"), _PERSONA),
    (_spell("parameters", '"|:| =|]|json|_json'), _spell("properties|object"), _spell("description|function")),
    (_spell("function", '"|:|\n'), _spell("description"), _spell("name")),
)


# What only one language needs, by its name.
_OWN_RULES: dict[str, tuple[Rule, ...]] = {
    "Go": (
        (_spell("tool(|toolwith|toolfrom|functiondefinition|) description() string"), _LLM),
        (_spell("//go:embed"), _spell("prompt|system|instruction")),
    )
}
_OWN_PLACES = {"Go": _spell('prompt|instruction|description:|description":|description() |toolwith|toolfrom|tool[')}


def _source_rules(assignment_marks: str) -> tuple[Rule, ...]:
    def is_set(names: str) -> Group:
        return _spell(names, assignment_marks)

    model_call = _spell("model|generate|stream|complet|converse|session|server|tools|agent|assistant|mcp")
    described = is_set("description") + _spell("description(")
    return (
        (_SYSTEM_PROMPT + _SYSTEM_MESSAGE + is_set("system|backstory") + _TOOL_MAKER + _TOOL_OWNER,),
        (is_set("instruction|instructions|preamble"), model_call + _LLM + _PERSONA),
        (_spell("system", ",| }|}"), _spell("model:|model,|generatetext|streamtext")),
        (_ROLE, _spell("role|message")),
        (is_set("prompt"), _LLM + _AGENT + _spell("supervisor(")),
        (_spell("prompt|instruction"), _PERSONA),
        (_spell("you are "), _YOU_ARE, _LLM + _spell("sys")),
        (is_set("tools|functions"), is_set("model|llm") + _AGENT),
        (_TOOL + is_set("schema|parameters") + _spell("functiondeclaration"), described),
        (_spell("tool):|(tool,"), _spell("def ", "apply|run|_run|execute|forward|__call__", "(")),
        (is_set("inputschema|input_schema"), is_set("name")),
        (_spell("agent("), _spell("crewai")),
        (_spell("mcp.mount(|fastmcp|agent"), _spell(".mount(|team(")),
        (_spell("'system'|\"system\"|prompttemplate"), _spell("invoke(|stream(")),
        (_spell(".action("), _spell("@"), _spell("param_model|controller|registry|tools")),
    )


class Rules:
    def __init__(self, rules: Sequence[Rule]) -> None:
        self._rules = rules
        self.first = Keywords(keyword for rule in rules for keyword in rule[0])  # a file with none meets no rule

    def is_met(self, path: str, lowered: bytes) -> bool:
        """Whether a file meets any."""
        around = "".join(map(_IN_PATH.format, words.split(path))).encode()
        left = list(self._rules)
        for _, found in self.first.find(b"\n" + lowered):
            for rule in [rule for rule in left if found in rule[0]]:
                if all(any(keyword in around or keyword in lowered for keyword in group) for group in rule[1:]):
                    return True
                left.remove(rule)
        return False


def rules_for(language: Language | None) -> Rules:
    """Those for source code or, with no language, for data."""
    return _rules(language.name, language.assignment_marks) if language else _rules("", "")


def has_keyword(path: str, lowered: bytes) -> bool:
    """Whether a file, given in lower case, may hold a prompt or a tool."""
    language = language_of(path)
    if language and is_named_for_prompts(path) and b"sys" in lowered:
        return True
    return rules_for(language).is_met(path, lowered)


def is_named_for_prompts(path: str) -> bool:
    """In such a file, a vague name such as `main_system` is enough."""
    return "prompt" in path.lower()


def offsets(lowered: bytes, language: Language) -> list[int]:
    """Where source code may define or use a prompt or a tool."""
    return sorted({at for at, _ in _places(language.name, language.assignment_marks).find(lowered)})


@cache
def _rules(language: str, assignment_marks: str) -> Rules:
    return Rules((*_source_rules(assignment_marks), *_OWN_RULES.get(language, ())) if language else _DATA_RULES)


@cache
def _places(language: str, assignment_marks: str) -> Keywords:
    names = "prompt|instruction|instructions|tools|schema|parameters|backstory|preamble|model"
    keywords = _spell(names, assignment_marks) + _SYSTEM_PROMPT + _PERSONA + _TOOL_MAKER + _TOOL_OWNER + _TOOL
    keywords += _AGENT + _NEARBY + _spell("functiondeclaration|.action(") + _OWN_PLACES.get(language, ())
    return Keywords(keywords)
