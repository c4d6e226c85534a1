"""N, n and avgdl over a view's live products. Lucene's own would count deleted ones until a merge."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from config import limits
from search.backends.opensearch.mapping import length_of, stored
from search.backends.opensearch.views import View
from search.dsl.render import Json
from search.query import tree
from search.query.tree import Query, Rarity

_REMEMBERED_TERMS = 10_000  # per view


@dataclass
class Statistics:
    products: dict[str, int] = field(default_factory=dict)  # N, by field
    average_length: dict[str, float] = field(default_factory=dict)
    matching: dict[tuple[str, str], int] = field(default_factory=dict)  # n, by field and term

    def rarities(self, leaf: tree.Term | tree.Phrase) -> list[Rarity]:
        if isinstance(leaf, tree.Term) and leaf.rarity:
            return [leaf.rarity]
        return [Rarity(self.matching[key], self.products[leaf.field]) for key in _counted_terms(leaf)]


def scoring_nodes(query: Query) -> Iterator[Query]:
    """The query and every node under it that adds to its score."""
    yield query
    children: Iterable[Query] = ()
    match query:
        case tree.Bool():
            children = query.must + query.should
        case tree.DisMax():
            children = query.queries
        case tree.FunctionScore():
            children = (query.query,)
    for child in children:
        yield from scoring_nodes(child)


def statistics_for(view: View, query: Query) -> Statistics:
    """Fetches, in one round trip, whatever the query needs and this process has not seen of the view."""
    remembered = _remembered(view)
    if len(remembered.matching) > _REMEMBERED_TERMS:
        _remembered.cache_clear()
    leaves = [node for node in scoring_nodes(query) if isinstance(node, tree.Term | tree.Phrase)]
    fields = list({leaf.field for leaf in leaves if leaf.field not in remembered.products})
    terms = list({key for leaf in leaves for key in _counted_terms(leaf) if key not in remembered.matching})
    sums = [{"size": 0, "aggs": {"lengths": {"stats": {"field": length_of(name)}}}} for name in fields]
    answers = view.search_each([*(counting({"term": {stored(name): term}}) for name, term in terms), *sums])
    remembered.matching.update(zip(terms, map(total_of, answers), strict=False))
    for name, answer in zip(fields, answers[len(terms) :], strict=True):
        lengths = answer["aggregations"]["lengths"]
        remembered.average_length[name] = lengths["avg"] or 1.0
        remembered.products[name] = lengths["count"]
    return remembered


def counting(query: Json) -> Json:
    return {"size": 0, "track_total_hits": True, "query": query}


def total_of(answer: Json) -> int:
    return int(answer["hits"]["total"]["value"])


@lru_cache(maxsize=limits.OPEN_SHOPS)
def _remembered(view: View) -> Statistics:
    return Statistics()


def _counted_terms(leaf: tree.Term | tree.Phrase) -> list[tuple[str, str]]:
    if isinstance(leaf, tree.Phrase):
        return [(leaf.field, term) for term in leaf.terms]
    return [] if leaf.rarity else [(leaf.field, leaf.term)]
