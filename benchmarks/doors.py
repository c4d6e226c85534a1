"""The other ways in: the storefront, InstantSearch, the workbench, the admin and the terminal."""

import gzip
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import cycle
from statistics import mean, median
from urllib.parse import quote, urljoin

from benchmarks.bench import MEDIUM, Bench
from benchmarks.client import Call, send
from benchmarks.opensearch import FACETS, PAGE, classic_query, page
from benchmarks.report import Row, latency
from benchmarks.shelfrank import SLUG
from benchmarks.timing import time_in_turns

_STOREFRONT_FACETS = "brand,category,price,in_stock,attributes"
_PAGE_MILLISECONDS = 1000
_ASSET = re.compile(r'<(?:script[^>]* src|link rel="stylesheet" href)="([^"]+)"')
_IMPORT = re.compile(r'\bimport\b[^;"]*"([^"]+)"')


def storefront(bench: Bench) -> Iterator[Row]:
    ours, shopper = bench.ours, bench.shopper

    def results() -> list[Call]:
        q = shopper.words()
        return [ours.storefront(q=q), ours.search(q, facets=_STOREFRONT_FACETS)]

    yield latency("Results page", bench.time(results), "our API", 1 / 4 if bench.size == MEDIUM else None)
    yield latency("Front page", bench.time(lambda: [ours.storefront()]))
    yield latency("Suggestions", bench.time(lambda: [ours.storefront("suggestions", q=shopper.unfinished())]))
    yield latency("Product page", bench.time(lambda: [ours.storefront("product", sku=shopper.sku())]))
    weight = sum(len(gzip.compress(asset)) for asset in _assets(ours.storefront(q=shopper.words())))
    yield Row("Script and style of a first visit, compressed", "KB", [weight / 1000], limit=100)


def instantsearch(bench: Bench) -> Iterator[Row]:
    shopper, facets = bench.shopper, ["brand", "category.lvl0", "price"]

    def keystroke() -> list[Call]:
        q = shopper.unfinished()
        ours = bench.ours.instantsearch({"query": q, "facets": facets, "hitsPerPage": PAGE})
        return bench.beside(ours, page(classic_query(q, type="bool_prefix", operator="and"), FACETS))

    def refined() -> list[Call]:
        """A refined facet adds a request for its own counts. OpenSearch does it in one, with a post_filter."""
        q, brand = shopper.unfinished(), shopper.label("brand")
        hits = {"query": q, "facets": facets, "hitsPerPage": PAGE, "facetFilters": [[f"brand:{brand}"]]}
        counts = {"query": q, "facets": "brand", "hitsPerPage": 0, "analytics": False}
        chosen = {"term": {"brand.keyword": brand}}
        body = page(classic_query(q, type="bool_prefix", operator="and"), "brand", post_filter=chosen)
        body["aggs"]["refined"] = {"filter": chosen, "aggs": page({}, "category,price")["aggs"]}
        return bench.beside(bench.ours.instantsearch(hits, counts), body)

    yield bench.against_opensearch("A keystroke, with facets", keystroke)
    yield bench.against_opensearch("The same with a brand chosen", refined)

    # Both sides repeat the same searches, once warm. Whole passes alternate, since events are written once a second.
    searches = [{"query": shopper.words(), "facets": facets} for _ in range(100)]
    passes = {
        on: [[bench.ours.instantsearch(search | {"analytics": on})] for search in searches] for on in (True, False)
    }
    time_in_turns(passes[False], bench.seconds)
    means: dict[bool, list[float]] = {True: [], False: []}
    for on in (True, False, False, True):
        [timings] = time_in_turns(cycle(passes[on]), bench.seconds)
        means[on].append(mean(timings.milliseconds))
    yield Row("Recorded for analytics, mean", "ms", [mean(means[True])], "not recorded", [mean(means[False])], 1 / 1.1)


def admin(bench: Bench) -> Iterator[Row]:
    ours, shopper = bench.ours, bench.shopper
    workbench, products = f"relevance/{SLUG}/", "products/product/"
    pages: dict[str, Callable[[], Call]] = {
        "Debug view": lambda: ours.admin(workbench, q=shopper.words()),
        "Why not this product?": lambda: ours.admin(f"{workbench}why-not/", q=shopper.words(), sku=shopper.sku()),
        "What if?": lambda: ours.admin(f"{workbench}what-if/", q=shopper.words(), k1=1.5, name_weight=2),
        "Front page": lambda: ours.admin(""),
        "Product list": lambda: ours.admin(products, shop=SLUG),
        "Product list, searched": lambda: ours.admin(products, shop=SLUG, q=shopper.word()),
        "Import list": lambda: ours.admin("products/importjob/", shop=SLUG),
    }
    yield from (_admin_page(bench, work, make_call) for work, make_call in pages.items())
    yield latency("REST product list", bench.time(lambda: [ours.api("GET", "products")]))
    yield latency("REST product", bench.time(lambda: [ours.api("GET", f"products/{quote(shopper.sku())}")]))


def reports(bench: Bench) -> Iterator[Row]:
    """Their cost follows the events and not the catalogue, so the largest catalogues are spared."""
    if bench.size > MEDIUM:
        return
    events = 10 * bench.size
    if not (filled := bench.ours.folder / "events").exists():
        bench.ours.manage("shell", "-c", f"from benchmarks.analytics import fill; fill(Shop.objects.get(), {events})")
        filled.touch()
    for report in ("top", "no-results", "no-clicks", "products"):
        make_call = partial(bench.ours.admin, f"analytics/{SLUG}/", report=report, days=90)
        yield _admin_page(bench, f"Report `{report}` over {events:,} events", make_call)


def startup(bench: Bench) -> Iterator[Row]:
    """Run before anything has warmed the server."""
    ours = bench.ours
    yield Row("`serve` answers", "s", [ours.start_seconds], limit=5)
    firsts = [ours.search(bench.shopper.misspelt(), facets=FACETS), ours.storefront(q=bench.shopper.words())]
    slowest = max(send(call).seconds for call in firsts) * 1000
    yield Row("The slower of the first search and page", "ms", [slowest], limit=_PAGE_MILLISECONDS)
    searches = [ours.time("search", SLUG, bench.shopper.words()) for _ in range(3)]
    yield Row("`manage.py search`", "s", [median(searches)], limit=2)


def _admin_page(bench: Bench, work: str, make_call: Callable[[], Call]) -> Row:
    send(make_call())
    sides = time_in_turns(iter(lambda: [make_call()], None), bench.seconds / 2, turn=5)
    return replace(latency(work, sides), limit=_PAGE_MILLISECONDS)


def _assets(html: Call) -> list[bytes]:
    """The page's style sheets and scripts, with the modules that those import."""
    pending = [urljoin(html.url, link) for link in _ASSET.findall(send(html).body.decode())]
    assets = {}
    while pending:
        if (url := pending.pop()) not in assets:
            assets[url] = send(Call("GET", url)).body
            pending += (urljoin(url, link) for link in _IMPORT.findall(assets[url].decode()))
    return list(assets.values())
