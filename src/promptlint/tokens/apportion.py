"""Splits a total into whole parts that sum to it exactly."""

from collections.abc import Sequence
from math import lcm


def apportion(total: int, weights: Sequence[float]) -> list[int]:
    """Shares of `total` in proportion to `weights`, which are not negative, by the largest remainder method.

    Ties go to the earlier part. Weights that are all zero count as equal.
    """
    # Whole numbers throughout, so that no rounding of floats can lose a token.
    ratios = [weight.as_integer_ratio() for weight in weights]
    scale = lcm(*(denominator for _, denominator in ratios))
    scaled = [numerator * scale // denominator for numerator, denominator in ratios]
    if not any(scaled):
        scaled = [1] * len(scaled)
    whole = sum(scaled)
    shares = [total * weight // whole for weight in scaled]
    by_remainder = sorted(range(len(scaled)), key=lambda at: -(total * scaled[at] % whole))
    for at in by_remainder[: total - sum(shares)]:
        shares[at] += 1
    return shares
