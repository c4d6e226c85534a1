"""Each cause that "why not" can give, and that its verdict is always that of the real search."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from products.repository import ProductRepository
from search.admin.causes import causes, standing
from search.ranking.config import DEFAULT_PROFILES, Pin, RankingConfig, Rule, SynonymSet
from search.relevance import diagnosis
from search.relevance.diagnosis import diagnose
from search.relevance.live import live_config
from search.relevance.rules import act_on
from search.shopper.search import search
from search.shopper.types import SearchParams


def said(shop, sku, q, **filters):
    params = SearchParams(q=q, **filters)
    verdict = diagnose(shop, params, live_config(shop), sku)
    sentences = [cause.sentence for cause in causes(shop, params, verdict)]
    return " ".join(sentences) or standing(params, verdict, search(shop, params).total)


@pytest.mark.parametrize(
    ("sku", "q", "filters", "sentence"),
    [
        ("NONE", "lamp", {}, "This shop has no product with that name or SKU."),
        ("OLD", "lamp", {}, "It is inactive, so shoppers cannot find it."),
        ("SOFA", "Couch", {}, "It lacks the word “Couch”."),
        ("SOFA", "oak desk", {}, "It lacks the words “oak”, “desk”."),
        ("SOFA", "oak", {"ranking": "classic"}, "It does not match the words of this search."),
        ("LAMP/2", "lamp", {"brands": ("Alder",)}, "The brand filter removes it: its brand is not “Alder”."),
        ("DESK", "lamp", {"categories": ("Living",)}, "The category filter removes it: it is not in “Living”."),
        ("LAMP/2", "lamp", {"price_max": 50}, "The price filter removes it: it has no price in that range."),
        ("LAMP/2", "lamp under $50", {}, "The words “under $50” act as a price filter"),
        ("DESK", "lamp", {"in_stock": True}, "The stock filter removes it."),
        ("SHIRT", "", {"attributes": {"SIZE": ("S",)}}, "The SIZE filter removes it: it does not have “S”."),
        ("SHIRT", "", {"attributes": {"SIZE": ("M",), "Colour": ("Blue",)}}, "no single variant meets them all"),
        ("LAMP/1", "LAMP/2", {}, "The search is another product’s SKU or barcode"),
        ("SOFA", "oak", {"brands": ("Birch",)}, "its brand is not “Birch”. It lacks the word “oak”."),
        ("DESK", "lamp", {}, "It is shown at position 3 of 3."),
        ("DESK", "lamp", {"sort": "price_desc"}, "position 1 of 3. The chosen sort sets the order"),
    ],
)
def test_causes(home, sku, q, filters, sentence):
    assert sentence in said(home, sku, q, **filters)


def test_rules_hide_and_pin(home):
    act_on(home, "lamp", "LAMP/2", "hide")
    act_on(home, "Lamp", "SOFA", "pins")
    assert said(home, "LAMP/2", "lamp") == "The rule for “lamp” hides it."
    assert said(home, "SOFA", "lamp") == "It is shown at position 1 of 3, because a rule pins it there."


def test_a_vietnamese_synonym_is_offered_between_words_and_not_syllables(shop, stock):
    stock(shop, [{"sku": "J", "name": "Quần jean nam"}, {"sku": "B", "name": "Quần bò nam"}])
    params = SearchParams(q="quần bò nam")
    [cause] = causes(shop, params, diagnose(shop, params, live_config(shop), "J"))
    assert (cause.typed, cause.suggestions[0]) == ("quần bò", "quần jean")


def test_writes_that_are_not_indexed_yet(home):
    ProductRepository(home).upsert([{"sku": "NEW", "name": "New lamp"}, {"sku": "SOFA", "name": "Velvet couch"}])
    assert "not indexed yet" in said(home, "NEW", "lamp")
    pending = [
        diagnose(home, SearchParams(q="couch"), live_config(home), sku).change_pending for sku in ("SOFA", "DESK")
    ]
    assert pending == [True, False]


def test_a_product_far_down_is_followed_over_pages_up_to_a_depth(other_shop, stock, monkeypatch):
    monkeypatch.setattr(diagnosis, "SCANNED", 500)
    stock(other_shop, [{"sku": f"M{n}", "name": "Mug"} for n in range(1, 511)])
    assert said(other_shop, "M337", "mug") == "It is shown at position 337 of 510."
    assert "among the 510 results, but below" in said(other_shop, "M505", "mug")


WORDS = ["red", "linen", "shirt", "shirts", "oak", "table", "dừa", "dưa", "500ml"]
SKUS = [f"P-{number}" for number in range(30)]
skus = st.lists(st.sampled_from(SKUS), max_size=4, unique=True)


def test_the_verdict_agrees_with_the_search(other_shop, stock):
    chance = random.Random(7)
    products = [
        {
            "sku": sku,
            "name": " ".join(chance.sample(WORDS, 3)),
            "description": chance.choice(WORDS),
            "brand": chance.choice("AB"),
            "category": chance.choice(["X", "X > Y", "Z"]),
            "sold": chance.randrange(50),
            "status": chance.choice(["active"] * 5 + ["inactive"]),
            "variants": [
                {"options": {"Size": size}, "price": chance.choice([10, 30]), "stock": chance.randrange(2)}
                for size in chance.sample("SML", 2)
            ],
        }
        for sku in SKUS
    ]
    stock(other_shop, products)
    typed = st.sampled_from([*WORDS, "couch", "shrit", "dua", "crimson wood", "zzzz", "P-3", "under $20"])
    searches = st.builds(
        SearchParams,
        q=st.lists(typed, max_size=4).map(" ".join),
        brands=st.sampled_from([(), (), ("A",)]),
        categories=st.sampled_from([(), (), ("X",)]),
        attributes=st.sampled_from([{}, {}, {"Size": ("M",)}]),
        price_min=st.sampled_from([None, None, 20.0]),
        in_stock=st.sampled_from([None, None, True]),
        sort=st.sampled_from(["relevance", "relevance", "price_asc"]),
        ranking=st.sampled_from(["default", "default", "default", "classic"]),
        size=st.just(len(SKUS)),
    )

    @settings(max_examples=120)
    @given(searches, skus, skus, st.lists(st.sampled_from(SKUS), min_size=3, max_size=3))
    def check(params, pinned, hidden, asked):
        pins = tuple(Pin(sku, position) for position, sku in enumerate(pinned, 2))
        config = RankingConfig(
            profile=DEFAULT_PROFILES["en"],
            synonyms=(SynonymSet(("couch", "table")), SynonymSet(("crimson wood", "oak"))),
            rules=(
                Rule(id=1, query=params.q or "oak", pins=pins),
                Rule(id=2, query="red", match="contains", hide=tuple(hidden)),
            ),
        )
        shown = [hit.document.sku for hit in search(other_shop, params, config).hits]
        for sku in {*asked, *pinned[:1], *hidden[:1], *shown[-1:]}:
            verdict = diagnose(other_shop, params, config, sku)
            assert verdict.position == (shown.index(sku) + 1 if sku in shown else None)
            assert bool(verdict.obstacles) == (sku not in shown)
            for obstacle in verdict.obstacles:
                if obstacle.kind == "lacks_words" and params.ranking == "default":
                    assert obstacle.words
                    assert not {word.typed for word in obstacle.words} & set(verdict.name.split())

    check()
