"""Catalogues in which a ranking's faults are known, for the workbench's tests."""

import random

from search.ranking.config import Profile
from search.relevance.live import live_config
from search.shopper.search import search
from search.shopper.types import SearchParams

HOME = [
    {"sku": "SOFA", "name": "Velvet sofa", "brand": "Alder", "category": "Living > Seats", "price": 900},
    {"sku": "LAMP/1", "name": "Lamp", "brand": "Alder", "category": "Living > Lights", "price": 40},
    {
        "sku": "LAMP/2",
        "name": "Tall brass reading lamp <b>with</b> a linen shade",
        "brand": "Birch",
        "category": "Living > Lights",
        "price": 120,
        "sold": 9,
    },
    {"sku": "DESK", "name": "Oak desk", "description": "Has room for a lamp.", "price": 300, "stock": 0},
    {
        "sku": "SHIRT",
        "name": "Linen shirt",
        "variants": [
            {"options": {"SIZE": "M", "Colour": "Red"}, "price": 30},
            {"options": {"SIZE": "L", "Colour": "Blue"}, "price": 35},
        ],
    },
    {"sku": "APRON", "name": "Linen apron", "price": 20, "attributes": {"Kích cỡ": ["M"], "Batch": ["7"]}},
    {"sku": "OLD", "name": "Old lamp", "status": "inactive"},
]

# Trusts descriptions over names, which is exactly wrong for `judged_catalogue`.
BAD_PROFILE = Profile(name_weight=0.05, description_weight=9.0, exact_weight=0.0, first_word_weight=0.0)


def judged_catalogue(queries):
    """For each invented word, two products named for it and four that only mention it."""
    chance = random.Random(1)
    words = sorted({"".join(chance.choices("bcdfgkmnprtvz", k=7)) for _ in range(queries)})
    products, judgements = [], {}
    for word in words:
        named = [{"sku": f"{word}-N{n}", "name": f"plain {word}", "description": "well made"} for n in range(2)]
        others = [{"sku": f"{word}-M{n}", "name": "spare part", "description": f"fits {word}"} for n in range(4)]
        products += others + named
        judgements[word] = {product["sku"]: 2 for product in named} | {others[0]["sku"]: 0, others[1]["sku"]: 0}
    return products, judgements


def found(shop, q, **params):
    """The SKUs that a shopper is shown."""
    page = search(shop, SearchParams(q=q, size=250, **params), live_config(shop))
    return [hit.document.sku for hit in page.hits]
