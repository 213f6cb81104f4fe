"""The figures of one request."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

from promptlint.cache import Cache
from promptlint.model import ContextComponent, components
from promptlint.stats.edits import COMPACT, Clearing, list_clearings
from promptlint.stats.itemize import itemize
from promptlint.stats.items import Item
from promptlint.stats.media import image_surcharge
from promptlint.stats.remote import fit_to_api
from promptlint.stats.request import PROVIDERS, Request
from promptlint.stats.usage import Usage
from promptlint.tokens import tokenizer_for
from promptlint.tokens.api import ApiTokenizer
from promptlint.tokens.models import Model, find_model
from promptlint.tokens.prices import Price, compute_price
from promptlint.tokens.tokenizers import Tokenizer

LARGEST = 8


class LargeItem(NamedTuple):
    label: str  # "result of read_file"
    where: str  # "messages[12]"
    component: str
    tokens: int


@dataclass(frozen=True)
class ContextStats:
    """What a request carries, and the room that it leaves. The components sum to the total."""

    components: tuple[ContextComponent, ...]
    total_tokens: int
    context_window: int | None
    remaining_tokens: int | None  # negative when the request does not fit
    observed_prompt_tokens: int | None
    observed_completion_tokens: int | None
    observed_cached_tokens: int | None
    provider: str
    model: str
    estimate_method: str
    largest: tuple[LargeItem, ...]
    clearings: tuple[Clearing, ...]
    price: Price | None  # of the input of 1,000 such requests
    notes: tuple[str, ...]

    def component(self, key: str) -> ContextComponent | None:
        return next((component for component in self.components if component.key == key), None)

    def as_dict(self) -> dict[str, Any]:
        """The same fields, ready for JSON."""
        return {field.name: _to_json_value(getattr(self, field.name)) for field in fields(self)}


class Measured(NamedTuple):
    """A request with its figures: what the rules for saved requests judge."""

    request: Request
    model: Model
    usage: Usage
    stats: ContextStats
    fixed_tokens: int  # of the prompts and tools, which no trimming of history can clear
    surcharge: int = 0  # tokens that are billed, but take no room

    @property
    def window_tokens(self) -> int:
        return self.uncleared_tokens - self.surcharge

    @property
    def uncleared_tokens(self) -> int:
        """What the model must read. Clearing comes before that, but to compact the history it has to read it all."""
        cleared = sum(found.tokens for found in self.stats.clearings if found.applies and found.edit != COMPACT)
        return self.stats.total_tokens - cleared

    @property
    def compacts(self) -> bool:
        return any(found.applies and found.edit == COMPACT for found in self.stats.clearings)


def find_request_model(request: Request, name: str = "", extra: Mapping[str, Mapping[str, Any]] = {}) -> Model:
    """Look up the named model or, without a name, the request's. An unknown one gets the provider of the format."""
    return find_model(name or request.model, extra, provider=PROVIDERS.get(request.api or "", ""))


def measure_request(
    request: Request,
    model: Model,
    tokenizer_name: str,
    usage: Usage,
    largest: int | None = LARGEST,
    cache: Cache | None = None,
) -> Measured:
    """Count a request and work out its figures. `largest` is how many items to list; None lists all."""
    tokenizer = tokenizer_for(tokenizer_name, model, cache)
    items, notes = _count_items(request, model, tokenizer)
    method = tokenizer.name
    if tokenizer.name in ("estimate", "exact"):  # these follow the model's family
        method += f" ({tokenizer.family})"
        if model.tokenizer_note:
            notes.insert(0, model.tokenizer_note)
    if model.max_output_tokens and (request.max_output_tokens or 0) > model.max_output_tokens:
        notes.append(f"the request asks for more output than {model.name}'s limit of {model.max_output_tokens:,}")
    tokens: Counter[str] = Counter()
    for item in items:
        tokens[item.component] += item.tokens
    total, window = tokens.total(), model.context_window
    surcharge = _count_surcharge(items, model, tokenizer)
    if surcharge:
        notes.append(f"{surcharge:,} of the tokens that {model.name} bills for images are taken to need no room")

    can_clear = model.provider == "anthropic" or request.edits
    listed = sorted(items, key=lambda item: -item.tokens)[:largest]
    stats = ContextStats(
        components=components(tokens),
        total_tokens=total,
        context_window=window,
        remaining_tokens=None if window is None else window - total + surcharge,
        observed_prompt_tokens=usage.prompt_tokens,
        observed_completion_tokens=usage.completion_tokens,
        observed_cached_tokens=usage.cached_tokens,
        provider=model.provider,
        model=model.name,
        estimate_method=method,
        largest=tuple(LargeItem(item.label, item.where, item.component, item.tokens) for item in listed),
        clearings=tuple(list_clearings(request.edits, items)) if can_clear else (),
        price=compute_price(model, total),
        notes=tuple(notes),
    )
    fixed_tokens = sum(item.tokens for item in items if not item.turn)
    return Measured(request, model, usage, stats, fixed_tokens, surcharge)


def _count_items(request: Request, model: Model, tokenizer: Tokenizer) -> tuple[list[Item], list[str]]:
    """Return the counted items and notes on them. The API gives only totals, so estimates are scaled to those."""
    if isinstance(tokenizer, ApiTokenizer):
        estimates, _ = itemize(request, model, tokenizer_for("estimate", model))
        return fit_to_api(request, estimates, tokenizer)
    return itemize(request, model, tokenizer)


def _count_surcharge(items: list[Item], model: Model, tokenizer: Tokenizer) -> int:
    if tokenizer.name == "chars4":
        return 0
    images = sum(item.tokens for item in items if item.kind == "media" and item.label.startswith("image"))
    return image_surcharge(images, model)


def _to_json_value(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        return value._asdict()
    return [_to_json_value(inner) for inner in value] if isinstance(value, tuple) else value
