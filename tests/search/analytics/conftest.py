import time

import pytest

from search.analytics.ids import query_id_at
from search.analytics.tallying import DAY_SECONDS, Searched, store_searches


@pytest.fixture
def searched():
    """Stores a search as if made some days ago, and returns its query id."""

    def store(shop, query, total=5, days_ago=0, took_ms=1.0, source="api"):
        query_id = query_id_at(time.time() - days_ago * DAY_SECONDS)
        store_searches([Searched(query_id, shop, query, total, took_ms, source)])
        return query_id

    return store
