"""Searches of one view of an OpenSearch index."""

from collections.abc import Callable, Iterator, Sequence

from rapidfuzz.distance import OSA

from search.backends.opensearch.evidence import OpenSearchEvidence
from search.backends.opensearch.facets import aggregation, facet_result, literal
from search.backends.opensearch.mapping import VARIANTS, document_of, stored
from search.backends.opensearch.statistics import counting, statistics_for, total_of
from search.backends.opensearch.translation import Scorer, condition
from search.backends.opensearch.views import View
from search.dsl.render import Json
from search.query.document import Document
from search.query.explaining import explain_matches, explain_one
from search.query.explanation import Explanation
from search.query.fields import KEYWORD_FIELDS
from search.query.request import SCORE, Hit, SearchRequest, SearchResult, Similarity, SortKey, SortValue
from search.query.tree import Bool, Exists, Ids, MatchAll, Prefix, Query

_PRODUCT = Exists("id")  # leaves the manifest out
_DOCUMENTS_PER_PAGE = 2000
_NEAR_CANDIDATES = 10_000


class OpenSearchReader:
    def __init__(self, open_view: Callable[[], View]) -> None:
        self._open_view = open_view
        self._opened: View | None = None

    @property
    def _view(self) -> View:
        """Opened on first use: a node allows few PITs, and a reader that only checks the index needs none."""
        self._opened = self._opened or self._open_view()
        return self._opened

    def keep(self) -> str:
        return self._view.token

    def search(self, request: SearchRequest) -> SearchResult:
        scorer = self._scorer(request.query, request.similarity)
        keys = (*request.sort, SortKey("id"))
        body: Json = {
            "query": {"bool": {"must": scorer.render(request.query), "filter": condition(_PRODUCT)}},
            "size": request.size,
            "sort": [_sort_clause(key) for key in keys],
            "track_scores": True,
            "track_total_hits": True,
            "aggs": {str(number): aggregation(facet) for number, facet in enumerate(request.facets)},
        }
        if request.post_filter is not None:
            body["post_filter"] = condition(request.post_filter)
        skipped = 0
        if request.after is None:
            body["from"] = request.offset
        else:  # OpenSearch takes no `from` beside it
            body["search_after"] = [_position(key, value) for key, value in zip(keys, request.after, strict=True)]
            skipped = request.offset
            body["size"] += skipped
        answer = self._view.search(body)
        hits = [_hit(keys, hit) for hit in answer["hits"]["hits"][skipped:]]
        if request.explain and hits:
            evidence = OpenSearchEvidence(self._view, scorer, request.query, [hit.document.id for hit in hits])
            explanations = explain_matches(request.query, evidence, request.similarity)
            for hit, explanation in zip(hits, explanations, strict=True):
                hit.explanation = explanation
        facets = [facet_result(facet, answer["aggregations"][str(n)]) for n, facet in enumerate(request.facets)]
        return SearchResult(total_of(answer), hits, facets)

    def count(self, queries: Sequence[Query], within: Query) -> list[int]:
        searches = [counting(condition(Bool(filter=(query, within, _PRODUCT)))) for query in queries]
        return list(map(total_of, self._view.search_each(searches)))

    def explain(self, query: Query, product_id: int, similarity: Similarity) -> tuple[bool, Explanation]:
        if self.count([Ids((product_id,))], MatchAll()) == [0]:
            return False, Explanation(0.0, "The product is not in the index", [])
        evidence = OpenSearchEvidence(self._view, self._scorer(query, similarity), query, [product_id])
        return explain_one(query, evidence, similarity)

    def terms_starting(self, field: str, prefix: str, limit: int, within: Query) -> list[tuple[str, int]]:
        holders = condition(Bool(filter=(Prefix(field, prefix), within)))
        return self._vocabulary(field, holders, f"{literal(prefix)}.*", limit) if limit else []

    def terms_near(self, field: str, term: str, edits: int, within: Query) -> list[tuple[str, int, int]]:
        fuzzy = {"fuzzy": {stored(field): {"value": term, "fuzziness": edits, "rewrite": "constant_score"}}}
        # Of those products' terms, only one of about this length, with at most `edits` new characters, can be near.
        known = f"[{literal(term)}]*" if term else ""
        pattern = f"({known}(.{known}){{0,{edits}}})&(.{{{max(len(term) - edits, 0)},{len(term) + edits}}})"
        holders = {"bool": {"filter": [fuzzy, condition(within)]}}
        candidates = self._vocabulary(field, holders, pattern, _NEAR_CANDIDATES)
        measured = ((candidate, OSA.distance(term, candidate), count) for candidate, count in candidates)
        return sorted(near for near in measured if near[1] <= edits)

    def documents(self) -> Iterator[Document]:
        after = None
        while hits := self.search(SearchRequest(MatchAll(), _DOCUMENTS_PER_PAGE, sort=(), after=after)).hits:
            yield from (hit.document for hit in hits)
            after = hits[-1].sort

    def _scorer(self, query: Query, similarity: Similarity) -> Scorer:
        return Scorer(statistics_for(self._view, query), similarity)

    def _vocabulary(self, field: str, holders: Json, pattern: str, limit: int) -> list[tuple[str, int]]:
        terms = {"terms": {"field": stored(field), "include": pattern, "size": limit}}
        answer = self._view.search({"size": 0, "query": holders, "aggs": {"terms": terms}})
        return [(bucket["key"], bucket["doc_count"]) for bucket in answer["aggregations"]["terms"]["buckets"]]


def _sort_clause(key: SortKey) -> Json:
    options: Json = {"order": "desc" if key.descending else "asc"}
    if key.field == SCORE:
        return {SCORE: options}
    if key.field.startswith(f"{VARIANTS}."):
        options |= {"mode": "min", "nested": {"path": VARIANTS, "filter": condition(key.variants)}}
    return {stored(key.field): options | {"missing": "_last"}}


def _position(key: SortKey, value: SortValue) -> SortValue:
    """A sort value as OpenSearch writes it: a missing number is the infinity that sorts last."""
    if value is not None or key.field in KEYWORD_FIELDS:
        return value
    return "-Infinity" if key.descending else "Infinity"


def _hit(keys: Sequence[SortKey], hit: Json) -> Hit:
    document = document_of(hit)
    pairs = zip(keys[:-1], hit["sort"], strict=False)
    values = [None if value == _position(key, None) else value for key, value in pairs]
    return Hit(document, hit["_score"], (*values, document.id))
