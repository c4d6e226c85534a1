"""Facets, between Algolia's names and shapes and ours."""

from typing import Any

from config.errors import Refusal
from search.instantsearch.filtering import ATTRIBUTE_PREFIX, CATEGORY_LEVEL
from search.query.fields import CATEGORY_SEPARATOR

_SAME_NAMES = ("brand", "category", "price", "in_stock")


def our_facets(names: list[str]) -> tuple[str, ...]:
    if "*" in names:
        return (*_SAME_NAMES, "attributes")
    return tuple(dict.fromkeys(map(_our_name, names)))


def their_facets(names: list[str], facets: dict[str, Any], size: int) -> dict[str, Any]:
    """A result's `facets` and `facets_stats`. As with Algolia, a facet with no values is left out."""
    if "*" in names:
        depths = {entry["value"].count(CATEGORY_SEPARATOR) for entry in facets.get("category", [])}
        names = [name.replace("attr.", ATTRIBUTE_PREFIX, 1) for name in facets if name != "category"]
        names += [f"category.lvl{depth}" for depth in sorted(depths)]
    counted = {name: value_counts(name, facets) for name in names if name != "price"}
    counts = {name: dict(values[:size]) for name, values in counted.items() if values}
    price = facets.get("price")
    if not price or price["min"] is None:
        return {"facets": counts}
    # The range widgets read only the bounds, but look for the facet's key first.
    return {"facets": {**counts, "price": {}}, "facets_stats": {"price": price}}


def value_counts(name: str, facets: dict[str, Any]) -> list[tuple[str, int]]:
    if name == "price":
        raise Refusal("price has a range, and no values to search. Name another facet.", "facet")
    entries = [(entry["value"], entry["count"]) for entry in facets.get(_our_name(name), [])]
    if level := CATEGORY_LEVEL.fullmatch(name):
        return [(path, count) for path, count in entries if path.count(CATEGORY_SEPARATOR) == int(level[1])]
    if name == "in_stock":
        return [("true" if value else "false", count) for value, count in entries]
    return entries


def _our_name(name: str) -> str:
    if name in _SAME_NAMES:
        return name
    if CATEGORY_LEVEL.fullmatch(name):
        return "category"
    if name.startswith(ATTRIBUTE_PREFIX):
        return "attr." + name.removeprefix(ATTRIBUTE_PREFIX)
    known = ", ".join(_SAME_NAMES)
    raise Refusal(f"There is no facet '{name[:100]}'. Use {known}, category.lvlN or attributes.NAME.", "facets")
