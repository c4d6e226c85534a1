"""What a hit shows, and that it depends on its own shop alone."""

import html
import re
from random import Random

import pytest

from search.ranking.config import Profile, RankingConfig
from search.shopper.search import search
from search.shopper.types import SearchParams

RANKINGS = ["default", "classic"]
SHIRT = {
    "sku": "SHIRT",
    "name": "Linen shirt",
    "variants": [
        {"sku": "SH-100", "options": {"Size": "M", "Colour": "Red"}, "price": 30, "list_price": 40},
        {"sku": "SH-200", "options": {"Size": "L", "Colour": "Red"}, "price": 20, "stock": 0},
        {"sku": "SH-300", "options": {"Size": "L", "Colour": "Blue"}, "price": 35},
    ],
}


def hits(shop, q, **params):
    return search(shop, SearchParams(q=q, **params)).hits


@pytest.mark.parametrize(
    ("q", "params", "expected"),
    [
        ("shirt", {}, (20, None, None)),
        ("shirt", {"in_stock": True}, (30, 40, "SH-100")),
        ("shirt", {"price_min": 31}, (35, None, "SH-300")),
        ("shirt", {"attributes": {"Size": ("L",)}, "in_stock": True}, (35, None, "SH-300")),
        ("blue shirt", {}, (35, None, "SH-300")),
        ("blue shirt", {"sort": "price_asc"}, (20, None, "SH-200")),
        ("sh100", {}, (30, 40, "SH-100")),
        ("shirt over $25", {}, (30, 40, "SH-100")),
    ],
)
def test_a_hit_has_the_price_of_the_variant_that_fits(other_shop, stock, q, params, expected):
    stock(other_shop, [SHIRT])
    [hit] = hits(other_shop, q, **params)
    assert (hit.price, hit.list_price, hit.variant and hit.variant.sku) == expected


@pytest.mark.parametrize("ranking", RANKINGS)
def test_a_highlight_marks_the_words_as_the_name_spells_them(shop, stock, ranking):
    cases = [
        ("Áo THUN dày", "ao thun", "<mark>Áo</mark> <mark>THUN</mark> dày"),
        ("<b>Mug</b> & 'cup'", "mug", "&lt;b&gt;<mark>Mug</mark>&lt;/b&gt; &amp; &#x27;cup&#x27;"),
        ("Amp & <mark>", "amp mark", "<mark>Amp</mark> &amp; &lt;<mark>mark</mark>&gt;"),
        ("😀 Đèn/bàn", "den", "😀 <mark>Đèn</mark>/bàn"),
    ]
    stock(shop, [{"sku": str(number), "name": name} for number, (name, _, _) in enumerate(cases)])
    for _, q, expected in cases:
        assert [hit.name_html for hit in hits(shop, q, ranking=ranking)] == [expected]


def test_any_name_comes_back_as_text_with_nothing_but_marks(shop, stock):
    pieces = ["<", ">", "&", '"', "'", " ", "amp", "lt", "mark", ";", "/", "é", "ß", "İ", "ﬁ", "500", "ml", "\u0301"]
    chance = Random(0)
    names = ["".join(chance.choices(pieces, k=8)) for _ in range(40)]
    stock(shop, [{"sku": str(number), "name": f"{name} mug {name}"} for number, name in enumerate(names)])
    for ranking in RANKINGS:
        for name in names:
            found = hits(shop, f"mug {name}", ranking=ranking)
            assert found
            for hit in found:
                assert re.sub("<mark>([^<]+)</mark>", r"\1", hit.name_html) == html.escape(hit.document.name)


def test_writing_to_another_shop_changes_nothing(shop, other_shop, stock):
    stock(shop, [SHIRT, {"sku": "A", "name": "Shirt", "brand": "Elm", "sold": 3}, {"sku": "B", "name": "Mug"}])

    def answers():
        searches = [
            SearchParams(q=q, ranking=ranking, facets=("brand", "price", "attributes"), explain=True)
            for q in ("", "linen shirt", "shrit", "teapot")
            for ranking in RANKINGS
        ]
        return [(page.total, page.hits, page.facets) for page in (search(shop, each) for each in searches)]

    before = answers()
    theirs = [{"sku": sku, "name": "Shirt shrit teapot", "brand": "Oak", "price": 1} for sku in ("SHIRT", *"ABCDEFG")]
    stock(other_shop, theirs)
    assert answers() == before
    assert len(hits(other_shop, "teapot")) == len(theirs)


@pytest.mark.parametrize(
    ("similarity", "stuffed", "plain"),
    [("count", 21, 2), ("capped_count", 26, 22), ("diminishing", 36.206855, 22), ("tf_idf", 11.233736, 1.3862944)],
)
def test_a_profile_chooses_the_similarity(other_shop, stock, similarity, stuffed, plain):
    names = "red" + " mug" * 20, "red mug", *["plate"] * 4
    stock(other_shop, [{"sku": str(number), "name": name} for number, name in enumerate(names)])
    bonuses = "phrase", "exact", "first_word", "last_word", "coverage", "head", "sold"
    profile = Profile(similarity=similarity, **{f"{name}_weight": 0 for name in bonuses})
    page = search(other_shop, SearchParams(q="red mug"), RankingConfig(profile=profile))
    assert {hit.document.sku: hit.score for hit in page.hits} == pytest.approx({"0": stuffed, "1": plain})
