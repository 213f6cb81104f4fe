"""What it costs to send the same tokens many times."""

from typing import NamedTuple

from promptlint.tokens.models import Model

PRICES_DATE = "2027-01-02"  # of data/models.csv


class Price(NamedTuple):
    """US dollars."""

    uncached: float
    cached: float  # the first request writes the cache and all others read it: the best case


def compute_price(model: Model, tokens: int, requests: int = 1000) -> Price | None:
    prices = model.prices
    if prices is None:
        return None
    is_long = prices.long_from is not None and tokens > prices.long_from
    millions = tokens / 1e6 * (prices.long_factor if is_long else 1)
    uncached = millions * prices.input * requests
    if prices.cache_read is None or tokens < prices.min_cached or not requests:
        return Price(uncached, uncached)
    write = prices.input if prices.cache_write is None else prices.cache_write
    return Price(uncached, millions * (write + prices.cache_read * (requests - 1)))
