"""Plans over terms, which are looked up together once the whole query is bound."""

from functools import cached_property
from math import inf

import numpy as np

from search.engine.kernels.base import bits_of
from search.engine.kernels.ceilings import raise_holders, raise_members
from search.engine.kernels.phrases import add_phrase, all_of, find_phrase
from search.engine.kernels.postings import BOOST, FIELD, IDF, add_terms, any_of, look_up, term_counts
from search.engine.layout import END_OF_TERM, Array, Bits
from search.engine.plans.base import Plan
from search.engine.space import Candidates, Space, as_array
from search.query import similarity as formulas
from search.query.request import Similarity


class TermTable:
    """A row, or slot, for each term of a query."""

    terms: Array
    slots: Array

    def __init__(self, space: Space, similarity: Similarity) -> None:
        self.space = space
        self.table = space.table
        self.similarity = np.array([formulas.MODELS[similarity.name], similarity.k1, similarity.b], np.float64)
        self.keys: list[bytes] = []
        self.rows: list[float] = []  # the slots, flat

    def look_up(self) -> None:
        space = self.space
        self.slots = np.array(self.rows, np.float64).reshape(-1, IDF + 1)
        keys = as_array(END_OF_TERM.join([*self.keys, b""]))
        self.terms = look_up(self.table, space.live, space.whole, space.field_totals, keys, self.slots, self.similarity)

    @cached_property
    def bounds(self) -> Array:
        """The most that each slot can score. Of the similarities, only BM25 keeps tf under 1."""
        weights = self.slots[:, BOOST] * self.slots[:, IDF] * (self.terms.max(axis=1) >= 0)
        return weights if self.similarity[0] == formulas.BM25 else np.full(len(weights), inf)

    def most(self, slots: slice) -> float:
        return sum(self.bounds[slots].tolist())


class Terms(Plan):
    """Any of a run of slots. Scores their sum, or with `best` the highest."""

    __slots__ = ("best", "source", "start", "stop")

    def __init__(self, source: TermTable, start: int, stop: int, best: bool = False) -> None:
        self.source, self.start, self.stop, self.best = source, start, stop, best

    def match(self, within: Bits) -> Bits:
        return any_of(self.source.table, self.source.terms[self.start : self.stop], within)

    def add(self, candidates: Candidates, scores: Array) -> None:
        source, own = self.source, slice(self.start, self.stop)
        bits, ranks = candidates.bits, candidates.ranks
        add_terms(source.table, source.terms[own], source.slots[own], source.similarity, self.best, bits, ranks, scores)

    def most(self) -> float:
        return self.source.most(slice(self.start, self.stop))

    def raise_ceilings(self, within: Bits, scale: float, ceilings: Array) -> None:
        source, own = self.source, slice(self.start, self.stop)
        raise_holders(source.table, source.terms[own], source.bounds[own], scale, ceilings)

    def counts(self, candidates: Candidates) -> Array:
        """The frequency and length behind the first term's score."""
        source, field = self.source, int(self.source.slots[self.start, FIELD])
        return term_counts(source.table, source.terms[self.start], field, candidates.bits, candidates.ranks)


class Words(Plan):
    """A run of slots as a phrase."""

    __slots__ = ("_field", "_found", "_own", "_searched", "_slop", "_source")

    def __init__(self, source: TermTable, start: int, stop: int, field: int, slop: int) -> None:
        self._source, self._own, self._field, self._slop = source, slice(start, stop), field, slop
        self._searched: Bits | None = None

    def _find(self, within: Bits) -> tuple[Array, Array]:
        """Reading the documents is slow, so scoring reuses what matching found. That may go beyond `within`."""
        if self._searched is None or (within & ~self._searched).any():
            source = self._source
            self._found = find_phrase(source.table, source.terms[self._own], self._field, self._slop, within)
            self._searched = within
        return self._found

    def match(self, within: Bits) -> Bits:
        return bits_of(self._find(within)[0], len(within)) & within

    def add(self, candidates: Candidates, scores: Array) -> None:
        source, bits = self._source, candidates.bits
        add_phrase(*self._find(bits), source.slots[self._own], source.similarity, bits, candidates.ranks, scores)

    def most(self) -> float:
        return self._source.most(self._own)

    def raise_ceilings(self, within: Bits, scale: float, ceilings: Array) -> None:
        raise_members(all_of(self._source.table, self._source.terms[self._own], within), scale * self.most(), ceilings)

    def counts(self, candidates: Candidates) -> Array:
        """For a plan that has not run yet."""
        documents, found = self._find(candidates.bits)
        counts = np.zeros((candidates.count, 2))
        counts[np.searchsorted(candidates.documents, documents)] = found
        return counts
