"""Loading, memory, disk, and searching while products are written."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count, cycle
from statistics import median
from threading import Event
from urllib.parse import quote

import msgspec

from benchmarks.bench import LARGE, MEDIUM, Bench
from benchmarks.client import BenchmarkError, Call, Connection, Json, send
from benchmarks.processes import bytes_under, memory_of
from benchmarks.report import Row
from benchmarks.timing import time_in_turns
from config import limits
from search.backends.embedded import EmbeddedIndex

_MEMORY_MB = {MEDIUM: 700, LARGE: 4000}
_WRITES_A_SECOND = 200
_WRITERS = 8
_PROBE_PAUSE = 0.02
_UPDATES = 10_000
_MB = 10**6


def load(bench: Bench) -> Iterator[Row]:
    """One engine at a time, with the server stopped. Our times include starting the command."""
    imported, reindexed = bench.ours.load(bench.catalogue), bench.ours.reindex()
    bulk = [bench.opensearch.load()] if bench.opensearch else []
    judged, against = bench.size >= MEDIUM, "OpenSearch's bulk load"
    yield Row("`import_products`", "s", [imported], against, bulk, 1 if judged else None, grows=True)
    yield Row("`reindex`", "s", [reindexed], against, bulk, 2 if judged else None, grows=True)
    if bench.meilisearch:
        yield Row("`import_products`", "s", [imported], "Meilisearch", [bench.meilisearch.load()])


def resources(bench: Bench) -> Iterator[Row]:
    peer = bench.opensearch
    memory = [pss / _MB] if peer and (pss := peer.memory()) else []
    ours, limit = memory_of(bench.ours.pid) / _MB, _MEMORY_MB.get(bench.size)
    yield Row("Memory of all processes (PSS)", "MB", [ours], "OpenSearch", memory, limit=limit, grows=True)
    disk = [peer.size_in_bytes() / _MB] if peer else []
    present = sum(EmbeddedIndex(path).size_in_bytes() for path in (bench.ours.folder / "indexes").iterdir())
    yield Row("Index on disk, without old generations", "MB", [present / _MB], "OpenSearch", disk)


def writes(bench: Bench) -> Iterator[Row]:
    """Each write is a request of its own that changes one product's sales."""
    ours, seconds, stop = bench.ours, 5 * bench.seconds, Event()
    ours.updated.touch()
    probed, *skus = (product["sku"] for product in bench.catalogue.sample)
    bench.shopper.random.shuffle(skus)
    searches = iter(lambda: bench.classic(bench.shopper.words())[:1], None)
    [idle] = time_in_turns(searches, seconds / 2)
    resting = _index_megabytes(bench)
    with ThreadPoolExecutor(_WRITERS + 2) as pool:
        started = time.monotonic()
        writers = [pool.submit(_keep_writing, bench, skus[n::_WRITERS], stop) for n in range(_WRITERS)]
        probe, disk = pool.submit(_keep_probing, bench, probed, stop), pool.submit(_largest_index, bench, stop)
        try:
            [busy] = time_in_turns(searches, seconds)
        finally:
            stop.set()
        rate = sum(writer.result() for writer in writers) / (time.monotonic() - started)
    yield Row("Writes accepted", "a second", [rate], "sent", [_WRITES_A_SECOND], 1 / 1.05, more_is_better=True)
    yield Row(
        "Classic query meanwhile, p95 / median", "ms", [busy.p95, busy.median], "idle", [idle.p95, idle.median], 0.5
    )
    lags = probe.result()
    yield Row("Until searchable, longest / median", "s", [max(lags), median(lags)], limit=1, note=f"{len(lags)} writes")
    yield Row("Most that the index grew on disk", "MB", [disk.result() - resting], limit=limits.SNAPSHOT_BYTES / _MB)


def updated(bench: Bench) -> Iterator[Row]:
    """Both sides end with the same updates, and neither is told to merge."""
    bench.ours.updated.touch()
    added = _fresh_number()
    products = [product | {"sold": product["sold"] + added} for product in bench.catalogue.scattered(_UPDATES)]
    changes = [{"sku": product["sku"], "sold": product["sold"]} for product in products]
    yield _uploaded(bench, [change | {"sold": change["sold"] + 1} for change in changes])
    ours = send(bench.ours.api("POST", "products?wait=true", changes)).seconds
    theirs = [bench.opensearch.write(products)] if bench.opensearch else []
    yield Row(f"{len(products):,} scattered updates, until searchable", "s", [ours], "OpenSearch", theirs)
    yield bench.against_opensearch("Classic query with facets after them", lambda: bench.classic(bench.shopper.words()))


def _uploaded(bench: Bench, changes: list[Json]) -> Row:
    call = bench.ours.api("POST", "imports?wait=true", msgspec.json.Encoder().encode_lines(changes), status=202)
    answer = send(replace(call, headers={**call.headers, "Content-Type": "application/octet-stream"}))
    if answer.json()["status"] != "done":
        raise BenchmarkError(f"The import did not finish: {answer.body[:500]!r}")
    return Row(f"An upload of {len(changes):,} rows, until searchable", "s", [answer.seconds])


def _keep_writing(bench: Bench, skus: list[str], stop: Event) -> int:
    interval, written = _WRITERS / _WRITES_A_SECOND, 0
    due = time.monotonic() + bench.shopper.random.random() * interval
    with Connection(bench.ours.url) as connection:
        for sku, sold in zip(cycle(skus), count(_fresh_number())):
            if stop.wait(max(due - time.monotonic(), 0)):
                break
            connection.send(_sale(bench, sku, sold))
            due, written = due + interval, written + 1
    return written


def _keep_probing(bench: Bench, sku: str, stop: Event) -> list[float]:
    """The seconds from sending each of a series of writes until a search shows it."""
    lags: list[float] = []
    sales = count(_fresh_number())
    search = bench.ours.dsl({"query": {"ids": {"values": [sku]}}, "_source": ["sold"]})
    with Connection(bench.ours.url) as connection:
        while not (lags and stop.is_set()):
            sold, started = next(sales), time.monotonic()
            connection.send(_sale(bench, sku, sold))
            while connection.send(search).json()["hits"]["hits"][0]["_source"]["sold"] != sold:
                if time.monotonic() > started + limits.WAIT_SECONDS:
                    raise BenchmarkError(f"A write was not searchable after {limits.WAIT_SECONDS} s.")
                time.sleep(_PROBE_PAUSE)
            lags.append(time.monotonic() - started)
    return lags


def _largest_index(bench: Bench, stop: Event) -> float:
    largest = _index_megabytes(bench)
    while not stop.wait(1):
        largest = max(largest, _index_megabytes(bench))
    return max(largest, _index_megabytes(bench))


def _sale(bench: Bench, sku: str, sold: int) -> Call:
    return bench.ours.api("PATCH", f"products/{quote(sku)}", {"sold": sold})


def _fresh_number() -> int:
    """Differs from run to run, since a write that changes nothing is not indexed."""
    return 1 + int(time.time()) % 1000


def _index_megabytes(bench: Bench) -> float:
    return bytes_under(bench.ours.folder / "indexes") / _MB
