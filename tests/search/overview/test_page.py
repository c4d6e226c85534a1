"""The front page shows a member their own shops, how far indexing is behind, and one thing to do next."""

from datetime import timedelta

import pytest
from django.utils import timezone

from products.models import OutboxEntry
from products.repository import ProductRepository
from search.analytics.recording import flush, record_search
from search.indexing.drain import drain
from search.ranking.config import SynonymSet
from search.relevance.judgements import add_judgements
from search.relevance.synonyms import add_synonyms
from tenants.models import Membership
from tenants.scope import shop_scope
from tenants.shops import change_shop


def card(client):
    (only,) = client.get("/admin/").context["cards"]
    return only


def test_shows_only_the_members_shops(shop, other_shop, member):
    client = member(shop)
    html = client.get("/admin/").text
    assert shop.name in html
    assert other_shop.name not in html
    with shop_scope(shop):
        Membership.objects.all().delete()
    assert "Ask a shop" in client.get("/admin/").text


def test_an_operator_pages_through_every_shop(make_shop, admin_client):
    assert "Create a shop" in admin_client.get("/admin/").text
    for number in range(11):
        make_shop(f"shop-{number:02}")
    assert [each["shop"].slug for each in admin_client.get("/admin/?page=2").context["cards"]] == ["shop-10"]


def test_each_step_gives_way_to_the_next(shop, member, stock):
    client = member(shop)
    for action, deed in [
        ("Import a file", lambda: stock(shop, [{"sku": "A", "name": "Ly sứ"}])),
        ("Open the storefront", lambda: record_search(shop, "ly", 1, 0.4, "generated")),
        ("Open the storefront", lambda: record_search(shop, "ly", 1, 0.4, "storefront")),
        ("Get the snippet", lambda: record_search(shop, "ly", 1, 0.4, "api")),
        ("Add a synonym", lambda: add_synonyms(shop, [SynonymSet(("ly", "cốc"))])),
        ("Start grading", lambda: add_judgements(shop, {"ly": {"A": 3}})),
    ]:
        assert card(client)["next_step"].action == action
        deed()
        flush()
    assert card(client)["next_step"] is None


@pytest.mark.parametrize(("role", "storefront"), [("owner", True), ("editor", False), ("viewer", True)])
def test_every_step_offered_can_be_opened(shop, member, role, storefront):
    change_shop(shop, storefront_enabled=storefront)
    client = member(shop, role)
    assert {client.get(step.url, follow=True).status_code for step in card(client)["steps"]} == {200}


def test_shows_indexing_lag_until_it_is_gone(shop, member):
    client = member(shop)
    ProductRepository(shop).upsert([{"sku": "A", "name": "Ly sứ"}])
    with shop_scope(shop):
        OutboxEntry.objects.update(created_at=timezone.now() - timedelta(minutes=5))
    response = client.get("/admin/")
    assert response.context["cards"][0]["lag"] >= 300
    assert "check its worker" in response.text
    drain(shop)
    assert "Search is up to date" in client.get("/admin/").text
