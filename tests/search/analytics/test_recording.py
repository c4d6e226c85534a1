"""Recording costs a search no SQL, counts a burst of keystrokes once, and outlasts a database that is away."""

import pytest
from django.db import OperationalError, connection

from search.analytics import recording
from search.analytics.recording import flush, record_search
from search.analytics.reports import Reports
from tenants.shops import delete_shop


def counted(shop):
    return {query: figures.searches for query, figures in Reports(shop, 2).top_queries().items()}


def test_a_search_is_written_later_and_once(shop, django_assert_num_queries):
    with django_assert_num_queries(0):
        query_ids = {record_search(shop, query, 3, 0.4, "api") for query in ("Mug", "mug ", "cup")}
    assert len(query_ids) == 3
    assert counted(shop) == {}
    flush()
    flush()
    assert counted(shop) == {"mug": 2, "cup": 1}


@pytest.mark.parametrize("query", ["", "  ", "\x00"])
def test_browsing_is_not_a_search(shop, query):
    record_search(shop, query, 3, 0.4, "api", "lan")
    flush()
    assert Reports(shop, 2).traffic().total.searches == 0


def test_only_the_last_keystroke_of_each_typist_counts(shop, other_shop):
    for typist, query in [("lan", "a"), ("minh", "a"), ("lan", "ao"), ("lan", "áo"), ("minh", "ấm"), ("lan", "quần")]:
        record_search(shop, query, 3, 0.4, "storefront", typist)
    record_search(other_shop, "quilt", 3, 0.4, "storefront", "lan")
    flush()
    assert counted(shop) == {"áo": 1, "ấm": 1, "quần": 1}
    assert counted(other_shop) == {"quilt": 1}


def test_a_burst_that_spans_two_writes_counts_once(shop, monkeypatch):
    monkeypatch.setattr(recording, "TYPING_SECONDS", 600)
    record_search(shop, "mu", 3, 0.4, "storefront", "lan")
    flush(hold_typing=True)
    record_search(shop, "mug", 3, 0.4, "storefront", "lan")
    flush()
    assert counted(shop) == {"mug": 1}


def test_a_search_after_a_pause_counts_again(shop, monkeypatch):
    monkeypatch.setattr(recording, "TYPING_SECONDS", 0)
    for query in ("mug", "mug red"):
        record_search(shop, query, 3, 0.4, "storefront", "lan")
    flush()
    assert counted(shop) == {"mug": 1, "mug red": 1}


def test_searches_wait_for_the_database_and_are_not_counted_twice(shop):
    def fail_at_the_last_table(execute, sql, *rest):
        if "traffictally" in sql:
            raise OperationalError("The database went away.")
        return execute(sql, *rest)

    record_search(shop, "mug", 3, 0.4, "api")
    with connection.execute_wrapper(fail_at_the_last_table), pytest.raises(OperationalError):
        flush()
    flush()
    assert counted(shop) == {"mug": 1}


def test_a_deleted_shop_does_not_spoil_the_batch(shop, other_shop):
    record_search(shop, "mug", 3, 0.4, "api")
    record_search(other_shop, "cup", 3, 0.4, "api")
    delete_shop(shop)
    flush()
    assert counted(other_shop) == {"cup": 1}
