"""The protocol's shapes, filters and refusals, and the admin page with the snippet."""

import json
import re
from urllib.parse import urlencode
from uuid import UUID

import pytest

from search.analytics.models import Event, Search
from search.analytics.recording import flush
from tenants.models import ApiKey
from tenants.scope import shop_scope
from tests.support.shopping import CATALOGUE, MUGS

QUERIES = "/1/indexes/*/queries"


@pytest.fixture
def post(client, other_shop, stock):
    stock(other_shop, CATALOGUE)
    _, secret = ApiKey.issue(other_shop, "search")
    return lambda path, body: client.post(path, json.dumps(body), "text/plain", headers={"x-algolia-api-key": secret})


@pytest.fixture
def ask(post):
    return lambda **request: post(QUERIES, {"requests": [{"indexName": "harbour", **request}]})


def result(response):
    assert response.status_code == 200, response.text
    return response.json()["results"][0]


def test_filters_in_each_notation(ask):
    cases = [
        ({"facetFilters": [["brand:Alder", "brand:Café Noir"], "category.lvl1:Home > Gifts"]}, 43),
        ({"facetFilters": ["brand:-Alder"], "query": "mug"}, MUGS - 43),
        ({"facetFilters": ["attributes.Size:M", "attributes.Colour:Blue"]}, 0),
        ({"facetFilters": ["attributes.Colour:Red", "attributes.Colour:Blue"]}, 1),
        ({"facetFilters": ["attributes.Size:L", "attributes.Colour:Red", "in_stock:true"]}, 0),
        ({"facetFilters": "in_stock:false", "query": "teapot"}, 1),
        ({"numericFilters": ["price>=1.5", "price<3.5"]}, 2),
        ({"numericFilters": [["price=1.5", "sold>1280"]]}, 3),
        ({"filters": "(brand:'Birch & Co' OR tags:summer) AND price:30 TO 34 AND NOT objectID:MUG-31"}, 1),
        ({"filters": "sold != 0 AND price <= 2"}, 1),
        ({"filters": "brand:Secret"}, 0),
    ]
    assert [result(ask(**request))["nbHits"] for request, _ in cases] == [total for _, total in cases]


def test_a_version_4_request_pages_sorts_and_counts(ask):
    params = {
        "query": "mu",
        "page": 1,
        "hitsPerPage": 2,
        "facets": '["brand","price"]',
        "facetFilters": '["brand:Alder"]',
    }
    found = result(ask(indexName="harbour_price_asc", params=urlencode(params)))
    assert [hit["objectID"] for hit in found["hits"]] == ["MUG-9", "MUG-12"]
    assert (found["nbHits"], found["nbPages"], found["page"]) == (43, 22, 1)
    assert found["facets"] == {"brand": {"Alder": 43}, "price": {}}
    assert found["facets_stats"] == {"price": {"min": 3.5, "max": 129.5}}
    assert result(ask(page=9999))["hits"] == []


def test_a_star_asks_for_every_facet(ask):
    facets = result(ask(query="shirt", facets="*"))["facets"]
    assert facets["category.lvl1"] == {"Clothes > Shirts": 1}
    assert facets["attributes.Size"] == {"L": 1, "M": 1}


def test_html_tags_get_escaped_text(ask):
    name = result(ask(query="teapot"))["hits"][0]["_highlightResult"]["name"]
    assert name["value"].startswith("<em>Teapot</em> &lt;b&gt;bold&lt;/b&gt; &amp; ")
    assert (name["matchLevel"], name["matchedWords"]) == ("full", ["teapot"])


def test_matched_words_are_the_typed_ones_however_they_were_read(ask):
    cases = [
        ("linen sh", "full", ["linen", "sh"]),
        ("linne shirt", "full", ["linne", "shirt"]),
        ("linen - shirt under $40", "full", ["linen", "shirt"]),
        ("alder shirt", "partial", ["shirt"]),
    ]
    for query, level, words in cases:
        name = result(ask(query=query))["hits"][0]["_highlightResult"]["name"]
        assert (name["matchLevel"], name["matchedWords"]) == (level, words), query


def test_a_star_asks_for_every_snippet(ask):
    snippets = result(ask(query="washed", attributesToSnippet=["*:3", "name:0"]))["hits"][0]["_snippetResult"]
    assert {name: snippet["value"] for name, snippet in snippets.items()} == {
        "name": "Linen shirt",
        "brand": "Alder",
        "description": "… from <em>washed</em> linen, …",
    }


def test_a_bad_request_is_told_what_to_change(ask, post):
    cases = [
        ({"hitsPerPage": 251}, "hitsPerPage"),
        ({"page": -1}, "page"),
        ({"query": ["a"]}, "query"),
        ({"query": "a" * 5000}, "500"),
        ({"facets": ["colour"]}, "attributes.NAME"),
        ({"facetFilters": ["brand"]}, "attribute:value"),
        ({"facetFilters": ["brand:a"] * 201}, "at most 200"),
        ({"numericFilters": ["price>nan"]}, "a number"),
        ({"filters": "brand > 3"}, "not a number"),
        ({"filters": "brand:a AND"}, "Write filters like"),
        ({"filters": "(" * 100_000}, "Write filters like"),
        ({"filters": "(brand:a AND sold>1) OR sold<1"}, "brackets"),
        ({"params": "facets=[oops"}, "JSON"),
        ({"type": "facet", "facet": "price"}, "range"),
    ]
    for request, advice in cases:
        error = ask(**request).json()
        assert (error["status"], advice in error["message"]) == (400, True), error
    assert post(QUERIES, []).status_code == post("/1/events", {"events": [{}]}).status_code == 400


def test_hidden_sales_cannot_be_found_by_filtering(ask, other_shop):
    other_shop.show_sold = False
    other_shop.save()
    assert result(ask(query="mug"))["hits"][0]["sold"] is None
    assert ask(numericFilters=["sold>100"]).status_code == 403


def test_a_key_reaches_its_own_shop_only(ask, post, client, shop):
    assert ask(indexName=shop.slug).status_code == 404
    assert post("/1/events", {"events": [{"eventType": "click", "index": shop.slug}]}).status_code == 404
    assert client.post(QUERIES, "{}", "text/plain").status_code == 403
    assert client.get(QUERIES).status_code == 405


def test_a_batch_counts_as_one_search_which_its_events_join(post, other_shop):
    flush()
    first = {"indexName": "harbour", "query": "mug", "clickAnalytics": True}
    extras = [{**first, "hitsPerPage": 0, "analytics": False}, {**first, "page": 1}]
    query_id = result(post(QUERIES, {"requests": [first, *extras]}))["queryID"]
    event = {"index": "harbour", "queryID": query_id, "objectIDs": ["MUG-1"]}
    post("/1/events", {"events": [{**event, "eventType": kind, "positions": [4]} for kind in ("click", "view")]})
    flush()
    with shop_scope(other_shop):
        assert list(Search.objects.values_list("pk", "query")) == [(UUID(query_id), "mug")]
        assert list(Event.objects.values_list("type", "sku", "position")) == [("click", "MUG-1", 4)]


def test_only_an_owner_makes_a_key_for_the_snippet(member, shop, other_shop):
    path, site = "/admin/install/may/", {"site": "https://May.example/"}
    editor, owner = member(shop, "editor"), member(shop)
    assert member(other_shop).get(path).status_code == 404
    assert "YOUR_SEARCH_KEY" in editor.get(path).text
    assert editor.post(path, site).status_code == 403
    assert "with no path" in owner.post(path, {"site": "https://may.example/shop"}).text
    secret = re.search(r"sr_search_\w+", owner.post(path, site).text)[0]
    shop.refresh_from_db()
    assert shop.origins == ["https://may.example"]
    with shop_scope(shop):
        assert ApiKey.objects.get().digest == ApiKey.digest_of(secret)
