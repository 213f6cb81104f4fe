"""Reads what a provider reported about a request."""

from typing import Any, NamedTuple

from promptlint.errors import PromptlintError
from promptlint.stats.shapes import Json, as_count, as_object, as_text, get_first

_PROMPT = ("input_tokens", "prompt_tokens", "promptTokenCount", "prompt_token_count", "inputTokens")
_COMPLETION = ("output_tokens", "completion_tokens", "candidatesTokenCount", "candidates_token_count", "outputTokens")


class Usage(NamedTuple):
    prompt_tokens: int | None = None  # the whole input, cached or not
    completion_tokens: int | None = None  # with thinking
    cached_tokens: int | None = None  # of the input, read from the cache
    stop_reason: str = ""
    model: str = ""


def read_usage(value: Any) -> Usage:
    """Read the token counts from a whole response, or from its usage object alone."""
    response = _unwrap(as_object(value, "the response"))
    usage = as_object(get_first(response, "usage", "usageMetadata", "usage_metadata"), "usage") or response
    stop_reason = as_text(get_first(response, "stop_reason", "stopReason"), "stop_reason")
    prompt, completion = _read_count(usage, *_PROMPT), _read_count(usage, *_COMPLETION)
    if prompt is None and completion is None and not stop_reason:
        error = response.get("error")
        if isinstance(error, dict):
            raise PromptlintError(f"the response is an error, which has no usage: {str(error.get('message'))[:300]}")
        raise PromptlintError('not an API response: expected a JSON object with "usage" or "usageMetadata"')

    # Anthropic and Bedrock report cached input beside the rest, and Gemini does so with thinking. Others include them.
    cache_read = _read_count(usage, "cache_read_input_tokens", "cacheReadInputTokens")
    cache_written = _read_count(usage, "cache_creation_input_tokens", "cacheWriteInputTokens")
    thoughts = _read_count(usage, "thoughtsTokenCount", "thoughts_token_count")
    cached_in_prompt = _read_count(usage, "cachedContentTokenCount", "cached_content_token_count")
    details = get_first(usage, "prompt_tokens_details", "input_tokens_details")
    if isinstance(details, dict):  # Gemini's is a list, by kind of media
        cached_in_prompt = _read_count(details, "cached_tokens")
    if prompt is not None:
        prompt += (cache_read or 0) + (cache_written or 0)
    if thoughts:
        completion = (completion or 0) + thoughts
    cached = cached_in_prompt if cache_read is None else cache_read
    model = as_text(get_first(response, "model", "modelVersion", "model_version"), "model")
    return Usage(prompt, completion, cached, stop_reason, model)


def _unwrap(response: Json) -> Json:
    """A batch's result or a stream's event keeps the response under a key or two."""
    for key in ("result", "message", "response", "body"):
        if isinstance(response.get(key), dict):
            response = response[key]
    return response


def _read_count(usage: Json, *keys: str) -> int | None:
    return as_count(get_first(usage, *keys), f"usage.{keys[0]}")
