"""Seeded searches give the hits, prices, order and facets that a plain count gives."""

from collections import Counter
from random import Random

import pytest
from msgspec.structs import replace

from search.shopper.search import search
from search.shopper.types import SearchParams

BRANDS, SIZES, COLOURS = ["Elm", "Oak", "Ash & Co"], ["S", "M", "L"], ["Red", "Blue"]
PATHS = ["Home", "Home > Table", "Home > Table > Tall", "Homeware", "Gifts > Table"]
FACETS = "brand", "category", "in_stock", "price", "attr.Size", "attr.Colour"


def invent(chance, number):
    def offer():
        return {"price": chance.choice([None, 5, 10, 19.99, 30]), "stock": chance.choice([0, 4, 4])}

    options = chance.sample([{"Size": size, "Colour": colour} for size in SIZES for colour in COLOURS], 3)
    variants = [{"options": each, **offer()} for each in options[: chance.choice([0, 1, 3])]]
    return {
        "sku": f"P{number:03}",
        "name": chance.choice(["Mug", "Mug", "Plate"]),
        "brand": chance.choice([*BRANDS, ""]),
        "category": chance.sample(PATHS, chance.randint(0, 2)),
        "sold": chance.choice([0, 7, 90]),
        "created_at": f"2024-01-{chance.randint(10, 15)}T00:00:00Z",
        "status": chance.choice(["active"] * 7 + ["inactive"]),
        **({"variants": variants} if variants else {"attributes": {"Colour": chance.sample(COLOURS, 1)}, **offer()}),
    }


def invent_search(chance):
    filters = {
        "brands": tuple(chance.sample(BRANDS, chance.randint(1, 2))),
        "categories": tuple(chance.sample([*PATHS, "Gifts"], chance.randint(1, 2))),
        "attributes": dict(chance.sample([("Size", ("S", "M")), ("Colour", ("Red",))], chance.randint(1, 2))),
        "price_min": 10.0,
        "price_max": 19.99,
        "in_stock": chance.random() < 0.7,
    }
    chosen = dict(chance.sample(list(filters.items()), chance.randint(0, 4)))
    sort = chance.choice(["price_asc", "price_desc", "best_selling", "newest"])
    return SearchParams(q=chance.choice(["", "mug"]), sort=sort, size=250, facets=FACETS, **chosen)


def ancestors(product):
    levels = [path.split(" > ") for path in product["category"]]
    return {" > ".join(each[: depth + 1]) for each in levels for depth in range(len(each))}


def matching(products, params):
    """Each product that passes, with those of its variants that do. A product without variants is its own."""

    def fits(variant):
        price = variant["price"]
        return (
            all(variant["options"].get(name) in values for name, values in params.attributes.items())
            and params.in_stock in (None, variant["stock"] > 0)
            and (params.price_min is None or (price is not None and price >= params.price_min))
            and (params.price_max is None or (price is not None and price <= params.price_max))
        )

    for product in products:
        own = product.get("variants") or [product | {"options": {"Colour": product["attributes"]["Colour"][0]}}]
        if (
            product["status"] == "active"
            and params.q in product["name"].lower()
            and (not params.brands or product["brand"] in params.brands)
            and (not params.categories or ancestors(product) & set(params.categories))
            and (variants := list(filter(fits, own)))
        ):
            yield product, variants


def cheapest(variants):
    return min((variant["price"] for variant in variants if variant["price"]), default=None)


def expected_hits(products, params):
    def place(match):
        product, price = match[0], cheapest(match[1])
        if params.sort.startswith("price"):
            return price is None, (price or 0) * (1 if params.sort == "price_asc" else -1)
        return -int(product["created_at"][8:10]) if params.sort == "newest" else -product["sold"]

    return [(product["sku"], cheapest(variants)) for product, variants in sorted(matching(products, params), key=place)]


def expected_counts(products, params):
    def counts(values_of, **lifted):
        found = matching(products, replace(params, **lifted))
        return Counter(value for match in found for value in set(values_of(*match)) - {"", None})

    def options(name):
        others = {other: values for other, values in params.attributes.items() if other != name}
        return counts(lambda _, variants: [each["options"].get(name) for each in variants], attributes=others)

    return {
        "brand": counts(lambda product, _: [product["brand"]], brands=()),
        "category": counts(lambda product, _: ancestors(product), categories=()),
        "in_stock": counts(lambda _, variants: [each["stock"] > 0 for each in variants], in_stock=None),
        "attr.Size": options("Size"),
        "attr.Colour": options("Colour"),
    }


@pytest.mark.parametrize("seed", range(2))
def test_each_facet_is_counted_under_every_filter_but_its_own(shop, stock, seed):
    chance = Random(seed)
    products = [invent(chance, number) for number in range(80)]
    stock(shop, products)
    for _ in range(60):
        params = invent_search(chance)
        page, hits = search(shop, params), expected_hits(products, params)
        assert ([(hit.document.sku, hit.price) for hit in page.hits], page.total) == (hits, len(hits)), params

        unpriced = matching(products, replace(params, price_min=None, price_max=None))
        prices = {cheapest(variants) for _, variants in unpriced} - {None}
        price = page.facets.pop("price")
        assert price["min"] == min(prices, default=None), params
        assert (price["max"] or 0) >= max(prices, default=0), params

        counts = {name: {each["value"]: each["count"] for each in values} for name, values in page.facets.items()}
        assert counts == expected_counts(products, params), params
        discovered = search(shop, replace(params, facets=("attributes",))).facets
        for name in ("attr.Size", "attr.Colour"):
            assert discovered.get(name, []) == page.facets[name], params
