"""What an explanation shows, taken from OpenSearch: each clause is run by itself on the products in question."""

from collections.abc import Iterator, Sequence
from typing import Literal, TypeAlias

from msgspec.structs import replace

from search.backends.opensearch.mapping import norm_of
from search.backends.opensearch.statistics import scoring_nodes
from search.backends.opensearch.translation import Scorer, condition, repeats
from search.backends.opensearch.views import View
from search.dsl.render import Json
from search.query.explaining import LeafCounts
from search.query.fields import TEXT_FIELDS
from search.query.tree import Bool, Constant, DisMax, Function, FunctionScore, Ids, Phrase, Query, Term, where

_Probe: TypeAlias = tuple[Literal["score", "frequency"], Query]


class OpenSearchEvidence:
    def __init__(self, view: View, scorer: Scorer, query: Query, product_ids: Sequence[int]) -> None:
        self._view = view
        self._scorer = scorer
        self._ids = product_ids
        self._hits: dict[_Probe, list[Json | None]] = {}
        self._run(list(set(_foreseen(query))))

    def matches(self, query: Query) -> list[bool]:
        return [score is not None for score in self.scores(Constant(query))]

    def scores(self, query: Query) -> list[float | None]:
        return [hit["_score"] if hit else None for hit in self._answer(("score", query))]

    def counts(self, leaf: Term | Phrase) -> LeafCounts:
        statistics, hits = self._scorer.statistics, self._answer(("frequency", leaf))
        rarities = [(rarity.matching, rarity.total) for rarity in statistics.rarities(leaf)]
        products = [_frequency_and_length(leaf, hit) if hit else (0.0, 0.0) for hit in hits]
        return LeafCounts(rarities, statistics.average_length[leaf.field], products)

    def function_scores(self, function: Function, within: Query) -> list[float | None]:
        return self.scores(_alone(function, within))

    def _answer(self, probe: _Probe) -> list[Json | None]:
        if probe not in self._hits:
            self._run([probe])
        return self._hits[probe]

    def _run(self, probes: Sequence[_Probe]) -> None:
        for probe, answer in zip(probes, self._view.search_each(list(map(self._body, probes))), strict=True):
            hits = {int(hit["_id"]): hit for hit in answer["hits"]["hits"]}
            self._hits[probe] = list(map(hits.get, self._ids))

    def _body(self, probe: _Probe) -> Json:
        kind, query = probe
        body: Json = {"size": len(self._ids), "_source": False}
        if kind == "frequency" and isinstance(query, Term | Phrase):
            clause, body["docvalue_fields"] = self._scorer.frequency(query), [norm_of(query.field)]
        else:
            clause = self._scorer.render(query)
        return body | {"query": {"bool": {"must": clause, "filter": condition(Ids(tuple(self._ids)))}}}


def _foreseen(query: Query) -> Iterator[_Probe]:
    """What explaining a match asks about, so that one round trip fetches it all."""
    for node in scoring_nodes(query):
        yield "score", node
        if isinstance(node, Term | Phrase):
            yield "frequency", node
        if isinstance(node, Bool | DisMax | FunctionScore):
            yield "score", replace(node, boost=1.0)
        if isinstance(node, FunctionScore):
            yield from (("score", _alone(function, node.query)) for function in node.functions)


def _alone(function: Function, within: Query) -> Query:
    applies = where(within, function.filter) if function.filter else within
    return FunctionScore(Constant(applies), (replace(function, filter=None),))


def _frequency_and_length(leaf: Term | Phrase, hit: Json) -> tuple[float, float]:
    if leaf.field not in TEXT_FIELDS:
        return 1.0, 1.0
    return hit["_score"] / repeats(leaf), hit["fields"][norm_of(leaf.field)][0]
