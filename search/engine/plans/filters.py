"""Plans that only match."""

import numpy as np

from search.engine.kernels.dictionary import spans_between
from search.engine.kernels.postings import any_in_span
from search.engine.kernels.variants import products_of
from search.engine.layout import END_OF_TERM, Bits, packed
from search.engine.plans.base import Plan
from search.engine.segment import Part
from search.engine.space import Space, as_array, joined, term_key
from search.query.tree import Exists, Ids, Prefix, Range

_SUCCESSOR = b"\0"  # the least byte string that a term can be extended by


class Scan(Plan):
    """A filter that reads a whole column or a stretch of the dictionary, which makes it worth caching.

    Single terms are not: a common one is stored as a bitmap already, and a rare one is a short list.
    """

    __slots__ = ("_query", "_space")

    def __init__(self, space: Space, query: Range | Prefix | Exists) -> None:
        self._space, self._query = space, query

    def match(self, within: Bits) -> Bits:
        return joined([part.filters.get(self._query, part, self._scan) for part in self._space.parts]) & within

    def _scan(self, part: Part) -> Bits:
        query, space = self._query, self._space
        if query.field in space.columns:
            if not isinstance(query, Range):
                return part.known[space.columns[query.field]]  # type: ignore[no-any-return]
            values, (low, high) = part.columns[space.columns[query.field]], _closed_bounds(query)
            return packed((values >= low) & (values <= high))
        field = space.fields[query.field]
        if isinstance(query, Exists):
            return packed(np.diff(part.value_offsets[field]) > 0)
        [[first, stop]] = spans_between(part.row[np.newaxis], field, *map(as_array, _key_bounds(query))).tolist()
        return any_in_span(part.row, first, stop)


def _closed_bounds(query: Range) -> tuple[float, float]:
    low = -np.inf if query.low is None else float(query.low)
    high = np.inf if query.high is None else float(query.high)
    return (
        low if query.include_low else np.nextafter(low, np.inf),
        high if query.include_high else np.nextafter(high, -np.inf),
    )


def _key_bounds(query: Range | Prefix) -> tuple[bytes, bytes]:
    if isinstance(query, Prefix):
        return term_key(query.prefix), term_key(query.prefix) + END_OF_TERM
    low = b"" if query.low is None else term_key(str(query.low)) + _SUCCESSOR * (not query.include_low)
    high = END_OF_TERM if query.high is None else term_key(str(query.high)) + _SUCCESSOR * query.include_high
    return low, high


class WithIds(Plan):
    __slots__ = ("_query", "_space")

    def __init__(self, space: Space, query: Ids) -> None:
        self._space, self._query = space, query

    def match(self, within: Bits) -> Bits:
        return self._space.with_ids(self._query.ids) & within


class WithVariant(Plan):
    __slots__ = ("_inner", "_products", "_variants")

    def __init__(self, products: Space, variants: Space, inner: Plan) -> None:
        self._products, self._variants, self._inner = products, variants, inner

    def match(self, within: Bits) -> Bits:
        return products_of(self._products.table, self._variants.table, self._inner.match(self._variants.live), within)
