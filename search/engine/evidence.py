"""What an explanation shows, taken from the plans that rank."""

import numpy as np

from search.engine.binding import Binder, bound
from search.engine.kernels.base import bits_of, places
from search.engine.kernels.postings import AVERAGE_LENGTH, MATCHING, TOTAL
from search.engine.layout import Array, Bits
from search.engine.plans.base import Plan
from search.engine.plans.functions import function_values
from search.engine.plans.terms import Terms, Words
from search.engine.space import Candidates, Space
from search.query.explaining import LeafCounts
from search.query.request import Similarity
from search.query.tree import Function, Phrase, Query, Term, where


class SnapshotEvidence:
    def __init__(self, space: Space, documents: Array, similarity: Similarity) -> None:
        self._space, self._similarity = space, similarity
        self._products = Candidates(bits_of(documents, len(space.live)))
        self._order = np.searchsorted(self._products.documents, documents).tolist()

    def matches(self, query: Query) -> list[bool]:
        found = Candidates(bound(self._space, query).match(self._products.bits))
        return [value is not None for value in self._spread(found.bits, np.ones(found.count))]

    def scores(self, query: Query) -> list[float | None]:
        plan, _ = self._bind(query)
        found = Candidates(plan.match(self._products.bits))
        return self._spread(found.bits, plan.score(found)) if found.count else [None] * len(self._order)

    def counts(self, leaf: Term | Phrase) -> LeafCounts:
        plan, slots = self._bind(leaf)
        assert isinstance(plan, Terms | Words)
        counts = plan.counts(self._products)[self._order].tolist()
        return LeafCounts(slots[:, [MATCHING, TOTAL]].tolist(), slots.item(0, AVERAGE_LENGTH), counts)

    def function_scores(self, function: Function, within: Query) -> list[float | None]:
        applies = where(within, function.filter) if function.filter else within
        found = Candidates(bound(self._space, applies).match(self._products.bits))
        return self._spread(found.bits, function_values(function, self._space, found))

    def _bind(self, query: Query) -> tuple[Plan, Array]:
        binder = Binder(self._space, self._similarity)
        plan = binder.bind(query, 1.0)
        binder.terms.look_up()
        return plan, binder.terms.slots

    def _spread(self, found: Bits, values: Array) -> list[float | None]:
        at = places(found, self._products.bits, self._products.ranks)
        return list(map(dict(zip(at.tolist(), values.tolist(), strict=True)).get, self._order))
