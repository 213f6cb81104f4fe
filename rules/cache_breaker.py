from collections.abc import Iterator, Mapping
from typing import Any

from promptlint.model import Finding
from promptlint.scan import Scan
from promptlint.tokens.models import find_model

SEVERITY = "warning"
USUAL_MIN_CACHED = 1024


def check(scan: Scan, options: Mapping[str, Any]) -> Iterator[Finding]:
    for context in scan.contexts:
        changing = next((piece.changing for piece in context.always if piece.changing), None)
        if changing is None:
            continue
        prices = find_model(context.model, scan.scope.config.models).prices
        if prices and prices.cache_read is None:
            continue  # the model has no cache to lose
        lost = context.uncacheable_tokens
        if lost >= ((prices and prices.min_cached) or USUAL_MIN_CACHED):
            yield Finding(
                changing.path,
                changing.line,
                f"`{changing.call}` differs each time, so the {lost:,} fixed tokens after it are never read from "
                "the prompt cache",
                "put it after the fixed text and its cache breakpoint, or in the user's message",
                tokens=lost,
                contexts=(context.name,),
                subject=changing.call,
            )
