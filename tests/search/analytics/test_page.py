"""The analytics page shows a member their own shop's traffic, and shoppers' words stay text."""

import pytest

from search.analytics.recording import record_event
from search.analytics.tallying import tally_events

URL = "/admin/analytics/may/"


def test_a_viewer_sees_each_query_linked_to_its_ranking(shop, other_shop, member, searched):
    searched(shop, "<b>áo & quần</b>")
    searched(other_shop, "harbour's secret")
    html = member(shop, "viewer").get(URL).text
    assert "/admin/relevance/may/?q=%3Cb%3E%C3%A1o%20%26%20qu%E1%BA%A7n%3C%2Fb%3E" in html
    assert "&lt;b&gt;áo &amp; quần" in html
    assert "secret" not in html
    assert "generated for the demo" not in html


def test_outsiders_are_kept_out(shop, other_shop, member, client):
    assert member(other_shop).get(URL).status_code == 404
    assert client.get(URL).url.startswith("/admin/login/")


@pytest.mark.parametrize(
    ("parameters", "rows"),
    [
        ({}, ["mug", "sofa"]),
        ({"days": 90}, ["lamp", "mug", "sofa"]),
        ({"report": "no-results"}, ["sofa"]),
        ({"report": "no-clicks"}, ["mug"]),
        ({"report": "nothing", "days": "-1e9"}, ["mug", "sofa"]),
    ],
)
def test_the_period_and_the_report_choose_the_rows(shop, member, searched, parameters, rows):
    searched(shop, "mug")
    searched(shop, "sofa", total=0)
    searched(shop, "lamp", days_ago=60)
    assert list(member(shop).get(URL, parameters).context["rows"]) == rows


def test_clicked_products_are_named_unless_they_are_gone(shop, member, searched, stock):
    stock(shop, [{"sku": "A", "name": "Ly sứ"}])
    for sku in ("A", "GONE-1"):
        record_event(shop, "click", searched(shop, "ly"), sku, 1)
    tally_events()
    html = member(shop).get(URL, {"report": "products"}).text
    assert "Ly sứ" in html
    assert "GONE-1" in html


def test_says_when_traffic_is_absent_or_generated(shop, member, searched):
    client = member(shop)
    assert "No searches in this period" in client.get(URL).text
    searched(shop, "mug", source="generated")
    assert "generated for the demo" in client.get(URL).text
