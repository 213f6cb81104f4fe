"""The nine-component breakdown of an assembled request."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from promptlint.stats.arguments import convert_argument
from promptlint.stats.messages import expand_messages, read_messages
from promptlint.stats.request import Request, read_prompt
from promptlint.stats.shapes import as_count, as_list_or_object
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
    messages: str | Iterable[Any] = (),
    context_window: int | None = None,
    provider: str = "",
    model: str = "",
    observed: Any = None,
    tokenizer: str = "estimate",
) -> ContextStats:
    """Break a request into its components. `tools` and `messages` are what you would pass to the provider's SDK.

    `context_window` overrides the model's. `observed` is the provider's response, or the usage in it.
    """
    known_model = find_model(model or "", provider=provider or "")
    prompts = read_prompt("system_prompt", convert_argument(system_prompt or None, "system_prompt"), "system_prompt")
    prompts += read_prompt("instructions", instructions or None, "instructions")
    prompts += read_prompt("skills", skill_manifest, "skill_manifest")
    prompts += read_prompt("skills", skill_text, "skill_text")
    history = expand_messages(
        convert_argument(messages or [], "messages"), "messages", bare_parts=known_model.provider == "google"
    )
    system = "\n".join(block.text for prompt in prompts for block in prompt.message.blocks)
    body = {"system": system, "messages": history}
    definitions = as_list_or_object(convert_argument(tools or [], "tools"), "tools")
    request = Request(None, body, prompts, definitions, read_messages(history, "messages"))
    if context_window is not None:
        known_model = known_model._replace(context_window=as_count(context_window, "context_window"))
    usage = read_usage(convert_argument(observed, "observed")) if observed else Usage()
    stats = measure_request(request, known_model, tokenizer, usage).stats
    return replace(stats, provider=provider or known_model.provider, model=model)


def estimate_tool_tokens(
    tools: Iterable[Any], *, provider: str = "", model: str = "", tokenizer: str = "estimate"
) -> int:
    """What the provider bills for these tool definitions, with its preamble once. Deferred tools are left out."""
    return estimate_context_stats(tools=tools, provider=provider, model=model, tokenizer=tokenizer).total_tokens
