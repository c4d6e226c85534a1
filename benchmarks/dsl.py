"""Each family of the Query DSL: the same body goes to /es/ and to OpenSearch."""

from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import partial

from benchmarks.bench import Bench
from benchmarks.catalogue import FIRST_DAY, Shopper
from benchmarks.client import Call, Json
from benchmarks.opensearch import FACETS, TEXT_FIELDS, classic_query, page
from benchmarks.report import Row


def _queries(shopper: Shopper) -> dict[str, Callable[[], Json]]:
    def match(field: str = "name", **options: object) -> Json:
        return {"match": {field: {"query": shopper.words(), **options}}}

    def multi_match(kind: str, fields: list[str] = TEXT_FIELDS) -> Json:
        return {"multi_match": {"query": shopper.words(), "type": kind, "fields": fields}}

    def brand() -> Json:
        return {"term": {"brand.keyword": shopper.label("brand")}}

    def prices() -> Json:
        return {"range": {"price": dict(zip(("gte", "lte"), shopper.prices(), strict=True))}}

    def day() -> str:
        return (FIRST_DAY + timedelta(days=shopper.random.randrange(365))).date().isoformat()

    def scored(*functions: Json) -> Json:
        return {"function_score": {"query": match(), "functions": functions, "score_mode": "sum"}}

    return {
        "match": match,
        "match, all words": lambda: match("description", operator="and"),
        "match, minimum_should_match": lambda: match("description", minimum_should_match="75%"),
        "match, fuzziness": lambda: {"match": {"name": {"query": shopper.misspelt(), "fuzziness": "AUTO"}}},
        "multi_match, best_fields": lambda: multi_match("best_fields"),
        "multi_match, most_fields": lambda: multi_match("most_fields"),
        "multi_match, cross_fields": lambda: multi_match("cross_fields", ["name^3", "brand^2", "description"]),
        "multi_match, phrase": lambda: multi_match("phrase"),
        "match_phrase": lambda: {"match_phrase": {"description": shopper.words()}},
        "match_phrase, slop": lambda: {"match_phrase": {"description": {"query": shopper.words(), "slop": 2}}},
        "term": brand,
        "terms": lambda: {"terms": {"category": [shopper.label("category") for _ in range(10)]}},
        "range": prices,
        "range, date math": lambda: {"range": {"createdAt": {"gte": f"{day()}||-7d/d"}}},
        "exists": lambda: {"exists": {"field": "price"}},
        "ids": lambda: {"ids": {"values": [shopper.sku() for _ in range(20)]}},
        "prefix": lambda: {"prefix": {"name": shopper.word()[:3]}},
        "match_all": lambda: {"match_all": {}},
        "bool": lambda: {"bool": {"must": match(), "should": match(), "filter": prices(), "must_not": brand()}},
        "dis_max": lambda: {"dis_max": {"queries": [match(), match("description")], "tie_breaker": 0.3}},
        "constant_score": lambda: {"constant_score": {"filter": match(), "boost": 2}},
        "function_score, field_value_factor": lambda: scored(
            {"field_value_factor": {"field": "sold", "modifier": "sqrt"}}
        ),
        "function_score, decay": lambda: scored({"gauss": {"createdAt": {"origin": day(), "scale": "30d"}}}),
        "function_score, filters": lambda: scored({"filter": brand(), "weight": 2}, {"filter": prices(), "weight": 3}),
    }


def bodies(shopper: Shopper) -> dict[str, Callable[[], Json]]:
    """A maker of new search bodies for each family."""
    queries = _queries(shopper)
    match = queries["match"]

    def page_of(query: Callable[[], Json]) -> Json:
        return page(query())

    def price_bands() -> Json:
        low, high = shopper.prices()
        return {"range": {"field": "price", "ranges": [{"to": low}, {"from": low, "to": high}, {"from": high}]}}

    return {
        "the classic query with facets": lambda: page(classic_query(shopper.words()), FACETS),
        **{family: partial(page_of, query) for family, query in queries.items()},
        "terms aggregations": lambda: page(match(), "brand,category", size=0),
        "stats aggregation": lambda: page(match(), "price", size=0),
        "range aggregation": lambda: page(match(), size=0, aggs={"bands": price_bands()}),
        "sort": lambda: page(match(), sort=[{"price": "desc"}]),
        "search_after": lambda: page(match(), sort=[{"price": "asc"}], search_after=[shopper.prices()[0]]),
        "from 5,000": lambda: page(queries["multi_match, best_fields"]()) | {"from": 5000},
        "highlight": lambda: page(match(), highlight={"fields": {"name": {}}}),
        "explain": lambda: page(match(), explain=True),
    }


def dsl(bench: Bench) -> Iterator[Row]:
    def search(make_body: Callable[[], Json]) -> list[Call]:
        body = make_body()
        return bench.beside(bench.ours.dsl(body), body)

    def rank_feature() -> list[Call]:
        """OpenSearch needs a field of a special type for it, where we read the column."""
        match = {"match": {"name": bench.shopper.words()}}
        features = ({"rank_feature": {"field": name, "saturation": {"pivot": 100}}} for name in ("sold", "popularity"))
        ours, theirs = (page({"bool": {"must": match, "should": feature}}) for feature in features)
        return bench.beside(bench.ours.dsl(ours), theirs)

    def count() -> list[Call]:
        body = {"query": {"match": {"description": bench.shopper.words()}}}
        return [bench.ours.dsl(body, "_count"), *([bench.opensearch.call(body, "_count")] if bench.opensearch else [])]

    for family, make_body in bodies(bench.shopper).items():
        yield bench.against_opensearch(family, partial(search, make_body))
    yield bench.against_opensearch("rank_feature", rank_feature)
    yield bench.against_opensearch("_count", count)
