"""Reads a saved request of any of the five APIs into one form."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any, Literal, NamedTuple

from promptlint.errors import PromptlintError
from promptlint.stats.blocks import read_content
from promptlint.stats.converse import as_messages_request, is_converse
from promptlint.stats.edits import ContextEdit, read_edits
from promptlint.stats.messages import ChatMessage, expand_messages, read_messages
from promptlint.stats.shapes import Json, as_count, as_list, as_list_or_object, as_object, as_text, get_first, text_of
from promptlint.tokens.models import find_model

Api = Literal["messages", "chat", "responses", "gemini", "converse"]
PROVIDERS = {"messages": "anthropic", "chat": "openai", "responses": "openai", "gemini": "google"}
OUTPUT_LIMITS = ("max_tokens", "max_completion_tokens", "max_output_tokens", "maxOutputTokens", "maxTokens")

_EXPECTED = (
    'expected a JSON object with "messages" (Anthropic Messages, OpenAI Chat, Bedrock Converse), '
    '"model" and "input" (OpenAI Responses) or "contents" (Gemini)'
)
_PROMPTS = {
    "system": "system_prompt",
    "systemInstruction": "system_prompt",
    "system_instruction": "system_prompt",
    "instructions": "instructions",
}
_WRAPPERS = ("params", "body", "request", "generateContentRequest")
_STORED = ("previous_response_id", "conversation", "prompt", "thread", "cachedContent", "cached_content", "mcp_servers")


class Prompt(NamedTuple):
    """Content that comes before the conversation."""

    component: str
    message: ChatMessage


class Request(NamedTuple):
    api: Api | None  # None when it was given in parts
    body: Json  # as sent; for one given in parts, as Anthropic would be sent it
    prompts: Sequence[Prompt]
    tools: Sequence[Any]  # as sent
    messages: Sequence[ChatMessage]
    model: str = ""
    max_output_tokens: int | None = None
    forces_tool: bool = False
    thinking: str = ""  # Anthropic's type of it, or the turns of it that OpenAI keeps
    output_schema: Any = None
    edits: Sequence[ContextEdit] = ()
    betas: Sequence[str] | None = None  # None when the request does not show them: they may be in a header
    stored: Sequence[str] = ()  # the keys that name content which the provider holds
    truncates: bool = False  # the provider drops the oldest messages to make it fit
    media_resolution: str = ""  # Gemini's, for parts that set none


def read_request(saved: Any) -> Request:
    """Read the parsed JSON of a request to any of the APIs."""
    body = _unwrap(saved)
    api = _detect_api(body)
    if api == "converse":
        body = as_messages_request(body)
    system_messages, history = _read_conversation(body, api)
    fields = _collect_fields(body)
    prompts = []
    for key, component in _PROMPTS.items():
        prompts += read_prompt(component, fields.get(key), key)
    prompts += [Prompt("system_prompt", message) for message in system_messages]
    choice = fields.get("tool_choice")
    thinking = as_object(fields.get("thinking"), "thinking")
    reasoning = as_object(fields.get("reasoning"), "reasoning")
    return Request(
        api=api,
        body=body,
        prompts=prompts,
        tools=as_list_or_object(get_first(fields, "tools", "functions"), "tools"),
        messages=history,
        model=as_text(get_first(body, "model") or get_first(saved, "model", "modelId"), "model"),
        max_output_tokens=as_count(get_first(fields, *OUTPUT_LIMITS), "max_tokens"),
        forces_tool=isinstance(choice, dict) and choice.get("type") in ("any", "tool"),
        thinking=as_text(thinking.get("type") or reasoning.get("context"), "thinking.type"),
        output_schema=_read_output_schema(fields),
        edits=read_edits(fields.get("context_management")) if api in ("messages", "converse") else (),
        betas=_read_betas(fields),
        stored=[key for key in _STORED if fields.get(key) and fields[key] != {"type": "create"}],
        truncates=fields.get("truncation") == "auto",
        media_resolution=text_of(fields, "generationConfig", "mediaResolution", "media_resolution"),
    )


def _read_conversation(body: Json, api: Api) -> tuple[list[ChatMessage], list[ChatMessage]]:
    """Return the system messages that open the conversation, and the rest of it."""
    key = {"responses": "input", "gemini": "contents"}.get(api, "messages")
    from_gemini_sdk = api == "gemini" and "model" in body  # the REST API has the model in its URL
    messages = read_messages(expand_messages(body.get(key), key, bare_parts=from_gemini_sdk), key)
    system_messages = list(takewhile(lambda message: message.role == "system", messages))
    return system_messages, messages[len(system_messages) :]


def _collect_fields(body: Json) -> Json:
    """Merge the body's fields with those that Gemini nests in its config, and an SDK in `extra_body`."""
    fields = dict(body)
    fields.update(as_object(get_first(body, "generationConfig", "generation_config", "config"), "generationConfig"))
    fields.update(as_object(body.get("extra_body"), "extra_body"))
    return fields


def read_prompt(component: str, content: Any, where: str) -> list[Prompt]:
    """Read content as a list of one prompt, or of none if it is empty."""
    blocks = read_content(content, where)
    return [Prompt(component, ChatMessage("system", blocks, where))] if blocks else []


def _unwrap(saved: Any) -> Json:
    """The request itself, which a batch entry or a log keeps under a key."""
    if isinstance(saved, dict):
        for body in (saved, *map(saved.get, _WRAPPERS)):
            if isinstance(body, dict) and _is_request(body):
                return body
    raise PromptlintError(f"not an API request: {_EXPECTED}")


def _is_request(body: Json) -> bool:
    if "model" in body and isinstance(body.get("contents", body.get("input")), str):
        return True
    return any(isinstance(body.get(key), list | dict) for key in ("messages", "input", "contents"))


def _detect_api(body: Json) -> Api:
    """Tell the APIs apart by their fields. Anthropic's and OpenAI's can look alike, and then the model decides."""
    if is_converse(body):
        return "converse"
    if "messages" not in body:
        return "gemini" if "contents" in body else "responses"
    messages = [message for message in as_list(body["messages"], "messages") if isinstance(message, dict)]
    tools = [tool for tool in as_list(body.get("tools"), "tools") if isinstance(tool, dict)]
    if any(key in body for key in ("system", "anthropic_version", "context_management")):
        return "messages"
    if any("function" in tool for tool in tools) or (messages and messages[0].get("role") in ("system", "developer")):
        return "chat"
    if any(message.get("role") == "tool" for message in messages):
        return "chat"
    claude = find_model(as_text(body.get("model"), "model")).provider == "anthropic"
    return "messages" if claude or any("input_schema" in tool for tool in tools) else "chat"


def _read_output_schema(fields: Json) -> Any:
    form = get_first(fields, "response_format", "output_format")
    form = form or as_object(get_first(fields, "output_config", "text"), "output_config").get("format")
    form = as_object(form, "the output format")
    return as_object(form.get("json_schema", form), "json_schema").get("schema")


def _read_betas(fields: Json) -> list[str] | None:
    if header := as_object(fields.get("extra_headers"), "extra_headers").get("anthropic-beta"):
        return [beta.strip() for beta in as_text(header, "anthropic-beta").split(",")]  # it replaces the SDK's own
    shown = get_first(fields, "betas", "anthropic_beta")  # the second is Bedrock's
    return None if shown is None else [as_text(beta, "betas[]") for beta in as_list(shown, "betas")]
