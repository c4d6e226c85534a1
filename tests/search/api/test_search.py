"""GET search and suggest, as a developer calls them."""

import unicodedata

import pytest

from config import limits
from tests.support.shopping import CATALOGUE, MUGS

SEARCH, SUGGEST = "/api/v1/shops/harbour/search", "/api/v1/shops/harbour/suggest"


@pytest.fixture
def keyed(api, other_shop):
    return api(other_shop, "search")


@pytest.fixture
def get(keyed, other_shop, stock):
    stock(other_shop, CATALOGUE)

    def answer(path=SEARCH, **params):
        response = keyed.get(path, params)
        assert response.status_code == 200, response.text
        return response.json()

    return answer


def skus(hits):
    return [hit["sku"] for hit in hits]


def test_an_answer_in_full(get):
    page = get(q="linen shirt under $40", facets="brand,category, in_stock,attr.Size", **{"attr.Colour": "Blue"})
    assert min(page.pop("took_ms"), page["hits"][0].pop("score")) > 0
    assert len(page.pop("query_id")) == 32
    assert page == {
        "total": 1,
        "next_cursor": None,
        "corrected_query": None,
        "dropped_words": [],
        "price_phrase": {"text": "under $40", "min": None, "max": 40},
        "hits": [
            {
                "sku": "SHIRT/1",
                "name": "Linen shirt",
                "brand": "Alder",
                "category": "Clothes > Shirts",
                "price": 35,
                "list_price": None,
                "sold": 0,
                "in_stock": True,
                "url": "https://shop.example/linen-shirt",
                "image_url": None,
                "highlight": {"name": "<mark>Linen</mark> <mark>shirt</mark>"},
                "variant": {"sku": None, "options": {"Size": "L", "Colour": "Blue"}, "price": 35, "in_stock": True},
            }
        ],
        "facets": {
            "brand": [{"value": "Alder", "count": 1}],
            "category": [{"value": "Clothes", "count": 1}, {"value": "Clothes > Shirts", "count": 1}],
            "in_stock": [{"value": True, "count": 1}],
            "attr.Size": [{"value": "L", "count": 1}],
        },
    }


def test_a_hit_follows_the_shops_settings_and_never_shows_a_stock_level(keyed, other_shop, stock):
    other_shop.show_sold, other_shop.product_url_template = False, "https://shop.example/p/{sku}"
    other_shop.save()
    product = {"sku": "A/1 b", "name": "Mug", "sold": 5, "stock": 7, "category": ["A", "B"], "metadata": {"id": 1}}
    stock(other_shop, [product])
    [hit] = keyed.get(SEARCH).json()["hits"]
    assert (hit["sold"], hit["url"]) == (None, "https://shop.example/p/A%2F1%20b")
    assert (hit["category"], hit["metadata"], hit["price"]) == (["A", "B"], {"id": 1}, None)
    assert "stock" not in hit


def test_the_cursor_walks_every_active_product(get):
    pages = [get()]
    while cursor := pages[-1]["next_cursor"]:
        pages.append(get(cursor=cursor, size=50))
    assert [len(page["hits"]) for page in pages] == [24, 50, 50, 8]
    assert len({page["query_id"] for page in pages}) == 1
    active = [product["sku"] for product in CATALOGUE if "status" not in product]
    assert sorted(sku for page in pages for sku in skus(page["hits"])) == sorted(active)


def test_a_facet_has_its_commonest_values_and_ignores_its_own_filter(get):
    page = get(q="mug", brand=["Alder", "Café Noir"], price_max=10, facets="brand,price", facet_size=2)
    assert page["total"] == 6
    assert page["facets"] == {
        "brand": [{"value": "Alder", "count": 3}, {"value": "Birch & Co", "count": 3}],
        "price": {"min": 2.5, "max": 129.5},
    }


def test_verbatim_turns_off_corrections_and_prefix_finishes_a_word(get):
    corrected = get(q="stonewrae")
    assert (corrected["total"], corrected["corrected_query"]) == (MUGS, "stoneware")
    assert get(q="stonewrae", verbatim="true")["total"] == 0
    assert [get(q="sto", prefix=prefix, verbatim="true")["total"] for prefix in ("false", "true")] == [0, MUGS]


def test_explain_is_for_the_admin_key_until_the_shop_makes_it_public(get, api, keyed, other_shop):
    refused = keyed.get(SEARCH, {"explain": "true"})
    assert (refused.status_code, refused.json()["error"]["field"]) == (403, "explain")
    hits = api(other_shop).get(SEARCH, {"q": "stoneware mug", "explain": "true"}).json()["hits"]
    assert [hit["explanation"]["value"] for hit in hits] == pytest.approx([hit["score"] for hit in hits])
    other_shop.explain_public = True
    other_shop.save()
    assert get(q="stoneware mug", explain="true")["hits"] == hits


def test_the_text_that_a_product_was_written_with_finds_it(keyed, other_shop, stock):
    brand, path, name, value = (unicodedata.normalize("NFD", text) for text in ("Mây  Tre", "Áo>Áo thun", "Màu", "Đỏ"))
    stock(other_shop, [{"sku": "A", "name": "Áo", "brand": brand, "category": path, "attributes": {name: [value]}}])
    query = {"brand": brand, "category": path, f"attr.{name}": value, "facets": f"attr.{name}"}
    page = keyed.get(SEARCH, query).json()
    assert (page["total"], page["facets"]) == (1, {"attr.Màu": [{"value": "Đỏ", "count": 1}]})


def test_odd_but_harmless_parameters_are_answered(get, keyed):
    totals = {
        "q=&brand=&price_min=&sort=&size=&cursor=": MUGS + 2,
        "utm_source=mail&_=1700000000&q=+mug+": MUGS,
        "price_min=.5&price_max=2.5000000000000004": 2,
        "in_stock=NO": 2,
        "q=%00": 0,
        "q=%ff%ed%a0%80": 0,
        "q=*:*&ranking=classic": 0,
        "brand=%00&attr.%1f=%1f&facets=attr.%00,price": 0,
        "category=Hom": 0,
    }
    assert {query: keyed.get(f"{SEARCH}?{query}").json().get("total") for query in totals} == totals


def test_a_bad_parameter_is_named_with_its_fix(keyed):
    cases = [
        *((f"size={size}", "size", "from 1 to 250") for size in ("0", "251", "-1", "2.5", "ten", "²", "9" * 5000)),
        *((f"price_max={price}", "price_max", "19.99") for price in ("-1", "nan", "inf", "1,5", "$5", ".", "9" * 400)),
        *((f"{name}=maybe", name, "true or false") for name in ("in_stock", "prefix", "verbatim", "explain")),
        ("price_min=9&price_max=1", "price_min", "Swap"),
        ("sort=price", "sort", "price_asc"),
        ("ranking=best", "ranking", "classic"),
        ("facet_size=1001", "facet_size", "1 to 1000"),
        ("facets=brand,colour", "facets", "attr.NAME"),
        ("facets=attr.", "facets", "attr.NAME"),
        ("facets=" + ",".join(f"attr.{n}" for n in range(limits.FACETS + 1)), "facets", "fewer"),
        ("brand=a&" * limits.FILTER_VALUES + "attr.Size=M", "attr.Size", "fewer"),
        ("q=" + "a" * (limits.QUERY_CHARACTERS + 1), "q", "Shorten"),
        ("ranking=classic&q=" + "a+" * (limits.QUERY_WORDS + 1), "q", "Shorten"),
        ("cursor=null", "cursor", "next_cursor"),
        ("page=2", "page", "Use cursor"),
        ("limit=5", "limit", "Use size"),
        ("query=mug", "query", "Use q"),
        ("brands=Elm", "brands", "Use brand"),
        ("sort_by=newest", "sort_by", "Use sort"),
        ("price=5", "price", "price_min"),
        *((f"{name}=M", name, "Use attr.NAME") for name in ("attr[Size]", "attr_Size", "attributes.Size", "attr.")),
    ]
    for query, field, fix in cases:
        response = keyed.get(f"{SEARCH}?{query}")
        assert response.status_code == 400, query
        error = response.json()["error"]
        assert (error["field"], fix in error["message"]) == (field, True), error


def test_no_kind_of_warm_search_makes_a_query(get, monkeypatch, other_shop, stock, django_assert_num_queries):
    monkeypatch.setattr("config.memo.monotonic", lambda: 0.0)
    cursor = get(q="mug")["next_cursor"]
    stock(other_shop, [{"sku": "MUG-1", "status": "inactive"}])
    with django_assert_num_queries(0):
        assert get(q="mug", cursor=cursor)["total"] == MUGS
        assert get(q="stonewrae", facets="brand,category,price,attributes", in_stock="true")["total"] == MUGS - 1
        assert get(SUGGEST, q="sto")["queries"]


def test_suggestions_finish_the_words_and_each_finds_something(get):
    found = get(SUGGEST, q="linen sh")
    assert (found["queries"], found["categories"]) == (["linen shirt"], ["Clothes > Shirts"])
    assert [hit["highlight"]["name"] for hit in found["products"]] == ["<mark>Linen</mark> <mark>shirt</mark>"]
    for typed in ("s", "mug 1", "stonewrae m", "bir"):
        found = get(SUGGEST, q=typed)
        assert (bool(found["queries"]), len(found["products"])) == (True, 5), typed
        assert all(get(q=query, verbatim="true")["total"] for query in found["queries"])


def test_nothing_is_suggested_for_no_words_or_from_a_withdrawn_product(get, keyed):
    for typed in ("", " ", "!", "\0", "withdr", "secre"):
        assert get(SUGGEST, q=typed) == {"queries": [], "categories": [], "products": []}
    assert keyed.get(SUGGEST, {"q": "a" * (limits.QUERY_CHARACTERS + 1)}).json()["error"]["field"] == "q"
