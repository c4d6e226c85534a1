"""Plans over terms, which are looked up together once the whole query is bound."""

import numpy as np

from search.engine.kernels.base import bits_of, places
from search.engine.kernels.phrases import add_phrase, find_phrase
from search.engine.kernels.postings import FIELD, IDF, add_terms, any_of, look_up, term_counts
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

    def counts(self, candidates: Candidates) -> Array:
        """The frequency and length behind the first term's score."""
        source, field = self.source, int(self.source.slots[self.start, FIELD])
        return term_counts(source.table, source.terms[self.start], field, candidates.bits, candidates.ranks)


class Words(Plan):
    """A run of slots as a phrase."""

    __slots__ = ("_field", "_own", "_slop", "_source")

    def __init__(self, source: TermTable, start: int, stop: int, field: int, slop: int) -> None:
        self._source, self._own, self._field, self._slop = source, slice(start, stop), field, slop

    def _find(self, within: Bits) -> tuple[Bits, Array]:
        source = self._source
        documents, counts = find_phrase(source.table, source.terms[self._own], self._field, self._slop, within)
        return bits_of(documents, len(within)), counts

    def match(self, within: Bits) -> Bits:
        return self._find(within)[0]

    def add(self, candidates: Candidates, scores: Array) -> None:
        source, own = self._source, self._own
        bits, ranks = candidates.bits, candidates.ranks
        add_phrase(
            source.table, source.terms[own], source.slots[own], source.similarity, self._slop, bits, ranks, scores
        )

    def counts(self, candidates: Candidates) -> Array:
        bits, found = self._find(candidates.bits)
        counts = np.zeros((candidates.count, 2))
        counts[places(bits, candidates.bits, candidates.ranks)] = found
        return counts
