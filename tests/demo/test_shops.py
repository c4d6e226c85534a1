"""The demo is two full shops with something on every page, and installing it again changes nothing."""

from xml.etree import ElementTree

import pytest

from demo.blueprint import read_blueprint
from demo.catalogue import invent_catalogue
from demo.shops import SLUGS, install
from products.repository import ProductRepository
from search.analytics.reports import Reports
from search.relevance.judgements import judgements_of, stored_judgements, unknown_products
from search.relevance.synonyms import synonyms_of
from search.shopper.search import search
from search.shopper.types import SearchParams


def test_installs_once(db):
    shops = install()
    assert [shop.language for shop in shops] == ["vi", "en"]
    assert set.intersection(*(set(ProductRepository(shop).skus()) for shop in shops))
    for shop in shops:
        assert search(shop, SearchParams()).total == ProductRepository(shop).count() > 2000
        assert search(shop, SearchParams(q=read_blueprint(shop.slug).rules[0].query)).hits[0].pinned
        assert set(judgements_of(shop).values_list("generated", flat=True)) == {True}
        assert unknown_products(shop, stored_judgements(shop)) == 0
        reports = Reports(shop)
        assert reports.sources() == {"generated"}
        assert reports.queries_without_clicks()
        assert reports.top_products()
        assert {search(shop, SearchParams(q=query)).total for query in reports.queries_without_results()} == {0}

    synonyms_of(shops[0]).delete()
    traffic = Reports(shops[0]).top_queries()
    assert install() == shops
    assert not synonyms_of(shops[0]).exists()
    assert Reports(shops[0]).top_queries() == traffic


@pytest.mark.parametrize("slug", SLUGS)
def test_every_kind_has_a_picture_that_we_serve(slug, client):
    catalogue = invent_catalogue(read_blueprint(slug))
    by_drawing = {
        each["image_url"].rpartition("/")[0]: each["image_url"] for kind in catalogue.values() for each in kind
    }
    for url in by_drawing.values():
        response = client.get(url)
        assert response["Content-Type"] == "image/svg+xml"
        assert ElementTree.fromstring(response.content).get("color")[1:] in url


@pytest.mark.parametrize("path", ["sofa/33373f.svg", "mug_cat/33373f.svg", "mug/red.svg", 'mug/33373f"><.svg'])
def test_no_other_picture_exists(client, path):
    assert client.get(f"/demo/pictures/{path}").status_code == 404
