"""Words are given up only when too few products have them all, and the shopper is told."""

from itertools import islice, product

from config import limits
from search.ranking.relaxing import CLOSEST

PRODUCTS = {
    "both": {"name": "Red wool scarf", "brand": "Alder", "price": 30},
    "hat": {"name": "Red wool hat", "brand": "Birch", "price": 5},
    "silk": {"name": "Blue silk scarf", "brand": "Birch", "price": 9},
}
WORDS = ["".join(letters) for letters in islice(product("bdgklmnp", "aiou", "bdgk"), limits.QUERY_WORDS + 1)]


def test_totals_facets_and_sorts_describe_the_full_matches(english):
    page = english(PRODUCTS).page("red scarf", sort="price_asc", facets="brand")
    assert (page["total"], page["dropped_words"]) == (1, [])
    assert page["facets"]["brand"] == [{"value": "Alder", "count": 1}]


def test_an_unknown_word_is_dropped_and_named(english):
    page = english(PRODUCTS).page("red Zzyzx scarf")
    assert ([hit["sku"] for hit in page["hits"]], page["dropped_words"]) == (["both"], ["Zzyzx"])


def test_products_with_more_of_the_words_come_first(english):
    page = english(PRODUCTS).page("red wool silk hat")
    assert page["hits"][0]["sku"] == "hat"
    assert "silk" in page["dropped_words"]


def test_small_words_are_never_required(english):
    page = english(PRODUCTS).page("the scarf in silk")
    assert (page["total"], page["dropped_words"]) == (1, [])


def test_sharing_one_word_lets_in_only_the_closest_few(english):
    shop = english({f"{name}{number}": name for name in ("Lamp", "Sofa") for number in range(CLOSEST)})
    page = shop.page("lamp sofa")
    assert page["total"] == len(set(shop.walk("lamp sofa", size=3))) == CLOSEST
    assert page["dropped_words"]


def test_a_pasted_title_finds_its_product(english):
    shop = english({"whole": " ".join(WORDS[:40]), "part": " ".join(WORDS[:20])})
    assert shop.skus(" ".join(WORDS[:40])) == ["whole"]


def test_a_long_query_that_nothing_matches_shows_the_closest(english):
    shop = english({"most": " ".join(WORDS[:20]), "rest": " ".join(WORDS[20:30]), "other": "Teapot"})
    page = shop.page(" ".join(WORDS[:30]))
    assert page["hits"][0]["sku"] == "most"
    assert "other" not in [hit["sku"] for hit in page["hits"]]


def test_a_query_that_is_too_long_is_refused(english):
    shop = english(PRODUCTS)
    for path, q in product(("search", "suggest"), (" ".join(WORDS), "x" * (limits.QUERY_CHARACTERS + 1))):
        error = shop.get(path, 400, q=q)["error"]
        assert (error["code"], error["field"]) == ("too_long", "q")


def test_punctuation_alone_finds_nothing(english):
    assert english(PRODUCTS).skus("?! -") == []
