"""Times each analytics report over a million searches and events, and what recording adds to a search.

    python -m benchmarks.analytics

Runs on a temporary SQLite file, or on the empty PostgreSQL database that DATABASE_URL names.
"""

import os
import time
from random import Random
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import django
from django.core.management import call_command

if TYPE_CHECKING:
    from tenants.models import Shop

BATCH = 6000
PRODUCTS = 100_000
REPORTS = ("traffic", "top_queries", "queries_without_results", "queries_without_clicks", "top_products")


def long_tail_query(random: Random) -> str:
    """About a third of searches are for something that nobody else asks for."""
    number = random.randrange(10**7) if random.random() < 0.35 else int(random.paretovariate(0.3)) % 50_000
    return f"áo thun nam {number}"


# These two import models inside, because that is possible only once Django is set up.
def fill(shop: "Shop", count: int) -> None:
    """Three searches to each click, spread over the days that are kept."""
    from config.limits import EVENT_RETENTION_DAYS
    from search.analytics.ids import query_id_at
    from search.analytics.recording import ShopperEvent, record_events
    from search.analytics.tallying import DAY_SECONDS, Searched, store_searches, tally_events

    random, now, searches = Random(1), time.time(), count * 3 // 4
    span = (EVENT_RETENTION_DAYS - 1) * DAY_SECONDS
    for first in range(0, searches, BATCH):
        ids = [query_id_at(now - span * (1 - number / searches)) for number in range(searches)[first : first + BATCH]]
        store_searches(
            [
                Searched(each, shop, long_tail_query(random), random.randrange(10), random.expovariate(1), "api")
                for each in ids
            ]
        )
        record_events(shop, [ShopperEvent("click", each, f"P{random.randrange(PRODUCTS)}", 1) for each in ids[::3]])
        tally_events()


def measure() -> None:
    from search.analytics.recording import flush, record_search
    from search.analytics.reports import Reports
    from tenants.shops import create_shop

    shop, random = create_shop("analytics-benchmark"), Random(2)
    fill(shop, 1_000_000)
    for report in REPORTS:
        started = time.perf_counter()
        getattr(Reports(shop), report)()
        print(f"{report}: {(time.perf_counter() - started) * 1000:.0f} ms")

    for per_second in (1000, 100):
        queries = [long_tail_query(random) for _ in range(BATCH)]
        started = time.process_time()
        for number, query in enumerate(queries, 1):
            record_search(shop, query, 1, 1.0, "api")
            if number % per_second == 0:
                flush()
        print(f"recording, at {per_second} a second: {(time.process_time() - started) / BATCH * 1e6:.0f} µs of CPU")


def main() -> None:
    with TemporaryDirectory() as folder:
        os.environ.update(SHELFRANK_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="config.settings")
        django.setup()
        call_command("migrate", verbosity=0)
        measure()


if __name__ == "__main__":
    main()
