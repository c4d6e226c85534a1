"""A `_search` body: what it asks of the backend, and the answer in Elasticsearch's shape."""

from math import isfinite
from typing import Annotated, Any

from msgspec import Meta, Struct, field

from config import limits
from search.dsl.aggregations import Aggregation, parse_aggregations
from search.dsl.context import Catalogue, Context
from search.dsl.highlights import Highlighter, parse_highlight
from search.dsl.options import Count, Illegal, Json, Name, Options, Share, Text, Value
from search.dsl.queries import EVERYTHING, parse_filter, parse_query
from search.dsl.sorting import BY_SCORE, position_after, shown_values, sort_keys
from search.dsl.source import Source, parse_source, shows_description
from search.query.explanation import Explanation
from search.query.request import SCORE, Hit, SearchRequest, Similarity, SimilarityName

ONE_SHARD = {"total": 1, "successful": 1, "skipped": 0, "failed": 0}


class SimilarityOptions(Options):
    name: SimilarityName = "bm25"
    k1: Annotated[float, Meta(ge=0, le=1000)] = Similarity().k1
    b: Share = Similarity().b


class Extensions(Options):
    similarity: SimilarityOptions | None = None


class QueryBody(Options, kw_only=True):
    query: Any = field(default_factory=lambda: EVERYTHING)


class ScoredBody(QueryBody, kw_only=True):
    ext: Extensions | None = None

    @property
    def similarity(self) -> Similarity:
        chosen = self.ext.similarity if self.ext else None
        return Similarity(chosen.name, chosen.k1, chosen.b) if chosen else Similarity()


class PointInTime(Options):
    id: Text
    keep_alive: Name | None = None


class SearchBody(ScoredBody, kw_only=True):
    offset: Count = field(default=0, name="from")
    size: Count = 10
    sort: Any = ()
    search_after: list[Value | None] | None = None
    pit: PointInTime | None = None
    post_filter: Any = None
    track_total_hits: bool | Annotated[int, Meta(ge=-1)] = limits.RESULT_WINDOW
    track_scores: bool = False
    source: Any = field(default=True, name="_source")
    highlight: Json | None = None
    explain: bool = False
    aggs: Json = {}
    aggregations: Json = {}


class Search(Struct):
    body: SearchBody
    request: SearchRequest
    sorted: bool  # by a `sort` of the caller's
    source: Source | None
    highlighters: dict[str, Highlighter]
    aggregations: dict[str, Aggregation]

    @classmethod
    def parse(cls, context: Context, body: SearchBody) -> "Search":
        if body.offset + body.size > limits.RESULT_WINDOW:
            raise Illegal(
                f"Result window is too large, from + size must be less than or equal to: [{limits.RESULT_WINDOW}] but"
                f" was [{body.offset + body.size}]. To go deeper, use search_after with a point in time (_pit).",
                "from",
            )
        if body.offset and body.search_after is not None:
            raise Illegal("[from] must be 0 when [search_after] is used.", "from")
        keys = sort_keys(body.sort)
        query = parse_query(context, body.query)
        if body.explain and body.size * context.clauses > limits.DSL_EXPLAINED_CLAUSES:
            raise Illegal(
                f"[explain] covers at most {limits.DSL_EXPLAINED_CLAUSES} clauses over all hits. Lower [size].",
                "explain",
            )
        aggregations = parse_aggregations(context, body.aggs | body.aggregations)
        highlighters = {} if body.highlight is None else parse_highlight(body.highlight, query)
        source = parse_source(body.source)
        request = SearchRequest(
            query,
            body.size,
            body.offset,
            keys or BY_SCORE,
            None if body.search_after is None else position_after(body.search_after, keys, context.now),
            None if body.post_filter is None else parse_filter(context, body.post_filter),
            tuple(facet for aggregation in aggregations.values() for facet in aggregation.facets),
            body.similarity,
            body.explain,
            bool(highlighters) or shows_description(source),
        )
        return cls(body, request, bool(keys), source, highlighters, aggregations)

    def answer(self, catalogue: Catalogue, index: str) -> Json:
        result = catalogue.search(self.request)
        if not all(isfinite(hit.score) for hit in result.hits):
            raise Illegal("The scores overflow. Lower [weight], [factor] or [boost].", "query")
        scored = self.body.track_scores or any(key.field == SCORE for key in self.request.sort)
        shown = [self._hit(hit, index, scored) for hit in result.hits]
        for name, highlighter in self.highlighters.items():
            for hit, passages in zip(shown, highlighter.passages([hit.document for hit in result.hits]), strict=False):
                if passages:
                    hit.setdefault("highlight", {})[name] = passages
        hits = {**self._total(result.total), "max_score": self._max_score(catalogue, result.hits), "hits": shown}
        answer: Json = {"timed_out": False, "_shards": ONE_SHARD, "hits": hits}
        if self.aggregations:
            facets = iter(result.facets)
            answer["aggregations"] = {name: asked.answer(facets) for name, asked in self.aggregations.items()}
        return answer

    def _total(self, total: int) -> Json:
        tracked = self.body.track_total_hits
        if tracked is False or tracked == -1:
            return {}
        if tracked is True or total <= tracked:
            return {"total": {"value": total, "relation": "eq"}}
        return {"total": {"value": tracked, "relation": "gte"}}

    def _max_score(self, catalogue: Catalogue, hits: list[Hit]) -> float | None:
        request = self.request
        if not hits or (request.sort != BY_SCORE and not self.body.track_scores):
            return None
        if request.offset or request.after or request.sort != BY_SCORE:
            best = SearchRequest(request.query, 1, post_filter=request.post_filter, similarity=request.similarity)
            hits = catalogue.search(best).hits or hits
        return hits[0].score

    def _hit(self, hit: Hit, index: str, scored: bool) -> Json:
        document = hit.document
        shown: Json = {"_index": index, "_id": document.sku, "_score": hit.score if scored else None}
        if self.source:
            shown["_source"] = self.source(document)
        if self.sorted:
            shown["sort"] = shown_values(hit.sort, self.request.sort, with_id=self.body.pit is not None)
        if hit.explanation:
            shown["_explanation"] = explanation_json(hit.explanation)
        return shown


def explanation_json(explanation: Explanation) -> Json:
    details = list(map(explanation_json, explanation.details)) if explanation.details else []
    return {"value": explanation.value, "description": explanation.description, "details": details}
