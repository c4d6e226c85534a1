"""Sends the same searches to one shop on each backend, and counts those whose total, facets and top 10 agree."""

import sys
from argparse import ArgumentParser
from itertools import product
from math import isclose
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.catalogue import Catalogue, read_queries
from benchmarks.client import Answer, BenchmarkError, Connection, Json
from benchmarks.opensearch import FACETS
from benchmarks.report import Row, latency, table
from benchmarks.shelfrank import Shelfrank
from benchmarks.timing import Timings

_TOP = 10
_RANKINGS = ("default", "classic")
_DELETE_SHOP = "from tenants.shops import delete_shop; delete_shop(Shop.objects.get())"


def agree(expected: Json, found: Json) -> bool:
    """Each place must have the same score, and a product that has that score on the other side too."""
    scores = {hit["sku"]: hit["score"] for hit in expected["hits"]}
    last = min(scores.values(), default=0.0)  # a product that ties with the last may have been cut off
    return (expected["total"], expected["facets"]) == (found["total"], found["facets"]) and all(
        isclose(hit["score"], score, rel_tol=1e-5)
        for model, hit in zip(expected["hits"], found["hits"], strict=True)
        for score in (model["score"], scores.get(hit["sku"], last))
    )


def _answers(shop: Shelfrank, queries: list[str]) -> dict[str, list[Answer]]:
    answers: dict[str, list[Answer]] = {ranking: [] for ranking in _RANKINGS}
    with shop.serving(), Connection(shop.url) as connection:
        for ranking, q in product(_RANKINGS, queries):
            answers[ranking].append(connection.send(shop.search(q, ranking=ranking, size=_TOP, facets=FACETS)))
    return answers


def _compare(ranking: str, queries: list[str], embedded: list[Answer], remote: list[Answer]) -> Row:
    sides, agreeing = (Timings(), Timings()), 0
    for q, ours, theirs in zip(queries, embedded, remote, strict=True):
        sides[0].add(ours)
        sides[1].add(theirs)
        if agree(ours.json(), theirs.json()):
            agreeing += 1
        else:
            print(f"{ranking} differs on: {q}", file=sys.stderr)
    return latency(f"`{ranking}`: {agreeing} of {len(queries)} agree", sides, "the OpenSearch backend")


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.backends", description=__doc__)
    parser.add_argument("catalogue", type=Path, help="products as JSON Lines")
    parser.add_argument("queries", type=Path, help="shoppers' queries, one a line")
    parser.add_argument("opensearch", metavar="URL", help="a running node")
    parser.add_argument("--size", type=int, default=20_000, help="products (default: %(default)s)")
    parser.add_argument("--language", choices=["vi", "en"], default="vi", help="the shop's (default: %(default)s)")
    options = parser.parse_args()
    queries = read_queries(options.queries)[:500]
    with TemporaryDirectory() as folder:
        shop = Shelfrank(Path(folder) / "data", options.language)
        shop.load(Catalogue(options.catalogue, options.size))
        embedded = _answers(shop, queries)
        shop.environment["OPENSEARCH_URL"] = options.opensearch
        try:
            print(f"`reindex` into OpenSearch took {shop.reindex():.0f} s.\n")
            remote = _answers(shop, queries)
        finally:
            shop.manage("shell", "-c", _DELETE_SHOP)
    print(*table(_compare(ranking, queries, embedded[ranking], remote[ranking]) for ranking in _RANKINGS), sep="\n")


if __name__ == "__main__":
    try:
        main()
    except (BenchmarkError, OSError) as error:
        sys.exit(f"The comparison failed. {error}")
