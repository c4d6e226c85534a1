"""A plan is a query bound to one snapshot. It first finds its matches, and then scores some of them."""

import numpy as np

from search.engine.kernels.base import places
from search.engine.layout import Array, Bits
from search.engine.space import Candidates


class Plan:
    """As it stands, matches everything and scores nothing."""

    __slots__ = ()

    def match(self, within: Bits) -> Bits:
        """The matches among `within`. Bitmaps are shared, so neither is ever changed in place."""
        return within

    def add(self, candidates: Candidates, scores: Array) -> None:
        """Adds each matching candidate's score."""

    def score(self, candidates: Candidates) -> Array:
        scores = np.zeros(candidates.count)
        self.add(candidates, scores)
        return scores

    def is_flat(self) -> bool:
        """Whether all matches score the same."""
        return False

    def most(self) -> float:
        """A score that no match passes; infinite if none is known."""
        return 0.0

    def raise_ceilings(self, within: Bits, scale: float, ceilings: Array) -> None:
        """Raises the ceiling of each match among `within` by at least `scale` times its score."""


class Nothing(Plan):
    __slots__ = ()

    def match(self, within: Bits) -> Bits:
        return np.zeros_like(within)


class Optional(Plan):
    """Wraps a plan that takes every candidate for a match, where some may not be."""

    __slots__ = ("_inner",)

    def __init__(self, inner: Plan) -> None:
        self._inner = inner

    def match(self, within: Bits) -> Bits:
        return self._inner.match(within)

    def add(self, candidates: Candidates, scores: Array) -> None:
        matching = Candidates(self._inner.match(candidates.bits))
        if matching.count:
            scores[places(matching.bits, candidates.bits, candidates.ranks)] += self._inner.score(matching)

    def most(self) -> float:
        return self._inner.most()

    def raise_ceilings(self, within: Bits, scale: float, ceilings: Array) -> None:
        self._inner.raise_ceilings(self._inner.match(within), scale, ceilings)
