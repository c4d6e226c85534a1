"""A tree that is rendered as DSL and parsed again has the same matches and scores."""

import pytest
from django.http import QueryDict
from msgspec import json

from search.dsl.context import Context
from search.dsl.options import read
from search.dsl.queries import parse_query
from search.dsl.render import to_body
from search.dsl.searches import Search, SearchBody
from search.query.request import SearchRequest, Similarity
from search.query.tree import (
    AnyOf,
    AnyVariant,
    Bool,
    DisMax,
    Function,
    FunctionScore,
    Ids,
    MatchAll,
    Phrase,
    Range,
    Term,
    either,
    where,
)
from search.relevance.live import live_config
from search.repository import SearchRepository
from search.shopper.params import parse_params
from search.shopper.planning import plan_search
from tests.search.dsl.generator import Generator

MUG = Term("name", "mug")
PLUS_TWO = FunctionScore(MUG, (Function(weight=2),), boost_mode="sum", boost=3)
NOT_FROM_THE_PARSER = [
    Bool(),
    Bool(should=(MUG,)),
    DisMax(()),
    either(PLUS_TWO, AnyOf("name", ("rug", "bed")), boost=0.5),
    either(MatchAll(), Ids((1, 2, 3)), Phrase("name.stem", ("ao", "thun"), 2.0)),
    FunctionScore(MUG, (Function(weight=4),), score_mode="avg"),
    AnyVariant(Range("variants.in_stock", 1, 1)),
]


def test_round_trip(shop, stock):
    generator = Generator(2)
    stock(shop, [generator.product(number) for number in range(60)])
    repository = SearchRepository(shop, include_inactive=True)

    def scores(request):
        return {hit.document.sku: hit.score for hit in repository.search(request).hits}

    generated = [parse_query(Context(repository), generator.query(2)) for _ in range(100)]
    for query in NOT_FROM_THE_PARSER + generated:
        request = SearchRequest(query, 60, similarity=Similarity(k1=0.6, b=0.5))
        body = read("_search", json.decode(json.encode(to_body(request))), SearchBody)
        assert scores(Search.parse(Context(repository), body).request) == pytest.approx(scores(request)), query


@pytest.mark.parametrize("words", ["áo thun đỏ", "ao thnu", "steel kettles for table", ""])
def test_a_shoppers_search_copied_as_dsl_scores_the_same(shop, stock, api, words):
    generator = Generator(2)
    stock(shop, [generator.product(number) for number in range(60)])
    repository = SearchRepository(shop, include_inactive=True)
    params = parse_params(QueryDict(f"q={words}&price_max=90&in_stock=true"))
    plan = plan_search(SearchRepository(shop), params, live_config(shop))
    request = SearchRequest(where(plan.query, *plan.filters.values()), 60, similarity=plan.similarity)
    expected = {hit.document.sku: hit.score for hit in repository.search(request).hits}
    hits = api(shop).post("/es/may/_search", to_body(request)).json()["hits"]["hits"]
    assert {hit["_id"]: hit["_score"] for hit in hits} == pytest.approx(expected)
    assert expected
