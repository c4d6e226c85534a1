"""Takes one size of catalogue through loading, warming and the chosen groups of measurements."""

import sys
import time
from collections.abc import Callable, Collection, Iterator
from itertools import chain, cycle, islice

from benchmarks import doors, dsl, operations, searches
from benchmarks.bench import Bench
from benchmarks.client import BenchmarkError
from benchmarks.meilisearch import Meilisearch
from benchmarks.opensearch import FACETS
from benchmarks.report import Row, table
from benchmarks.timing import throughput

# In the order in which they run: the first two need a server that is stopped or cold, and the last two write.
GROUPS: dict[str, Callable[[Bench], Iterator[Row]]] = {
    "load": operations.load,
    "startup": doors.startup,
    "classic": searches.classic,
    "default": searches.default,
    "clients": searches.clients,
    "kinds": searches.kinds,
    "paging": searches.paging,
    "dsl": dsl.dsl,
    "storefront": doors.storefront,
    "instantsearch": doors.instantsearch,
    "resources": operations.resources,
    "admin": doors.admin,
    "reports": doors.reports,
    "updated": operations.updated,
    "writes": operations.writes,
}
_COLD = ("load", "startup")
_WARMING_CLIENTS = 8  # enough connections to reach each of a server's processes

_started = time.monotonic()


def run(bench: Bench, groups: Collection[str], warm_up: int) -> list[Row]:
    """Prints each group's table as soon as it is known."""
    print(f"\n## {bench.size:,} products")
    rows = _measure(bench, "load") if "load" in groups else []
    _prepare(bench)
    with bench.ours.serving():
        if "startup" in groups:
            rows += _measure(bench, "startup")
        if warm := [group for group in GROUPS if group in groups and group not in _COLD]:
            _warm(bench, warm_up, bench.meilisearch if "default" in groups else None)
        for group in warm:
            rows += _measure(bench, group)
    return rows


def _measure(bench: Bench, group: str) -> list[Row]:
    _progress(bench, group)
    rows, failure = [], []
    try:
        for row in GROUPS[group](bench):
            rows.append(row)
    except (BenchmarkError, ConnectionError) as error:  # the other groups are still worth their time
        failure = [f"\n**Stopped here.** {error}"]
        bench.stopped.append(group)
    if rows or failure:
        print(f"\n### {group}\n", *table(rows), *failure, sep="\n", flush=True)
    return rows


def _prepare(bench: Bench) -> None:
    """Loads whatever an earlier run has not, and undoes what its writes did to the indexes."""
    _progress(bench, "preparing the indexes")
    if not bench.ours.is_loaded():
        bench.ours.load(bench.catalogue)
    elif bench.ours.updated.exists():
        bench.ours.reindex()
    for peer in (bench.opensearch, bench.meilisearch):
        if peer and not peer.is_loaded():
            peer.load()
    if bench.opensearch:
        bench.opensearch.settle()


def _warm(bench: Bench, requests: int, meilisearch: Meilisearch | None) -> None:
    """The JVM compiles as it goes, so a node gets `requests` classic searches in its life, and some of each kind."""
    _progress(bench, "warming")
    ours, shopper = bench.ours, bench.shopper
    if (peer := bench.opensearch) and peer.searches_served() < requests:
        families = cycle(dsl.bodies(shopper).values())
        calls = [peer.call(make_body()) for make_body in islice(families, requests // 2)]
        throughput([*calls, *(bench.classic(shopper.words())[1] for _ in range(requests))], _WARMING_CLIENTS)
    if meilisearch and requests:
        throughput([meilisearch.search(shopper.misspelt()) for _ in range(requests)], _WARMING_CLIENTS)
    pairs = ((bench.classic(shopper.words())[0], ours.search(shopper.misspelt(), facets=FACETS)) for _ in range(2000))
    throughput(list(chain.from_iterable(pairs)), _WARMING_CLIENTS, 2 * bench.seconds)


def _progress(bench: Bench, step: str) -> None:
    print(f"[{time.monotonic() - _started:4.0f} s] {bench.size:,}: {step}", file=sys.stderr)
