"""What a shop's searches add up to over its last few days. Days are UTC's, and the last is today."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from typing import Any

from django.db.models import Avg, Count, F, Q, QuerySet, Sum

from config import limits
from search.analytics.latency import percentile_ms
from search.analytics.models import COUNTS, Event, QueryTally, TrafficTally
from tenants.models import Shop
from tenants.scope import shop_scope

ROWS = 50

# An annotation cannot share a column's name.
_SUMS = {f"all_{count}": Sum(count) for count in COUNTS}


@dataclass
class Figures:
    searches: int = 0
    empty: int = 0
    clicked: int = 0
    converted: int = 0

    @property
    def empty_percent(self) -> float | None:
        return self._percent(self.empty)

    @property
    def click_percent(self) -> float | None:
        return self._percent(self.clicked)

    @property
    def conversion_percent(self) -> float | None:
        return self._percent(self.converted)

    def _percent(self, part: int) -> float | None:
        return 100 * part / self.searches if self.searches else None


@dataclass
class TimedFigures(Figures):
    searches_by_band: Counter[int] = field(default_factory=Counter)

    def add(self, band: int, searches: int, empty: int, clicked: int, converted: int) -> None:
        self.searches_by_band[band] += searches
        self.searches += searches
        self.empty += empty
        self.clicked += clicked
        self.converted += converted

    @property
    def median_ms(self) -> float | None:
        return percentile_ms(self.searches_by_band, 0.5)

    @property
    def p95_ms(self) -> float | None:
        return percentile_ms(self.searches_by_band, 0.95)


@dataclass
class Traffic:
    total: TimedFigures
    by_day: dict[date, TimedFigures]  # every day of the period, in order
    searches_by_source: Counter[str]


@dataclass
class ProductFigures:
    sku: str
    clicks: int
    conversions: int
    mean_position: float | None


class Reports:
    def __init__(self, shop: Shop, days: int = limits.EVENT_RETENTION_DAYS) -> None:
        today = datetime.now(UTC).date()
        self._days = [today - timedelta(days_ago) for days_ago in reversed(range(days))]
        period = Q(day__gte=self._days[0], day__lte=today)
        with shop_scope(shop):
            self._traffic = TrafficTally.objects.filter(period)
            self._queries: QuerySet[Any, Any] = QueryTally.objects.filter(period).values("query").annotate(**_SUMS)
            self._events = Event.objects.filter(period)

    def traffic(self) -> Traffic:
        traffic = Traffic(TimedFigures(), {day: TimedFigures() for day in self._days}, Counter())
        for day, source, band, *counts in self._traffic.values_list("day", "source", "latency_band", *COUNTS):
            traffic.total.add(band, *counts)
            traffic.by_day[day].add(band, *counts)
            traffic.searches_by_source[source] += counts[0]
        return traffic

    def sources(self) -> set[str]:
        return set(self._traffic.values_list("source", flat=True).distinct())

    def top_queries(self) -> dict[str, Figures]:
        return _most(self._queries, "all_searches")

    def queries_without_results(self) -> dict[str, Figures]:
        return _most(self._queries.filter(all_empty__gt=0), "all_empty")

    def queries_without_clicks(self) -> dict[str, Figures]:
        """Those that found something, and that nobody ever clicked on."""
        return _most(self._queries.filter(all_clicked=0, all_searches__gt=F("all_empty")), "all_searches")

    def top_products(self) -> list[ProductFigures]:
        click = Q(type=Event.Type.CLICK)
        rows = self._events.values_list("sku").annotate(
            clicks=Count("type", filter=click),
            conversions=Count("type", filter=~click),
            mean_position=Avg("position", filter=click),
        )
        return [ProductFigures(*row) for row in rows.order_by("-clicks", "sku")[:ROWS]]


def _most(queries: QuerySet[Any, Any], count: str) -> dict[str, Figures]:
    rows = queries.order_by(f"-{count}", "query").values_list("query", *_SUMS)[:ROWS]
    return {query: Figures(*counts) for query, *counts in rows}
