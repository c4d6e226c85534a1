"""Reports equal a count made by hand from the same searches and events."""

from collections import Counter
from random import Random

import pytest

from search.analytics.recording import record_event
from search.analytics.reports import Figures, ProductFigures, Reports
from search.analytics.tallying import tally_events


def test_reports_agree_with_the_raw_traffic(shop, other_shop, searched):
    random, expected, by_day = Random(7), {}, Counter()
    for _ in range(200):
        where, query, days_ago = random.choice([shop, other_shop]), f"q{random.randrange(40)}", random.randrange(10)
        empty, clicked, converted = (random.random() < chance for chance in (0.3, 0.3, 0.1))
        query_id = searched(where, query, total=0 if empty else 4, days_ago=days_ago)
        for kind in ["click"] * clicked + ["conversion"] * converted:
            record_event(where, kind, query_id, "A")
        if where == shop and days_ago < 7:
            figures = expected.setdefault(query, Figures())
            figures.searches += 1
            figures.empty += empty
            figures.clicked += clicked
            figures.converted += converted
            by_day[days_ago] += 1
    tally_events()
    reports = Reports(shop, 7)

    assert reports.top_queries() == expected
    assert reports.queries_without_results() == {query: each for query, each in expected.items() if each.empty}
    assert reports.queries_without_clicks() == {
        query: each for query, each in expected.items() if not each.clicked and each.searches > each.empty
    }
    traffic = reports.traffic()
    assert [day.searches for day in traffic.by_day.values()] == [by_day[ago] for ago in range(6, -1, -1)]
    clicks = sum(each.clicked for each in expected.values())
    assert traffic.total.click_percent == pytest.approx(100 * clicks / by_day.total())


def test_each_list_starts_with_what_matters_most(shop, searched):
    for query, totals in {"mug": [0, 1, 1, 1], "sofa": [0, 0], "cup": [1, 1, 1]}.items():
        for total in totals:
            searched(shop, query, total)
    reports = Reports(shop, 2)
    assert list(reports.top_queries()) == ["mug", "cup", "sofa"]
    assert list(reports.queries_without_results()) == ["sofa", "mug"]
    assert list(reports.queries_without_clicks()) == ["mug", "cup"]


def test_latency_is_given_for_the_period_and_each_day(shop, searched):
    for took_ms in [1] * 9 + [40]:
        searched(shop, "mug", took_ms=took_ms, days_ago=1)
    traffic = Reports(shop, 2).traffic()
    assert (traffic.total.median_ms, traffic.total.p95_ms) == pytest.approx((1, 40), rel=0.05)
    assert [day.median_ms for day in traffic.by_day.values()] == [traffic.total.median_ms, None]


def test_products_are_ranked_by_clicks(shop, searched):
    for sku, position in [("B", 1), ("B", 4), ("A", None)]:
        query_id = searched(shop, "mug")
        record_event(shop, "click", query_id, sku, position)
    record_event(shop, "conversion", query_id, "A", 9)
    tally_events()
    assert Reports(shop, 2).top_products() == [ProductFigures("B", 2, 0, 2.5), ProductFigures("A", 1, 1, None)]
