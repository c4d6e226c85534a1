"""A month of invented shoppers. What each query finds comes from the shop's real search."""

import time
from collections.abc import Iterator
from datetime import UTC, datetime
from random import Random

from demo.blueprint import Blueprint
from search.analytics.ids import query_id_at
from search.analytics.models import Event, Source
from search.analytics.recording import ShopperEvent, record_events
from search.analytics.tallying import DAY_SECONDS, Searched, store_searches, tally_events
from search.shopper.search import search
from search.shopper.types import SearchParams
from tenants.models import Shop

_DAYS = 30
_SEARCHES_A_DAY = 220
_SATURDAY = 5


def invent_traffic(shop: Shop, blueprint: Blueprint, judged_queries: list[str]) -> None:
    random = Random(blueprint.name)
    rare = [*blueprint.other_queries, *blueprint.ignored_queries, *judged_queries]
    random.shuffle(rare)
    queries = list(dict.fromkeys([*(kind.noun for kind in list(blueprint.kinds.values())[::4]), *rare]))
    pages = {query: search(shop, SearchParams(q=query, size=10)) for query in queries}
    appeal = {query: 0 if query in blueprint.ignored_queries else random.uniform(0.25, 0.65) for query in queries}
    moments = list(_moments(random))
    asked = random.choices(queries, [1 / (rank + 4) for rank in range(len(queries))], k=len(moments))

    searches, events = [], []
    for moment, query in zip(moments, asked, strict=True):
        query_id, page = query_id_at(moment, shop.pk), pages[query]
        searches.append(Searched(query_id, shop, query, page.total, random.lognormvariate(0.5, 0.45), Source.GENERATED))
        if page.hits and not page.dropped_words and random.random() < appeal[query]:
            place = min(int(random.expovariate(0.4)), len(page.hits) - 1)
            sku = page.hits[place].document.sku
            events.append(ShopperEvent(Event.Type.CLICK, query_id, sku, place + 1))
            if random.random() < 0.15:
                events.append(ShopperEvent(Event.Type.CONVERSION, query_id, sku))
    store_searches(searches)
    record_events(shop, events)
    tally_events()


def _moments(random: Random) -> Iterator[float]:
    """A shop that grows a little, and is busier at weekends."""
    now = time.time()
    for days_ago in range(_DAYS):
        midnight = (now // DAY_SECONDS - days_ago) * DAY_SECONDS
        weekend = datetime.fromtimestamp(midnight, UTC).weekday() >= _SATURDAY
        count = _SEARCHES_A_DAY * (1.3 if weekend else 1) * (1 - days_ago / 120) * random.uniform(0.9, 1.1)
        yield from (moment for _ in range(int(count)) if (moment := midnight + random.random() * DAY_SECONDS) < now)
