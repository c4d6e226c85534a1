"""Grades that follow from how the products were invented: no person, and no ranking, had a say in them."""

from random import Random

from demo.blueprint import Blueprint
from demo.catalogue import Catalogue

_RELATED, _GOOD, _PERFECT = 1, 2, 3
_POPULAR_SALES = 200


def invent_judgements(blueprint: Blueprint, catalogue: Catalogue) -> dict[str, dict[str, int]]:
    """For each kind, its noun alone and with one attribute. Of the right products, the popular ones are best."""
    random = Random(blueprint.name)
    judgements = {}
    for code, kind in blueprint.kinds.items():
        products = catalogue[code]
        grades = {each["sku"]: _PERFECT if each["sold"] >= _POPULAR_SALES else _GOOD for each in products}
        judgements[kind.noun] = grades
        name, values = random.choice(list(random.choice(products)["attributes"].items()))
        words = (kind.noun, values[0]) if blueprint.language == "vi" else (values[0], kind.noun)
        judgements[" ".join(words).lower()] = {
            each["sku"]: grades[each["sku"]] if each["attributes"][name] == values else _RELATED for each in products
        }
    return judgements
