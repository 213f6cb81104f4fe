"""Reads what a provider reported about a request."""

from typing import Any, NamedTuple

from promptlint.errors import PromptlintError
from promptlint.stats.shapes import Json, as_count, as_object, as_text, first

_PROMPT = ("input_tokens", "prompt_tokens", "promptTokenCount", "prompt_token_count", "inputTokens")
_COMPLETION = ("output_tokens", "completion_tokens", "candidatesTokenCount", "candidates_token_count", "outputTokens")


class Usage(NamedTuple):
    prompt_tokens: int | None = None  # the whole input, cached or not
    completion_tokens: int | None = None  # with thinking
    cached_tokens: int | None = None  # of the input, read from the cache
    stop_reason: str = ""
    model: str = ""


def read_usage(value: Any) -> Usage:
    """From a whole response or from its usage alone."""
    response = _unwrap(as_object(value, "the response"))
    usage = as_object(first(response, "usage", "usageMetadata", "usage_metadata"), "usage") or response
    stop_reason = as_text(first(response, "stop_reason", "stopReason"), "stop_reason")
    prompt, completion = _count(usage, *_PROMPT), _count(usage, *_COMPLETION)
    if prompt is None and completion is None and not stop_reason:
        if isinstance(error := response.get("error"), dict):
            raise PromptlintError(f"the response is an error, which has no usage: {str(error.get('message'))[:300]}")
        raise PromptlintError('not an API response: expected a JSON object with "usage" or "usageMetadata"')

    # Anthropic and Bedrock report cached input beside the rest, and Gemini does so with thinking. Others include them.
    read = _count(usage, "cache_read_input_tokens", "cacheReadInputTokens")
    written = _count(usage, "cache_creation_input_tokens", "cacheWriteInputTokens")
    thoughts = _count(usage, "thoughtsTokenCount", "thoughts_token_count")
    within = _count(usage, "cachedContentTokenCount", "cached_content_token_count")
    details = first(usage, "prompt_tokens_details", "input_tokens_details")
    if isinstance(details, dict):  # Gemini's is a list, by kind of media
        within = _count(details, "cached_tokens")
    return Usage(
        None if prompt is None else prompt + (read or 0) + (written or 0),
        (completion or 0) + thoughts if thoughts else completion,
        within if read is None else read,
        stop_reason,
        as_text(first(response, "model", "modelVersion", "model_version"), "model"),
    )


def _unwrap(response: Json) -> Json:
    """A batch's result or a stream's event keeps the response under a key or two."""
    for key in ("result", "message", "response", "body"):
        if isinstance(response.get(key), dict):
            response = response[key]
    return response


def _count(usage: Json, *keys: str) -> int | None:
    return as_count(first(usage, *keys), f"usage.{keys[0]}")
