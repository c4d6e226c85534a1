"""Synonyms and rules, as a shopper meets them."""

import pytest

CUPS = {
    "top": {"name": "Ly sứ", "brand": "Mây", "category": "Bếp > Ly", "price": 30_000, "sold": 900},
    "middle": {"name": "Ly gỗ", "brand": "Mây", "category": "Bếp > Ly", "price": 10_000, "sold": 90},
    "last": {"name": "Ly tre", "brand": "Mây", "category": "Bếp > Ly", "price": 20_000},
    "tray": {"name": "Khay", "brand": "Sóc", "category": "Bếp > Khay", "price": 50_000},
}


def test_a_synonym_ranks_below_the_typed_word_even_if_it_is_rarer(english):
    shop = english({"rare": "Wool carpet", **{f"rug{number}": "Wool rug" for number in range(5)}})
    shop.post("synonyms", {"terms": ["rug", "carpet"]})
    assert shop.skus("rugs")[5:] == ["rare"]
    assert shop.skus("carpet")[0] == "rare"


def test_a_one_way_synonym_does_not_lead_back(english):
    shop = english({"general": "Footwear", "special": "Boots"})
    shop.post("synonyms", {"terms": ["footwear", "boot"], "one_way": True})
    assert (shop.skus("footwear"), shop.skus("boots")) == (["general", "special"], ["special"])


def test_a_long_synonym_fires_without_accents_and_is_highlighted(vietnamese):
    shop = vietnamese({"tv": "Tivi Sóc", "long": "Máy thu hình cũ", "scattered": "Hình dán máy thu âm"})
    shop.post("synonyms", {"terms": ["Máy Thu Hình", "TIVI"]})
    assert shop.marked("may thu hinh soc") == "<mark>Tivi</mark> <mark>Sóc</mark>"
    assert shop.skus("tivi") == ["tv", "long"]


def test_other_accents_do_not_fire_a_synonym(vietnamese):
    shop = vietnamese({"pineapple": "Khóm sấy"})
    shop.post("synonyms", {"terms": ["dứa", "khóm"]})
    assert (shop.skus("dứa"), shop.skus("dừa")) == (["pineapple"], [])


def test_a_pin_shows_once_obeys_filters_and_is_off_under_a_sort(vietnamese):
    shop = vietnamese(CUPS)
    shop.post("rules", {"query": "ly", "pins": [{"sku": "last", "position": 1}, {"sku": "tray", "position": 3}]})
    assert shop.walk("ly", size=1) == shop.skus("ly") == ["last", "top", "tray", "middle"]
    assert shop.skus("ly", brand="Mây") == ["last", "top", "middle"]
    assert shop.skus("ly", sort="price_asc") == ["middle", "last", "top"]


@pytest.mark.parametrize(
    ("rule", "order"),
    [
        ({"hide": ["top"]}, ["middle", "last"]),
        ({"boost": ["last"]}, ["last", "top", "middle"]),
        ({"bury": ["top"]}, ["middle", "last", "top"]),
        ({"hide": ["top"], "starts_at": "2999-01-01T00:00:00Z"}, ["top", "middle", "last"]),
        ({"hide": ["top"], "ends_at": "2001-01-01T00:00:00Z"}, ["top", "middle", "last"]),
    ],
)
def test_a_rule_moves_products_between_its_dates(vietnamese, rule, order):
    shop = vietnamese(CUPS)
    shop.post("rules", {"query": "ly", **rule})
    assert shop.skus("ly") == order


def test_a_rule_is_for_a_whole_query_a_part_of_one_or_a_category(vietnamese):
    shop = vietnamese(CUPS)
    shop.post("rules", {"query": "mây", "hide": ["top"]})
    shop.post("rules", {"query": "mây", "match": "contains", "hide": ["middle"]})
    shop.post("rules", {"category": "Bếp > Ly", "hide": ["last"]})
    assert shop.skus("MAY") == ["last"]
    assert shop.skus("ly may") == ["top", "last"]
    assert shop.skus("", category="Bếp > Ly") == ["top", "middle"]
