"""One generation of an index, open for searching."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec
import numpy as np

from search.engine import layout
from search.engine.binding import Binder, bound
from search.engine.evidence import SnapshotEvidence
from search.engine.facets import summarise
from search.engine.kernels.base import count_bits, members
from search.engine.kernels.stored import joined_cards
from search.engine.layout import Array, Bits
from search.engine.paging import take_page
from search.engine.plans.base import Plan
from search.engine.segment import Segment
from search.engine.space import Candidates, Space
from search.engine.spelling import near_terms
from search.query.document import Document
from search.query.explaining import explain_matches, explain_one
from search.query.explanation import Explanation
from search.query.request import Hit, SearchRequest, SearchResult, Similarity
from search.query.tree import Bool, Query, Term

_READ_TOGETHER = 256
_decode_cards = msgspec.msgpack.Decoder(list[Document]).decode


class LiveSegment(NamedTuple):
    segment: Segment
    live: Bits | None  # None: nothing in it was deleted
    field_totals: Array  # over the live products

    @property
    def bits(self) -> Bits:
        return self.segment.products.everything if self.live is None else self.live


class Snapshot:
    def __init__(self, token: str, segments: list[LiveSegment]) -> None:
        self.token, self.segments = token, segments
        space = self._space = Space(
            [each.segment.products for each in segments],
            [each.live for each in segments],
            layout.PRODUCT_FIELDS,
            layout.PRODUCT_COLUMNS,
        )
        for each in segments:
            space.field_totals += each.field_totals
        variants = [each.segment.variants for each in segments]
        space.variants = Space(variants, [None] * len(segments), layout.VARIANT_FIELDS, layout.VARIANT_COLUMNS)
        self._last_within: tuple[Query | None, Bits] = None, space.live

    def keep(self) -> str:
        return self.token

    def search(self, request: SearchRequest) -> SearchResult:
        space = self._space
        binder = Binder(space, request.similarity)
        query, within = request.query, space.live
        if type(query) is Bool and len(query.must) == 1 and query == Bool(query.must, filter=query.filter):
            within, query = self._within(Bool(filter=query.filter)), query.must[0]
        plan = binder.bind(query, 1.0)
        conditions = [request.post_filter, *(facet.filter for facet in request.facets)]
        filters = {condition: binder.bind(condition) for condition in set(conditions) if condition}
        binder.terms.look_up()
        matches = plan.match(within)
        narrowed = {None: matches} | {condition: each.match(matches) for condition, each in filters.items()}
        facets = [summarise(facet, space, narrowed[facet.filter]) for facet in request.facets]
        candidates = Candidates(narrowed[request.post_filter])
        wanted = request.size and candidates.count > request.offset
        return SearchResult(candidates.count, self._hits(request, plan, candidates) if wanted else [], facets)

    def _hits(self, request: SearchRequest, plan: Plan, candidates: Candidates) -> list[Hit]:
        page = take_page(request, self._space, plan, candidates)
        documents = self._read(page.documents, request.descriptions)
        sorts = zip(*page.sort_values, [document.id for document in documents], strict=True)
        hits = list(map(Hit, documents, page.scores, sorts))
        if request.explain and hits:
            evidence = SnapshotEvidence(self._space, page.documents, request.similarity)
            for hit, explanation in zip(
                hits, explain_matches(request.query, evidence, request.similarity), strict=True
            ):
                hit.explanation = explanation
        return hits

    def documents(self) -> Iterator[Document]:
        numbers = members(self._space.live)
        for some in np.split(numbers, range(_READ_TOGETHER, len(numbers), _READ_TOGETHER)):
            yield from self._read(some, descriptions=True)

    def _read(self, numbers: Array, descriptions: bool) -> list[Document]:
        documents = _decode_cards(joined_cards(self._space.table, numbers).data)
        for document, number in zip(documents, numbers.tolist(), strict=True) if descriptions else ():
            part, own = self._space.locate(number)
            document.description = self.segments[part].segment.description(own)
        return documents

    def count(self, queries: Sequence[Query], within: Query) -> list[int]:
        binder, bits = Binder(self._space), self._within(within)
        plans = list(map(binder.bind, queries))
        binder.terms.look_up()
        return [count_bits(plan.match(bits)) for plan in plans]

    def explain(self, query: Query, product_id: int, similarity: Similarity) -> tuple[bool, Explanation]:
        documents = members(self._space.with_ids([product_id]) & self._space.live)
        if not len(documents):
            return False, Explanation(0.0, "The product is not in the index", [])
        return explain_one(query, SnapshotEvidence(self._space, documents, similarity), similarity)

    def terms_starting(self, field: str, prefix: str, limit: int, within: Query) -> list[tuple[str, int]]:
        return self._space.vocabulary(field, prefix).commonest(self._within(within), limit)[0]

    def terms_near(self, field: str, term: str, edits: int, within: Query) -> list[tuple[str, int, int]]:
        near = sorted(near_terms(self._space, field, term, edits).items())
        counts = self.count([Term(field, other) for other, _ in near], within)
        return [(other, distance, count) for (other, distance), count in zip(near, counts, strict=True) if count]

    def _within(self, query: Query) -> Bits:
        """Nearly always the same filter: the shop's active products."""
        last, bits = self._last_within
        if query != last:
            bits = bound(self._space, query).match(self._space.live)
            self._last_within = query, bits
        return bits
