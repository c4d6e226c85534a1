"""Prometheus metrics: requests as they are answered, and the state of the shops when it is asked for."""

import os
from collections.abc import Iterator
from functools import cache

from prometheus_client import CollectorRegistry, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from products import outbox
from tenants.models import Shop

_requests = Histogram(
    "shelfrank_request_seconds",
    "Time to answer a request.",
    ["route", "status"],
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5),
    registry=None,
)
_series = cache(_requests.labels)


def observe_request(route: str, status: int, seconds: float) -> None:
    _series(route, status).observe(seconds)


class _Shops(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        yield GaugeMetricFamily("shelfrank_shops", "Shops in the installation.", Shop.objects.count())
        lags = [outbox.lag_seconds(shop) for shop in outbox.shops_with_pending()]
        yield GaugeMetricFamily("shelfrank_shops_indexing", "Shops with writes that are not yet searchable.", len(lags))
        yield GaugeMetricFamily("shelfrank_indexing_lag_seconds", "Age of the oldest such write.", max(lags, default=0))


def exposition() -> bytes:
    registry = CollectorRegistry()
    registry.register(_Shops())
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    else:
        registry.register(_requests)
    return generate_latest(registry)
