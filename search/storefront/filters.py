"""The filter panel, and the chips that undo what was chosen in it."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from django.utils.translation import gettext as _
from msgspec import Struct
from msgspec.structs import replace

from search.query.fields import CATEGORY_SEPARATOR, category_ancestry
from search.shopper.types import SearchPage, SearchParams
from search.storefront.formats import Formats, leaf

FACET_VALUES = 20
ATTRIBUTE_GROUPS = 6  # more would bury the ones that matter


_CLOTHING_SIZES = ("XXS", "XS", "S", "M", "L", "XL", "XXL", "2XL", "XXXL", "3XL", "4XL", "5XL")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")


class Option(Struct, gc=False):
    value: str
    count: int
    chosen: bool


class Group(Struct):
    parameter: str
    label: str
    options: list[Option]  # the chosen ones first


class CategoryTree(Struct):
    """The way down to one level of the tree, and the categories on that level."""

    above: tuple[str, ...]  # the chosen category's ancestors
    opened: tuple[str, ...]  # from there down to the level
    options: list[Option]


class Chip(Struct):
    label: str
    without: SearchParams


def groups(params: SearchParams, page: SearchPage) -> list[Group]:
    counted = [name.removeprefix("attr.") for name, values in page.facets.items() if _offers_a_choice(name, values)]
    attributes = dict.fromkeys([*counted[:ATTRIBUTE_GROUPS], *params.attributes])
    wanted = [
        ("brand", _("Brand"), params.brands),
        *((f"attr.{name}", name, params.attributes.get(name, ())) for name in attributes),
    ]
    made = (Group(name, label, _options(page.facets.get(name, []), chosen)) for name, label, chosen in wanted)
    return [group for group in made if group.options]


def category_tree(params: SearchParams, page: SearchPage) -> CategoryTree:
    """Shows the chosen category's children or, when it has none, its siblings. An only child is passed through."""
    levels: dict[str, list[dict[str, Any]]] = {}
    for entry in page.facets.get("category", []):
        levels.setdefault(entry["value"].rpartition(CATEGORY_SEPARATOR)[0], []).append(entry)
    trail = category_ancestry(params.categories[0]) if params.categories else ()
    above = trail[:-1]
    if trail and trail[-1] not in levels:
        trail = above
    level = levels.get(trail[-1] if trail else "", [])
    while len(level) == 1 and level[0]["value"] in levels:
        trail += (level[0]["value"],)
        level = levels[trail[-1]]
    options = [Option(entry["value"], entry["count"], entry["value"] in params.categories) for entry in level]
    shown = [option for place, option in enumerate(options) if place < 2 * FACET_VALUES or option.chosen]
    return CategoryTree(above, trail[len(above) :], shown)


def in_stock_count(page: SearchPage) -> int:
    return sum(entry["count"] for entry in page.facets.get("in_stock", []) if entry["value"])


def chips(params: SearchParams, page: SearchPage, formats: Formats) -> Iterator[Chip]:
    reading = page.plan.reading
    if reading.price:
        yield Chip(_price_label(formats, reading.price.low, reading.price.high), replace(params, q=reading.text))
    for path in params.categories:
        yield Chip(leaf(path), replace(params, categories=_without(params.categories, path)))
    for brand in params.brands:
        yield Chip(brand, replace(params, brands=_without(params.brands, brand)))
    for name, values in params.attributes.items():
        for value in values:
            others = {**params.attributes, name: _without(values, value)}
            yield Chip(f"{name}: {value}", replace(params, attributes={k: v for k, v in others.items() if v}))
    if params.price_min is not None or params.price_max is not None:
        label = _price_label(formats, params.price_min, params.price_max)
        yield Chip(label, replace(params, price_min=None, price_max=None))
    if params.in_stock is not None:
        yield Chip(_("In stock") if params.in_stock else _("Out of stock"), replace(params, in_stock=None))


def _offers_a_choice(name: str, values: Any) -> bool:
    return name.startswith("attr.") and len(values) > 1


def _options(entries: list[dict[str, Any]], chosen: Sequence[str]) -> list[Option]:
    counts = {entry["value"]: entry["count"] for entry in entries}
    if all(map(_size_rank, counts)):
        counts = {value: counts[value] for value in sorted(counts, key=_size_rank)}
    return [
        *(Option(value, counts.get(value, 0), True) for value in chosen),
        *(Option(value, count, False) for value, count in counts.items() if value and value not in chosen),
    ]


def _size_rank(value: str) -> tuple[float, ...]:
    """Where a size stands among others: S before M, and 39 before 40. Empty for any other value."""
    if value.upper() in _CLOTHING_SIZES:
        return 0, _CLOTHING_SIZES.index(value.upper())
    return (1, float(value.replace(",", "."))) if _NUMBER.fullmatch(value) else ()


def _without(values: tuple[str, ...], unwanted: str) -> tuple[str, ...]:
    return tuple(value for value in values if value != unwanted)


def _price_label(formats: Formats, low: float | None, high: float | None) -> str:
    if high is None:
        return _("From %(price)s") % {"price": formats.price(low or 0)}
    if low is None:
        return _("Up to %(price)s") % {"price": formats.price(high)}
    return f"{formats.price(low)} – {formats.price(high)}"
