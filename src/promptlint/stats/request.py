"""Reads a saved request of any of the four APIs into one form."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from promptlint.errors import PromptlintError
from promptlint.stats.blocks import read_content
from promptlint.stats.edits import Edit, read_edits
from promptlint.stats.messages import Message, read_messages
from promptlint.stats.shapes import Json, as_count, as_list, as_object, as_text, first
from promptlint.tokens.models import find_model

Api = Literal["messages", "chat", "responses", "gemini"]
PROVIDERS = {"messages": "anthropic", "chat": "openai", "responses": "openai", "gemini": "google"}
OUTPUT_LIMITS = ("max_tokens", "max_completion_tokens", "max_output_tokens", "maxOutputTokens")

_EXPECTED = (
    'expected a JSON object with "messages" (Anthropic Messages, OpenAI Chat), '
    '"model" and "input" (OpenAI Responses) or "contents" (Gemini)'
)
_STORED = ("previous_response_id", "conversation", "prompt", "cachedContent", "cached_content", "mcp_servers")


class Prompt(NamedTuple):
    """Content that comes before the conversation."""

    component: str
    message: Message


class Request(NamedTuple):
    api: Api | None  # None when it was given in parts
    body: Json  # as sent; for one given in parts, as Anthropic would be sent it
    prompts: Sequence[Prompt]
    tools: Sequence[Any]  # as sent
    messages: Sequence[Message]
    model: str = ""
    max_output_tokens: int | None = None
    forces_tool: bool = False
    thinking: str = ""  # Anthropic's type of it, or the turns of it that OpenAI keeps
    output_schema: Any = None
    edits: Sequence[Edit] = ()
    betas: Sequence[str] | None = None  # None when the request does not show them: they may be in a header
    stored: Sequence[str] = ()  # the keys that name content which the provider holds


def read_request(saved: Any) -> Request:
    body = _unwrap(saved)
    api = _api_of(body)
    key = {"responses": "input", "gemini": "contents"}.get(api, "messages")
    messages = read_messages(_conversation(body, key), key)
    # Gemini's SDK puts in `config` what its REST API has at the top and in `generationConfig`.
    fields = {**body, **as_object(first(body, "generationConfig", "generation_config", "config"), "generationConfig")}
    fields |= as_object(body.get("extra_body"), "extra_body")
    prompts = _prompts(fields)
    leading = next((at for at, message in enumerate(messages) if message.role != "system"), len(messages))
    tools, choice = first(fields, "tools", "functions"), fields.get("tool_choice")
    thinking, reasoning = as_object(fields.get("thinking"), "thinking"), as_object(fields.get("reasoning"), "reasoning")
    return Request(
        api,
        body,
        prompts + [Prompt("system_prompt", message) for message in messages[:leading]],
        [tools] if api == "gemini" and isinstance(tools, Mapping) else as_list(tools, "tools"),
        messages[leading:],
        model=as_text(first(body, "model") or saved.get("model"), "model"),
        max_output_tokens=as_count(first(fields, *OUTPUT_LIMITS), "max_tokens"),
        forces_tool=isinstance(choice, Mapping) and choice.get("type") in ("any", "tool"),
        thinking=as_text(thinking.get("type") or reasoning.get("context"), "thinking.type"),
        output_schema=_output_schema(fields),
        edits=read_edits(fields.get("context_management")) if api == "messages" else (),
        betas=_betas(fields),
        stored=[key for key in _STORED if fields.get(key)],
    )


def _unwrap(saved: Any) -> Json:
    """The request itself, which a batch entry or a log keeps under a key."""
    if isinstance(saved, Mapping):
        for body in (saved, saved.get("params"), saved.get("body"), saved.get("request")):
            if isinstance(body, Mapping) and _is_request(body):
                return body
    raise PromptlintError(f"not an API request: {_EXPECTED}")


def _is_request(body: Json) -> bool:
    if "modelId" in body or "inferenceConfig" in body:
        return False  # Bedrock's Converse API has `messages` too, but keeps tools and media elsewhere
    if "model" in body and isinstance(body.get("contents", body.get("input")), str):
        return True
    return any(isinstance(body.get(key), list | dict) for key in ("messages", "input", "contents"))


def _api_of(body: Json) -> Api:
    if "messages" not in body:
        return "gemini" if "contents" in body else "responses"
    messages = [message for message in as_list(body["messages"], "messages") if isinstance(message, Mapping)]
    tools = [tool for tool in as_list(body.get("tools"), "tools") if isinstance(tool, Mapping)]
    if any(key in body for key in ("system", "anthropic_version", "context_management")):
        return "messages"
    if any("function" in tool for tool in tools) or (messages and messages[0].get("role") in ("system", "developer")):
        return "chat"
    if any(message.get("role") == "tool" for message in messages):
        return "chat"
    claude = find_model(as_text(body.get("model"), "model")).provider == "anthropic"
    return "messages" if claude or any("input_schema" in tool for tool in tools) else "chat"


def _conversation(body: Json, key: str) -> Sequence[Any]:
    value = body.get(key)
    if key != "messages" and isinstance(value, str):
        return [{"role": "user", "content": value}]
    if key != "contents":
        return as_list(value, key)
    contents = [value] if isinstance(value, Mapping) else as_list(value, key)
    if "model" not in body:
        return contents
    # These are the arguments of Gemini's SDK, which takes bare parts too.
    return [
        item if isinstance(item, Mapping) and {"parts", "role"} & set(item) else {"parts": item} for item in contents
    ]


def _prompts(fields: Json) -> list[Prompt]:
    prompts = []
    for key in ("system", "systemInstruction", "system_instruction", "instructions"):
        value = fields.get(key)
        if blocks := read_content(value.get("parts", value) if isinstance(value, Mapping) else value, key):
            prompts.append(Prompt(key if key == "instructions" else "system_prompt", Message("system", blocks, key)))
    return prompts


def _output_schema(fields: Json) -> Any:
    form = first(fields, "response_format", "output_format")
    form = form or as_object(first(fields, "output_config", "text"), "output_config").get("format")
    form = as_object(form, "the output format")
    return as_object(form.get("json_schema", form), "json_schema").get("schema")


def _betas(fields: Json) -> list[str] | None:
    shown = first(fields, "betas", "anthropic_beta")  # the second is Bedrock's
    return None if shown is None else [as_text(beta, "betas[]") for beta in as_list(shown, "betas")]
