"""Each event is credited once, to its own search in its own shop, whatever the order of arrival."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from search.analytics.ids import new_query_id, query_id_at
from search.analytics.models import Event
from search.analytics.recording import flush, record_event, record_search
from search.analytics.reports import Figures, Reports
from search.analytics.tallying import Searched, store_searches, tally_events
from tenants.scope import across_shops


def figures(shop):
    tally_events()
    return Reports(shop, 7).top_queries()


def test_a_search_is_clicked_once_however_many_clicks_follow(shop, searched):
    query_id = searched(shop, "mug")
    for sku in ("A", "A", "B"):
        record_event(shop, "click", query_id, sku, 1)
        tally_events()
    record_event(shop, "conversion", query_id, "A")
    assert figures(shop) == {"mug": Figures(searches=1, clicked=1, converted=1)}


def test_a_click_may_arrive_before_its_search_is_written(shop):
    record_event(shop, "click", record_search(shop, "mug", 3, 0.4, "api"), "A", 1)
    assert figures(shop) == {}
    flush()
    assert figures(shop) == {"mug": Figures(searches=1, clicked=1)}


def test_a_purchase_counts_on_the_day_of_its_search(shop, searched):
    record_event(shop, "conversion", searched(shop, "mug", days_ago=3), "A")
    tally_events()
    assert [day.converted for day in Reports(shop, 4).traffic().by_day.values()] == [1, 0, 0, 0]


def test_another_shops_query_id_counts_in_neither(shop, other_shop, searched):
    record_event(other_shop, "click", searched(shop, "mug"), "A", 1)
    assert figures(shop) == {"mug": Figures(searches=1)}
    assert Reports(shop, 7).top_products() == Reports(other_shop, 7).top_products() == []


@pytest.mark.parametrize(
    ("query_id", "sku"),
    [(query_id_at(1000), "A"), ("f" * 32, "A"), ("mug", "A"), (None, ""), (None, "\x00"), (None, "A" * 256)],
    ids=["long ago", "far ahead", "not an id", "no SKU", "NUL", "long SKU"],
)
def test_an_event_that_belongs_to_nothing_is_not_kept(shop, searched, query_id, sku):
    record_event(shop, "click", query_id or searched(shop, "mug"), sku, 1)
    tally_events()
    with across_shops():
        assert not Event.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_writers_on_several_connections_lose_no_count(shop):
    def shop_for(queries):
        for _ in range(5):
            searches = [Searched(new_query_id(), shop, query, 1, 0.4, "api") for query in queries]
            store_searches(searches)
            record_event(shop, "click", searches[0].query_id, "A", 1)
            tally_events()
        connection.close()

    with ThreadPoolExecutor() as pool:
        list(pool.map(shop_for, [["mug", "cup"], ["cup", "mug"]] * 2))
    assert figures(shop) == dict.fromkeys(["mug", "cup"], Figures(searches=20, clicked=10))
