"""The events endpoint takes a search key, refuses a bad event by name, and then keeps none of the request."""

import json

import pytest

from config import limits
from search.analytics.models import Event
from search.analytics.reports import Figures, Reports
from search.analytics.tallying import tally_events
from tenants.scope import across_shops

URL = "/api/v1/shops/may/events"
CLICK = {"type": "click", "query_id": "0" * 32, "sku": "A", "position": 1}


def test_takes_one_event_or_a_list(shop, api, searched):
    client, click = api(shop, "search"), CLICK | {"query_id": searched(shop, "mug")}
    one = client.post(URL, click)
    several = client.post(URL, [click, {"type": "conversion", "query_id": click["query_id"], "sku": "A"}])
    assert (one.status_code, one.json(), several.json()) == (202, {"accepted": 1}, {"accepted": 2})
    tally_events()
    assert Reports(shop, 2).top_queries() == {"mug": Figures(searches=1, clicked=1, converted=1)}


def test_needs_the_shops_own_key(shop, other_shop, api, client):
    assert client.post(URL, CLICK, "application/json").status_code == 401
    assert api(other_shop).post(URL, CLICK).status_code == 403


@pytest.mark.parametrize(
    ("body", "status", "field"),
    [
        ({}, 400, "type"),
        (CLICK | {"type": "view"}, 400, "type"),
        (CLICK | {"type": ["click"]}, 400, "type"),
        (CLICK | {"query_id": "abc"}, 400, "query_id"),
        (CLICK | {"sku": ""}, 400, "sku"),
        (CLICK | {"sku": "A\x00"}, 400, "sku"),
        (CLICK | {"sku": "\ud800"}, 400, "body"),
        (CLICK | {"position": 0}, 400, "position"),
        (CLICK | {"position": 10**18}, 400, "position"),
        ([CLICK, CLICK | {"sku": None}], 400, "1.sku"),
        ([CLICK, None], 400, "1"),
        ("click", 400, "body"),
        (None, 400, "body"),
        ([CLICK] * (limits.EVENTS_PER_REQUEST + 1), 413, "body"),
    ],
)
def test_refuses_by_name_and_stores_nothing(shop, api, body, status, field):
    response = api(shop, "search").post(URL, json.dumps(body), content_type="application/json")
    assert (response.status_code, response.json()["error"]["field"]) == (status, field)
    with across_shops():
        assert not Event.objects.exists()
