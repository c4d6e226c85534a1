"""Shoppers' searches through the REST API."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import repeat

from benchmarks.bench import LARGE, MEDIUM, Bench
from benchmarks.client import Call, Connection, Json
from benchmarks.opensearch import FACETS, PAGE, classic_query, page
from benchmarks.report import Row, latency
from benchmarks.timing import throughput, time_in_turns

CLASSIC_TARGETS = {5000: 2, MEDIUM: 5, LARGE: 10}
_CLIENTS = 8
_DEEP_PAGE = 600
_LONG_TURN = 50  # the first request of a turn finds the processor's caches cold, and must not decide the p95
_SORTS = {
    "price_asc": {"price": "asc"},
    "price_desc": {"price": "desc"},
    "best_selling": {"sold": "desc"},
    "newest": {"createdAt": "desc"},
}


def classic(bench: Bench) -> Iterator[Row]:
    """On half of the given queries. `default` takes the other half, so that each is new to every engine."""
    time_in_turns((bench.classic(bench.shopper.words()) for _ in range(1000)), 8 * bench.seconds)
    sides = time_in_turns(map(bench.classic, bench.queries[::2]), turn=_LONG_TURN)
    row = latency("Classic query with facets", sides, "OpenSearch", CLASSIC_TARGETS.get(bench.size))
    yield replace(row, judged=2, grows=True)


def default(bench: Bench) -> Iterator[Row]:
    ours, peer, shopper = bench.ours, bench.meilisearch, bench.shopper

    def search(q: str) -> list[Call]:
        return [ours.search(q, facets=FACETS), *([peer.search(q)] if peer else [])]

    def suggest(q: str) -> list[Call]:
        return [ours.suggest(q), *([peer.suggest(q)] if peer else [])]

    bench.time(lambda: search(shopper.misspelt()))
    queries = [shopper.misspelt(q) if number % 5 == 0 else q for number, q in enumerate(bench.queries[1::2])]
    searched = time_in_turns(map(search, queries), turn=_LONG_TURN)
    target = 2.5 if bench.size == MEDIUM else None
    yield replace(latency("Default ranking with facets, a fifth misspelt", searched, "Meilisearch", target), grows=True)
    bench.time(lambda: suggest(shopper.unfinished()))
    suggested = time_in_turns((suggest(q[: 1 + len(q) * 2 // 3]) for q in queries), turn=_LONG_TURN)
    yield latency("Suggest, two thirds into those queries", suggested, "Meilisearch")
    yield latency("The same", [suggested[0], searched[0]], "our default ranking", 1)


def kinds(bench: Bench) -> Iterator[Row]:
    """Filters, facets and sorts run under `ranking=classic`, which OpenSearch can repeat clause for clause."""
    shopper = bench.shopper

    def ranked(q: str, prefix: bool = False, operator: str = "and", **matching: object) -> list[Call]:
        """The default ranking wants every word, so OpenSearch may skip the products that lack one, too."""
        ours = bench.ours.search(q, facets=FACETS, prefix=str(prefix).lower())
        return bench.beside(ours, page(classic_query(q, (), operator=operator, **matching), FACETS))

    def narrowed(q: str, facets: str, params: Json, *filters: Json, **options: object) -> list[Call]:
        ours = bench.ours.search(q, ranking="classic", facets=facets, **params)
        return bench.beside(ours, page(classic_query(q, filters), facets, **options))

    def by_brand_and_price() -> list[Call]:
        brand, (low, high) = shopper.label("brand"), shopper.prices()
        filters = {"term": {"brand.keyword": brand}}, {"range": {"price": {"gte": low, "lte": high}}}
        return narrowed(shopper.words(), "category", {"brand": brand, "price_min": low, "price_max": high}, *filters)

    def category_page() -> list[Call]:
        category = shopper.label("category")
        return narrowed("", "brand,price", {"category": category}, {"term": {"category": category}})

    def by_attribute() -> list[Call]:
        size = shopper.attribute("Size")
        return narrowed(shopper.words(), FACETS, {"attr.Size": size}, {"term": {"attributes.Size": size}})

    def sorted_by(sort: str) -> Row:
        return bench.against_opensearch(
            f"Sorted by {sort}", lambda: narrowed(shopper.words(), FACETS, {"sort": sort}, sort=[_SORTS[sort]])
        )

    rounds = {
        "Default ranking": lambda: ranked(shopper.words()),
        "Default ranking, misspelt (OpenSearch: fuzziness)": lambda: ranked(shopper.misspelt(), fuzziness="AUTO"),
        "Default ranking, as you type (OpenSearch: bool_prefix)": lambda: ranked(
            shopper.unfinished(), prefix=True, type="bool_prefix"
        ),
        "Default ranking, very common words": lambda: ranked(shopper.common_words()),
        "Default ranking, an exact SKU": lambda: ranked(shopper.sku()),
        "Default ranking, 30 words": lambda: ranked(shopper.many_words(30), operator="or"),
        "Default ranking, empty query": lambda: ranked(""),
        "Very common words": lambda: bench.classic(shopper.common_words()),
        "Empty query": lambda: bench.classic(""),
        "Category page": category_page,
        "Selective filter: brand and price": by_brand_and_price,
        "Attribute filter": by_attribute,
        "Attribute facets": lambda: narrowed(shopper.words(), "attr.Colour,attr.Size", {}),
        "Explain": lambda: narrowed(shopper.words(), FACETS, {"explain": "true", "key": "admin"}, explain=True),
    }
    yield from (bench.against_opensearch(work, make_round) for work, make_round in rounds.items())
    yield from map(sorted_by, _SORTS)
    yield latency("100 words, refused", bench.time(lambda: [bench.ours.search(shopper.many_words(100), status=400)]))


def paging(bench: Bench) -> Iterator[Row]:
    """Browses the whole catalogue by sales. A small one ends before page 600."""
    depth = min(_DEEP_PAGE, bench.size // PAGE // 2)
    first = deep = bench.ours.search("", ranking="classic")
    with Connection(first.url) as connection:
        for _ in range(depth - 1):
            deep = bench.ours.search("", ranking="classic", cursor=connection.send(deep).json()["next_cursor"])
    work = f"Page {depth} of a cursor"
    yield latency(work, bench.time(lambda: [deep, first]), "page 1", 1 / 1.5)
    if peer := bench.opensearch:
        with peer.point_in_time() as pit, Connection(peer.url) as connection:
            body = page(classic_query(""), pit={"id": pit}, sort=["_score", "_doc"])
            url = f"{peer.url}/_search"
            for skipped in repeat(depth - 1, PAGE):
                skip = Call("POST", url, body | {"size": skipped, "_source": False})
                body["search_after"] = connection.send(skip).json()["hits"]["hits"][-1]["sort"]
            yield bench.against_opensearch(work, lambda: [deep, Call("POST", url, body)])


def clients(bench: Bench) -> Iterator[Row]:
    seconds = 3 * bench.seconds
    rounds = [bench.classic(bench.shopper.words()) for _ in range(int(seconds * 4000))]
    ours, *theirs = (throughput(calls, _CLIENTS, seconds) for calls in zip(*rounds, strict=True))
    work, target = f"Classic query with facets, {_CLIENTS} clients", 4 if bench.size == MEDIUM else None
    yield Row(work, "a second", [ours], "OpenSearch", theirs, target, more_is_better=True)
