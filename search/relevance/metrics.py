"""How good a ranked list is. `grades` are its hits' grades in order, with 0 for an unjudged hit.

`judged` holds every grade given for the query, whether or not the product was found.
"""

from collections.abc import Iterable, Sequence
from math import log2


def dcg(grades: Iterable[float]) -> float:
    return sum((2.0**grade - 1) / log2(rank + 1) for rank, grade in enumerate(grades, 1))


def ideal_dcg(judged: Iterable[float], k: int) -> float:
    return dcg(sorted(judged, reverse=True)[:k])


def ndcg(grades: Sequence[float], judged: Iterable[float], k: int) -> float:
    ideal = ideal_dcg(judged, k)
    return dcg(grades[:k]) / ideal if ideal else 0.0


def precision(grades: Sequence[float], threshold: float = 1) -> float:
    """The share of the hits that are relevant."""
    return _relevant(grades, threshold) / len(grades) if grades else 0.0


def recall(grades: Sequence[float], judged: Iterable[float], threshold: float = 1) -> float:
    """The share of the relevant products that were found."""
    relevant = _relevant(judged, threshold)
    return _relevant(grades, threshold) / relevant if relevant else 0.0


def reciprocal_rank(grades: Iterable[float], threshold: float = 1) -> float:
    return next((1 / rank for rank, grade in enumerate(grades, 1) if grade >= threshold), 0.0)


def _relevant(grades: Iterable[float], threshold: float) -> int:
    return sum(grade >= threshold for grade in grades)
