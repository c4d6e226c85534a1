"""Writes searches to the database, and adds them and their events to the daily tallies."""

import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

from django.db import connection, transaction
from django.db.models import Exists, Model, OuterRef, Subquery

from config.locks import named_lock
from search.analytics.ids import query_id_at, seconds_of
from search.analytics.latency import band_of
from search.analytics.models import COUNTS, Event, QueryTally, Search, TrafficTally
from search.analytics.privacy import storable_query
from tenants.models import Shop
from tenants.scope import across_shops

DAY_SECONDS = 86_400
_ROWS = 1000  # in one statement or one transaction, so that other writers never wait long
_ORPHAN_SECONDS = 600  # by then a search that has not been written never will be
_SEARCHES, _EMPTY, _CLICKED, _CONVERTED = range(4)


class Searched(NamedTuple):
    query_id: str
    shop: Shop
    query: str
    total: int
    took_ms: float
    source: str
    typist: str = ""


class _Tallies:
    """Increments to both tables of tallies, summed in memory first."""

    def __init__(self) -> None:
        self._queries: dict[tuple[Any, ...], list[int]] = defaultdict(lambda: [0] * len(COUNTS))
        self._traffic: dict[tuple[Any, ...], list[int]] = defaultdict(lambda: [0] * len(COUNTS))

    def add(self, count: int, shop_id: int, day: str, source: str, query: str, band: int) -> None:
        self._queries[shop_id, day, query][count] += 1
        self._traffic[shop_id, day, source, band][count] += 1

    def save(self) -> None:
        for model, increments in ((QueryTally, self._queries), (TrafficTally, self._traffic)):
            sums = ", ".join(f"{count} = {model._meta.db_table}.{count} + excluded.{count}" for count in COUNTS)
            # Processes that lock rows in one order cannot deadlock.
            rows = sorted((*key, *counts) for key, counts in increments.items())
            _insert(model, model.KEY + COUNTS, rows, f"ON CONFLICT ({', '.join(model.KEY)}) DO UPDATE SET {sums}")


def store_searches(searches: Sequence[Searched]) -> None:
    """All or nothing. The searches of a shop that has since been deleted are left out."""
    alive = set(Shop.objects.filter(pk__in={search.shop.pk for search in searches}).values_list("uid", flat=True))
    rows, tallies = [], _Tallies()
    for query_id, shop, typed, total, took_ms, source, _ in searches:
        if shop.uid in alive and (query := storable_query(typed)):
            row = (shop.pk, _iso_day(seconds_of(query_id) // DAY_SECONDS), source, query, band_of(took_ms))
            rows.append((query_id, *row))
            tallies.add(_SEARCHES, *row)
            if not total:
                tallies.add(_EMPTY, *row)
    with transaction.atomic():
        _insert(Search, ("id", "shop_id", "day", "source", "query", "latency_band"), rows)
        tallies.save()


def store_events(shop: Shop, events: Iterable[tuple[str, str, str, int | None]]) -> None:
    """Takes (type, query id, SKU, position). An event that is sent twice is kept once."""
    rows = sorted(((shop.pk, *event) for event in events), key=lambda row: row[:4])
    _insert(Event, ("shop_id", "type", "query_id", "sku", "position"), rows, "ON CONFLICT DO NOTHING")


def tally_events() -> None:
    """Credits each new event to its search. An event counts only in the shop where the search was made."""
    with named_lock("tally-events"), across_shops():
        its_search = Search.objects.filter(pk=OuterRef("query_id"), shop=OuterRef("shop"))
        untallied = Event.objects.filter(day=None)
        ready = untallied.filter(Exists(its_search)).values_list("pk", "query_id", "type")
        while batch := list(ready[:_ROWS]):
            tallies = _Tallies()
            with transaction.atomic():
                for kind, flag, count in (("click", "clicked", _CLICKED), ("conversion", "converted", _CONVERTED)):
                    query_ids = {query_id for _, query_id, its_kind in batch if its_kind == kind}
                    firsts = Search.objects.filter(pk__in=query_ids, **{flag: False})
                    for row in firsts.values_list("shop", "day", "source", "query", "latency_band"):
                        tallies.add(count, row[0], row[1].isoformat(), *row[2:])
                    firsts.update(**{flag: True})
                tallies.save()
                Event.objects.filter(pk__in=[pk for pk, _, _ in batch]).update(day=Subquery(its_search.values("day")))
        now = time.time()
        recent = (query_id_at(now - _ORPHAN_SECONDS), query_id_at(now + _ORPHAN_SECONDS))
        orphans = untallied.exclude(query_id__range=recent).exclude(Exists(its_search))
        if orphans.exists():
            orphans.delete()


@lru_cache
def _iso_day(days_since_1970: float) -> str:
    return (date(1970, 1, 1) + timedelta(days_since_1970)).isoformat()


def _insert(model: type[Model], columns: Sequence[str], rows: Sequence[tuple[Any, ...]], on_conflict: str = "") -> None:
    # The ORM cannot add to a row on conflict, and executemany would fight searches for the GIL at every row.
    marks = f"({', '.join(['%s'] * len(columns))})"
    with connection.cursor() as cursor:
        for start in range(0, len(rows), _ROWS):
            chunk = rows[start : start + _ROWS]
            values = ", ".join([marks] * len(chunk))
            sql = f"INSERT INTO {model._meta.db_table} ({', '.join(columns)}) VALUES {values} {on_conflict}"
            cursor.execute(sql, list(chain.from_iterable(chunk)))
