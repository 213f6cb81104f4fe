"""The nine-component breakdown of an assembled request."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from promptlint.stats.blocks import read_content
from promptlint.stats.messages import Message, read_messages
from promptlint.stats.request import Prompt, Request
from promptlint.stats.shapes import as_count, as_object
from promptlint.stats.summary import ContextStats, measure_request
from promptlint.stats.usage import Usage, read_usage
from promptlint.tokens.models import find_model

__all__ = ["ContextStats", "estimate_context_stats", "estimate_tool_tokens"]


def estimate_context_stats(
    *,
    system_prompt: str | Iterable[Any] = "",
    instructions: str = "",
    tools: Iterable[Any] = (),
    skill_manifest: str = "",
    skill_text: str = "",
    messages: Iterable[Any] = (),
    context_window: int | None = None,
    provider: str = "",
    model: str = "",
    observed: Any = None,
    tokenizer: str = "estimate",
) -> ContextStats:
    """Break a request into its components. `tools` and `messages` are what you would pass to the provider's SDK.

    `context_window` overrides the model's. `observed` is the provider's response, or the usage in it.
    """
    parts = {
        "system_prompt": ("system_prompt", system_prompt),
        "instructions": ("instructions", instructions),
        "skill_manifest": ("skills", skill_manifest),
        "skill_text": ("skills", skill_text),
    }
    prompts = [
        Prompt(component, Message("system", read_content(content, name), name))
        for name, (component, content) in parts.items()
        if content
    ]
    history, definitions = _objects(messages, "messages"), _objects(tools, "tools")
    system = "\n".join(block.text for prompt in prompts for block in prompt.message.blocks)
    request = Request(None, {"system": system, "messages": history}, prompts, definitions, read_messages(history))
    found = find_model(model, provider=provider)
    if context_window is not None:
        found = found._replace(context_window=as_count(context_window, "context_window"))
    stats = measure_request(request, found, tokenizer, Usage() if observed is None else read_usage(observed)).stats
    return replace(stats, provider=provider or found.provider, model=model)


def estimate_tool_tokens(
    tools: Iterable[Any], *, provider: str = "", model: str = "", tokenizer: str = "estimate"
) -> int:
    """What the provider bills for these tool definitions, with its preamble once. Deferred tools are left out."""
    return estimate_context_stats(tools=tools, provider=provider, model=model, tokenizer=tokenizer).total_tokens


def _objects(values: Iterable[Any], name: str) -> list[Mapping[str, Any]]:
    listed = [values] if isinstance(values, Mapping | str) else values or ()
    return [as_object(value, f"{name}[{at}]") for at, value in enumerate(listed)]
