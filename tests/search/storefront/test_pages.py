"""What the storefront's pages say, whom they say it to, and what they record."""

import html
import re
from uuid import UUID

import pytest

from search.analytics.models import Event, Search
from search.analytics.recording import flush
from tenants.scope import shop_scope
from tests.support.shopping import CATALOGUE

HOME = "/s/harbour/"


@pytest.fixture
def harbour(other_shop, stock):
    stock(other_shop, CATALOGUE)
    return other_shop


def change(shop, **fields):
    for name, value in fields.items():
        setattr(shop, name, value)
    shop.save()


def words(response):
    return " ".join(html.unescape(re.sub(r"</?mark>|(<[^>]*>)", lambda m: " " * bool(m[1]), response.text)).split())


def link(response, label):
    """The address of the first link whose text or attributes hold `label`."""
    anchor = next(a for a in re.findall(r"<a .*?</a>", response.text, re.DOTALL) if label in a)
    return html.unescape(re.search(r'href="([^"]*)"', anchor)[1])


def test_a_vietnamese_shop_has_its_own_words_and_formats(client, shop, stock):
    stock(shop, [{"sku": "A", "name": "Áo thun", "price": 199000, "list_price": 250000, "sold": 1290}])
    response = client.get("/s/may/?q=ao+thun&price_max=200.000", headers={"Accept-Language": "en"})
    assert "1 sản phẩm" in words(response)
    assert "Áo thun 199.000 ₫ 250.000 ₫ Đã bán 1,2k −20%" in words(response)
    assert "<mark>" in response.text
    change(shop, show_sold=False)
    assert "Đã bán" not in words(client.get("/s/may/?q=ao")) + words(client.get("/s/may/product?sku=A"))


def test_a_card_shows_the_matching_variant_and_opens_it(client, harbour):
    assert "Linen shirt from $30.00" in words(client.get(HOME + "?q=shirt"))
    results = client.get(HOME + "?q=shirt&attr.Colour=Blue")
    assert re.search("Linen shirt (L · Blue|Blue · L) \\$35.00", words(results))
    product = client.get(link(results, "product?sku="))
    assert "$35.00 In stock" in words(product)
    assert link(product, "Buy now") == "https://shop.example/linen-shirt"
    assert "$32.00 Out of stock" in words(client.get(link(product, "Red")))
    assert "Contact us" in words(client.get(HOME + "?q=teapot"))


def test_a_correction_can_be_refused_without_losing_the_price_phrase(client, harbour):
    corrected = client.get(HOME + "?q=stonewear+under+$5")
    assert "Showing results for “stoneware" in words(corrected)
    assert link(corrected, "verbatim") == HOME + "?q=stonewear&price_max=5&verbatim=true"
    assert "Did you mean stoneware" in words(client.get(link(corrected, "verbatim")))


def test_a_price_phrase_is_a_chip_that_can_be_removed(client, harbour):
    response = client.get(HOME + "?q=mug+under+$5")
    assert "4 products" in words(response)
    assert link(response, "Remove Up to $5.00") == HOME + "?q=mug"


def test_dropped_words_are_named(client, harbour):
    assert "These may lack: zzyzx" in words(client.get(HOME + "?q=linen+shirt+zzyzx"))


def test_no_results_offers_the_filters_worth_dropping(client, harbour):
    response = client.get(HOME + "?q=shirt&brand=Alder&price_max=5")
    assert re.findall("Without “(.*?)”: (\\d+)", words(response)) == [("Up to $5.00", "1")]
    assert link(response, "Without") == HOME + "?q=shirt&brand=Alder"
    assert "Best sellers" in words(response)


def test_the_tree_shows_children_or_else_siblings(client, harbour):
    assert "All categories Home Gifts 65 Kitchen 65" in words(client.get(HOME + "?category=Home"))
    assert "All categories Home Gifts 65 Kitchen 65" in words(client.get(HOME + "?category=Home+>+Gifts"))
    assert "Home Kitchen Mugs 65" in words(client.get(HOME + "?category=Home+>+Kitchen"))


def test_an_empty_shop_says_so_and_shows_nothing_of_another(client, shop, harbour):
    assert "Kệ hàng còn trống" in words(client.get("/s/may/?q=mug"))
    assert client.get("/s/may/product?sku=MUG-1").status_code == 404
    assert words(client.get("/s/may/suggestions?q=mug")) == ""
    cursor = link(client.get(HOME + "?q=mug"), "More products").partition("?")[2]
    assert client.get(f"/s/may/more?{cursor}").status_code == 400


def test_a_withdrawn_product_shows_nowhere(client, harbour):
    assert client.get(HOME + "product?sku=HIDDEN").status_code == 404
    for path in ("", "?q=mug", "suggestions?q=withd", "suggestions?q=secr"):
        assert not re.search("withdrawn|secret", words(client.get(HOME + path)), re.IGNORECASE)


@pytest.mark.parametrize("fields", [{"storefront_enabled": False}, {"suspended": True}])
def test_a_closed_storefront_is_not_found(client, other_shop, fields):
    change(other_shop, **fields)
    paths = ("", "more", "suggestions?q=a", "product?sku=A", "why?sku=A")
    assert {client.get(HOME + path).status_code for path in paths} == {404}


def test_only_members_see_scores_until_the_shop_makes_them_public(client, member, harbour, shop):
    def sees(visitor):
        listed = "why-score" in visitor.get(HOME + "?q=shirt&explain=true").text
        return listed, visitor.get(HOME + "why?q=shirt&sku=SHIRT/1").status_code

    assert sees(client) == sees(member(shop)) == (False, 403)
    assert sees(member(harbour, "viewer")) == (True, 200)
    change(harbour, explain_public=True)
    assert sees(client) == (True, 200)


@pytest.mark.parametrize("ranking", ["default", "classic"])
def test_the_explained_lines_add_up_to_the_apis_score(client, api, harbour, ranking):
    change(harbour, explain_public=True)
    query = f"q=stoneware+mug&ranking={ranking}"
    hit = api(harbour).get(f"/api/v1/shops/harbour/search?{query}").json()["hits"][0]
    lines = re.findall(r"<b>\+([\d.]+)</b>", client.get(f"{HOME}why?{query}&sku={hit['sku']}").text)
    assert len(lines) > 2
    assert sum(map(float, lines)) == pytest.approx(hit["score"], abs=0.005 * len(lines))


def test_bad_input_gets_the_shops_page_with_the_reason(client, harbour):
    for query, field in (("sort=up", "sort"), ("price_min=nan", "price_min"), ("cursor=x", "cursor")):
        response = client.get(f"{HOME}?{query}")
        assert (response.status_code, field in words(response)) == (400, True)
    for path in ("?q=%00%ff", "?attr.=%00&category=%00", "product?sku=%00", "product?sku=SHIRT/1&variant=-9e9"):
        assert client.get(HOME + path).status_code < 500
    assert client.get(HOME + "?q=mug&fbclid=1&price_min=&size=9999").status_code == 200


def test_a_warm_page_makes_no_query_sets_no_cookie_and_has_a_strict_policy(
    client, harbour, django_assert_num_queries, monkeypatch
):
    monkeypatch.setattr("config.memo.monotonic", lambda: 0.0)
    client.get(HOME + "?q=mug")
    with django_assert_num_queries(0):
        response = client.get(HOME + "?q=shirt")
    assert not response.cookies
    assert "script-src 'self';" in response["Content-Security-Policy"]
    assert "unsafe" not in response["Content-Security-Policy"]


def test_a_search_counts_once_with_its_click(client, harbour):
    flush()
    for typed in ("m", "mu", "mug"):
        response = client.get(f"{HOME}?q={typed}&prefix=true", headers={"X-Typist": "one"})
    query_id = re.search('data-query-id="(\\w+)"', response.text)[1]
    client.get(link(response, "More products"))
    assert query_id in client.get(HOME + "?q=mug&brand=Alder", headers={"X-Query-Id": query_id}).text
    client.post(HOME + "click", {"query_id": query_id, "sku": "MUG-3", "position": "2"})
    flush()
    with shop_scope(harbour):
        assert list(Search.objects.values_list("pk", "query")) == [(UUID(query_id), "mug")]
        assert list(Event.objects.values_list("query_id", "sku", "position")) == [(UUID(query_id), "MUG-3", 2)]
