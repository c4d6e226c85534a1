"""Plans made of other plans."""

import numpy as np

from search.engine.kernels.ceilings import raise_members
from search.engine.layout import Array, Bits
from search.engine.plans.base import Plan
from search.engine.space import Candidates


class AtLeast(Plan):
    """Matches where `minimum` of the clauses do."""

    __slots__ = ("_clauses", "_minimum")

    def __init__(self, clauses: list[Plan], minimum: int) -> None:
        self._clauses, self._minimum = clauses, minimum

    def match(self, within: Bits) -> Bits:
        if self._minimum == 1:
            found = np.zeros_like(within)
            for clause in self._clauses:
                found |= clause.match(within)
            return found
        # Row i holds the documents that have missed at most i of the clauses so far.
        missed = np.tile(within, (len(self._clauses) - self._minimum + 1, 1))
        for clause in self._clauses:
            one_fewer = missed[:-1]
            missed = missed & clause.match(missed[-1])
            missed[1:] |= one_fewer
        return missed[-1]  # type: ignore[no-any-return]


class Sum(Plan):
    """Matches all of `required` and none of `excluded`. Sums `scoring` in order, so that ties never shift."""

    __slots__ = ("_excluded", "_required", "_scoring")

    def __init__(self, required: list[Plan], excluded: list[Plan], scoring: list[Plan]) -> None:
        self._required, self._excluded, self._scoring = required, excluded, scoring

    def match(self, within: Bits) -> Bits:
        for clause in self._required:
            within = clause.match(within)
        for clause in self._excluded:
            within = within ^ clause.match(within)
        return within

    def add(self, candidates: Candidates, scores: Array) -> None:
        for clause in self._scoring:
            clause.add(candidates, scores)

    def is_flat(self) -> bool:
        return all(clause.is_flat() for clause in self._scoring)

    def most(self) -> float:
        return sum([clause.most() for clause in self._scoring])

    def raise_ceilings(self, within: Bits, scale: float, ceilings: Array) -> None:
        for clause in self._scoring:
            clause.raise_ceilings(within, scale, ceilings)


class Best(Plan):
    __slots__ = ("_clauses", "_tie_breaker", "_union")

    def __init__(self, union: Plan, clauses: list[Plan], tie_breaker: float) -> None:
        self._union, self._clauses, self._tie_breaker = union, clauses, tie_breaker

    def match(self, within: Bits) -> Bits:
        return self._union.match(within)

    def add(self, candidates: Candidates, scores: Array) -> None:
        best = self._clauses[0].score(candidates)
        for clause in self._clauses[1:]:
            other = clause.score(candidates)
            if self._tie_breaker:
                scores += self._tie_breaker * np.minimum(best, other)
            np.maximum(best, other, out=best)
        scores += best

    def most(self) -> float:
        return sum([clause.most() for clause in self._clauses])

    def raise_ceilings(self, within: Bits, scale: float, ceilings: Array) -> None:
        """The score is `tie_breaker` times the sum of the clauses, and the rest of the best one."""
        before = ceilings.copy()
        for clause in self._clauses:
            other = before.copy()
            clause.raise_ceilings(within, scale * (1 - self._tie_breaker), other)
            np.maximum(ceilings, other, out=ceilings)
        for clause in self._clauses if self._tie_breaker else ():
            clause.raise_ceilings(within, scale * self._tie_breaker, ceilings)


class Fixed(Plan):
    __slots__ = ("_filter", "_score")

    def __init__(self, matching: Plan, score: float) -> None:
        self._filter, self._score = matching, score

    def match(self, within: Bits) -> Bits:
        return self._filter.match(within)

    def add(self, candidates: Candidates, scores: Array) -> None:
        scores += self._score

    def is_flat(self) -> bool:
        return True

    def most(self) -> float:
        return self._score

    def raise_ceilings(self, within: Bits, scale: float, ceilings: Array) -> None:
        raise_members(within, scale * self._score, ceilings)
