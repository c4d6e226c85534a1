"""Search as you type, and suggestions."""

import pytest

PRODUCTS = {
    "HEEL-1": {"name": "Giày cao gót đen", "category": "Giày > Nữ", "sold": 50, "price": 400_000},
    "HEEL-2": {"name": "Giày cao gót đỏ", "category": "Giày > Nữ", "price": 200_000},
    "RUN-100": {"name": "Giày thể thao", "brand": "Sóc", "category": "Giày > Nam"},
    "LACE": {"name": "Dây giày", "sold": 5000},
    "WALLET": "Ví da",
    "MASK": {"name": "Vỉ nướng", "sold": 5000},
    "OLD": {"name": "Giày trượt", "status": "inactive"},
}


def suggested(shop, q):
    return [hit["sku"] for hit in shop.get("suggest", q=q)["products"]]


def test_only_the_last_word_of_a_prefix_search_may_be_unfinished(english):
    shop = english({"whole": "Oak pan", "longer": "Oak pantry"})
    assert shop.skus("oak pan") == shop.skus("oak pan ", prefix=True) == ["whole"]
    assert shop.skus("oak pan", prefix=True) == ["whole", "longer"]
    assert shop.marked("oak pantr", prefix=True) == "<mark>Oak</mark> <mark>pantry</mark>"


def test_suggestions_finish_the_word_in_the_shops_spelling(vietnamese):
    found = vietnamese(PRODUCTS).get("suggest", q="giay cao g")
    assert (found["queries"], found["categories"]) == (["giày cao gót"], ["Giày > Nữ"])
    assert [hit["sku"] for hit in found["products"]] == ["HEEL-1", "HEEL-2"]
    assert found["products"][0]["highlight"]["name"] == "<mark>Giày</mark> <mark>cao</mark> <mark>gót</mark> đen"


def test_a_size_is_finished_as_a_size(english):
    assert english({"card": "Gold card 32GB"}).get("suggest", q="32g")["queries"] == ["32gb"]


def test_every_suggested_query_finds_something(vietnamese):
    shop = vietnamese(PRODUCTS)
    queries = {query for q in ("g", "giay t", "so", "ví ") for query in shop.get("suggest", q=q)["queries"]}
    assert len(queries) > 3
    assert all(page["total"] and not page["dropped_words"] for page in map(shop.page, queries))


def test_suggestions_prefer_the_thing_itself_and_the_typed_accents(vietnamese):
    shop = vietnamese(PRODUCTS)
    assert suggested(shop, "gia")[-1] == "LACE"
    assert suggested(shop, "ví") == ["WALLET", "MASK"]


@pytest.mark.parametrize(
    ("q", "skus"),
    [
        ("giayf theer th", ["RUN-100"]),
        ("run-10", ["RUN-100"]),
        ("giày cao dưới 300k", ["HEEL-2"]),
        ("trượ", []),
        (" ", []),
        ("?", []),
    ],
)
def test_suggestions_read_typos_codes_and_prices(vietnamese, q, skus):
    assert suggested(vietnamese(PRODUCTS), q) == skus


def test_suggestions_obey_rules_and_synonyms(vietnamese):
    shop = vietnamese(PRODUCTS)
    shop.post("rules", {"query": "cao gót", "hide": ["HEEL-1"], "pins": [{"sku": "LACE", "position": 1}]})
    shop.post("synonyms", {"terms": ["dây", "ví"]})
    assert suggested(shop, "cao got") == ["LACE", "HEEL-2"]
    assert "WALLET" in suggested(shop, "dây")
