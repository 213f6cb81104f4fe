"""What it costs to send the same tokens many times."""

from typing import NamedTuple

from promptlint.tokens.models import Model

PRICES_DATE = "2027-01-02"  # of data/models.csv


class Price(NamedTuple):
    """US dollars."""

    uncached: float
    cached: float  # the first request writes the cache and all others read it: the best case


def compute_price(model: Model, tokens: int, requests: int = 1000, uncacheable: int = 0) -> Price | None:
    """`uncacheable` of the tokens follow something that differs on every request."""
    prices = model.prices
    if prices is None:
        return None
    is_long = prices.long_from is not None and tokens > prices.long_from
    scale = (prices.long_factor if is_long else 1) / 1e6
    uncached = tokens * scale * prices.input * requests
    cacheable = tokens - uncacheable
    if prices.cache_read is None or cacheable < prices.min_cached or not requests:
        return Price(uncached, uncached)
    write = prices.input if prices.cache_write is None else prices.cache_write
    cached = cacheable * (write + prices.cache_read * (requests - 1)) + uncacheable * prices.input * requests
    return Price(uncached, cached * scale)
