"""What is known about a model, by any of the names that providers, clouds and agents give it."""

import csv
import os
import re
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

# As Claude Code resolves them.
_ALIASES = {
    "default": "claude-opus-5-6",
    "opus": "claude-opus-5-6",
    "opusplan": "claude-sonnet-5-6",
    "sonnet": "claude-sonnet-5-6",
    "haiku": "claude-haiku-5-5",
    "fable": "claude-fable-5-2",
}
_PROVIDERS = {"anthropic": "anthropic", "openai": "openai", "google": "google", "gemini": "google"}
_LONG_WINDOW = "[1m]"
_RELEASE = r"(-(latest|preview|exp|customtools|20\d{6}|20\d\d-\d\d-\d\d|\d{3,4}|\d\d-(20)?\d\d))+$"


class Prices(NamedTuple):
    """US dollars per million input tokens."""

    input: float
    cache_read: float | None = None  # None: no discount
    cache_write: float | None = None  # None: no surcharge
    min_cached: int = 0  # a shorter prompt is never cached
    long_from: int | None = None  # a longer prompt pays `long_factor` times as much for every token
    long_factor: float = 1


class Model(NamedTuple):
    name: str  # as the provider's own API spells it
    provider: str  # "anthropic", "openai", "google", or empty
    family: str  # of tokenizers
    context_window: int | None = None
    max_output_tokens: int | None = None
    prices: Prices | None = None
    tokenizer_note: str = ""  # set when the tokenizer is not the model's own
    shares_window: bool = True  # whether the answer must fit in the window too

    @property
    def is_claude(self) -> bool:
        return self.name.startswith("claude")

    @property
    def version(self) -> tuple[int, int]:
        """(4, 5) for claude-sonnet-4-5 and for gpt-4.5. A name that we cannot date counts as the newest."""
        found = re.match(r"(?:claude-(?:[a-z]+-)?|(?:chat)?gpt-|gemini-|o)(\d\d?)(?:[-.](\d\d?))?(?!\d)", self.name)
        return (int(found[1]), int(found[2] or 0)) if found else (99, 0)


def find_model(name: str, extra: Mapping[str, Mapping[str, Any]] = {}, *, provider: str = "") -> Model:
    """Look up a model, and apply the config's `models` table, given as `extra`.

    An unknown model has no window and no prices. `provider` is used when the name does not show one.
    """
    model = _look_up(name, provider)
    for known in extra:
        if known == name or _strip_release(_normalize_name(known)) == _strip_release(model.name):
            model = _apply_config(model, extra[known])
    return model


@cache
def _load_table() -> dict[str, dict[str, str]]:
    with open(os.path.join(os.path.dirname(__file__), "data", "models.csv"), encoding="utf-8", newline="") as file:
        return {row["name"]: row for row in csv.DictReader(line for line in file if not line.startswith("#"))}


@cache
def _look_up(name: str, provider: str) -> Model:
    api_name = name if name in _load_table() else _normalize_name(name)
    model = _infer_from_name(api_name, provider)
    row = _load_table().get(_strip_release(api_name))
    if row:
        is_fine_tuned = name.startswith("ft:")  # it costs more than its base model
        model = model._replace(
            context_window=int(row["window"]),
            max_output_tokens=int(row["max_output"]) if row["max_output"] else None,
            prices=None if is_fine_tuned else _parse_prices(row),
            shares_window=row["shared"] == "yes",
        )
    else:
        cause = f"{name} is not in the model table" if name else "no model is named"
        model = model._replace(tokenizer_note=f"{cause}, so the {model.family} tokenizer is used")
    if name.lower().endswith(_LONG_WINDOW):
        return model._replace(context_window=1_000_000)
    return model


def _parse_prices(row: Mapping[str, str]) -> Prices:
    return Prices(
        float(row["input"]),
        float(row["cache_read"]) if row["cache_read"] else None,
        float(row["cache_write"]) if row["cache_write"] else None,
        int(row["min_cached"]),
        int(row["long_from"]) if row["long_from"] else None,
        float(row["long_factor"] or 1),
    )


def _infer_from_name(name: str, provider: str) -> Model:
    """Infer the provider and the tokenizer family from a model's name."""
    if name.startswith("claude"):
        model = Model(name, "anthropic", "claude-4.7")
        return model._replace(family="claude-3") if model.version < (4, 7) else model
    if name.startswith("gemini"):
        return Model(name, "google", "o200k", tokenizer_note="Gemini's tokenizer is not public, so o200k is used")
    if name.startswith(("gpt-", "chatgpt-", "codex-", "computer-use", "o1", "o3", "o4")):
        predates_gpt_4o = name == "gpt-4" or name.startswith(("gpt-3", "gpt-4-"))
        return Model(name, "openai", "cl100k" if predates_gpt_4o else "o200k")
    provider = _PROVIDERS.get(provider.lower(), "")
    return Model(name, provider, "claude-4.7" if provider == "anthropic" else "o200k")


def _normalize_name(name: str) -> str:
    """Remove what a router, Bedrock, Vertex or fine-tuning adds to a name, and resolve aliases.

    `us.anthropic.claude-sonnet-4-5-20250929-v1:0` becomes `claude-sonnet-4-5-20250929`.
    """
    name = name.strip().lower().removesuffix(_LONG_WINDOW).rpartition("/")[2]
    start = re.search(r"(?<![^.:])(claude|gemini|gpt-|o\d\b|(?:opus|sonnet|haiku|fable)$)", name)
    if start:
        name = name[start.start() :].partition(":")[0]
    if name.startswith(("opus-", "sonnet-", "haiku-", "fable-")):
        name = "claude-" + name
    if name.startswith("claude"):
        name = re.sub(r"-v\d(?=@|$)", "", name).removesuffix("@default").replace(".", "-")
        name = re.sub(r"^claude-([4-9](?:-\d)?)-([a-z]+)", r"claude-\2-\1", name)
    return _ALIASES.get(name, name).replace("@", "-").replace("gpt-35", "gpt-3.5")


def _strip_release(name: str) -> str:
    """Remove a release's date or channel: `claude-sonnet-4-5-20250929` becomes `claude-sonnet-4-5`."""
    if re.fullmatch(r"gpt-4-(\d{4}|turbo|vision)-preview", name):
        return "gpt-4-turbo"
    return name if name in _load_table() else re.sub(_RELEASE, "", name).removesuffix("-0")


def _apply_config(model: Model, entry: Mapping[str, Any]) -> Model:
    prices = model.prices
    if prices is None and "input-price" in entry:
        prices = Prices(entry["input-price"])
    if prices:
        prices = prices._replace(
            input=entry.get("input-price", prices.input),
            cache_read=entry.get("cache-read-price", prices.cache_read),
            cache_write=entry.get("cache-write-price", prices.cache_write),
        )
    return model._replace(
        family=entry.get("family", model.family),
        context_window=entry.get("context-window", model.context_window),
        max_output_tokens=entry.get("max-output-tokens", model.max_output_tokens),
        prices=prices,
        tokenizer_note="" if "family" in entry else model.tokenizer_note,
    )
