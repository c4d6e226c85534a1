"""Whether a difference between two rankings is more than luck in the choice of queries."""

from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist

import numpy as np
from msgspec import Struct


class Interval(Struct, frozen=True):
    mean: float
    low: float
    high: float


def mean_interval(differences: Sequence[float], confidence: float = 0.95) -> Interval:
    """Student's interval for the mean of per-query differences, each between -1 and 1."""
    count = len(differences)
    if count < 2:
        return Interval(sum(differences), -1.0, 1.0)
    mean = float(np.mean(differences))
    margin = _t_quantile((1 + confidence) / 2, count - 1) * float(np.std(differences, ddof=1)) / sqrt(count)
    return Interval(mean, max(-1.0, mean - margin), min(1.0, mean + margin))


def paired_gain(before: Sequence[float], after: Sequence[float], confidence: float = 0.95) -> Interval:
    return mean_interval([new - old for old, new in zip(before, after, strict=True)], confidence)


def _t_quantile(probability: float, freedom: int) -> float:
    """Fisher's expansion around the normal quantile: within 1% from 4 degrees of freedom."""
    z = NormalDist().inv_cdf(probability)
    return (
        z
        + (z**3 + z) / (4 * freedom)
        + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)
        + (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / (384 * freedom**3)
    )
