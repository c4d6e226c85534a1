"""Reads a search from a URL's parameters."""

import re
from collections.abc import Callable
from difflib import get_close_matches
from typing import Any, get_args

from django.http import QueryDict

from config import limits
from config.errors import Refusal
from products.validation import category_path, line
from search.shopper.types import SearchParams, Sort

ATTRIBUTE = "attr."
FACETS = "brand", "category", "price", "in_stock", "attributes"

_BOOLEANS = {"true": True, "1": True, "on": True, "yes": True, "false": False, "0": False, "off": False, "no": False}
_CHOICES = {"sort": get_args(Sort), "ranking": ("default", "classic")}
_COUNTS = {"size": limits.PAGE_SIZE, "facet_size": limits.FACET_VALUES}
_SWITCHES = "in_stock", "prefix", "verbatim", "explain"
_PRICE = re.compile(r"\d{1,15}(\.\d*)?|\.\d+", re.ASCII)
_MISSPELT_ATTRIBUTE = re.compile(r"attr(s|ibutes?)?([\W_]|$)", re.IGNORECASE)
_KNOWN = {"q", "brand", "category", "cursor", "facets", "price_min", "price_max", *_CHOICES, *_COUNTS, *_SWITCHES}
_ELSEWHERE = {
    **dict.fromkeys(("page", "offset", "from"), "cursor"),
    **dict.fromkeys(("limit", "per_page", "page_size"), "size"),
    **dict.fromkeys(("query", "search", "keyword"), "q"),
    **dict.fromkeys(("sort_by", "order", "order_by"), "sort"),
    "stock": "in_stock",
    "price": "price_min and price_max",
    "min_price": "price_min",
    "max_price": "price_max",
}


def refuse_mistaken_parameters(query: QueryDict) -> None:
    """A parameter that was clearly meant for the search must not be ignored. Trackers and cache busters may be."""
    for name in query.keys() - _KNOWN:
        if not _is_attribute(name) and (meant := _meant(name[:30])):
            raise Refusal(f"There is no parameter '{name[:30]}'. Use {meant}.", name[:30])


def _meant(name: str) -> str | None:
    if _MISSPELT_ATTRIBUTE.match(name):
        return f"{ATTRIBUTE}NAME"
    return _ELSEWHERE.get(name) or next(iter(get_close_matches(name.lower(), _KNOWN, 1, 0.8)), None)


def _is_attribute(name: str) -> bool:
    return name.startswith(ATTRIBUTE) and name != ATTRIBUTE


def parse_params(query: QueryDict) -> SearchParams:
    """An empty value counts as absent, as a form sends it. Parameters that are not a search's are left alone."""
    fields: dict[str, Any] = {}
    attributes, filter_values = {}, 0
    for name, given in query.lists():
        values = [value for value in given if value]
        if not values:
            continue
        if name in ("brand", "category") or _is_attribute(name):
            filter_values += len(values)
            if filter_values > limits.FILTER_VALUES:
                raise Refusal(f"A search takes at most {limits.FILTER_VALUES} filter values. Send fewer.", name)
            stored = tuple([_as_stored(value, category_path if name == "category" else line) for value in values])
            if _is_attribute(name):
                attributes[_as_stored(name.removeprefix(ATTRIBUTE))] = stored
            else:
                fields["brands" if name == "brand" else "categories"] = stored
        elif name == "facets":
            fields[name] = _facets(",".join(values))
        elif name in _KNOWN:
            fields[name] = _single(name, values[-1])
    if fields.get("price_min", 0) > fields.get("price_max", float("inf")):
        raise Refusal("price_min is above price_max. Swap them.", "price_min")
    return SearchParams(attributes=attributes, **fields)


def _as_stored(label: str, tidy: Callable[[str], str] = line) -> str:
    """So that the text that a product was written with finds it, whatever its spaces and Unicode form."""
    try:
        return tidy(label)
    except Refusal:
        return label  # no product can have it


def _single(name: str, value: str) -> Any:
    if name in _CHOICES and value not in _CHOICES[name]:
        raise Refusal(f"{name} must be one of {', '.join(_CHOICES[name])}.", name)
    if name in _COUNTS:
        if not (value.isascii() and value.isdigit() and len(value) < 10 and 1 <= int(value) <= _COUNTS[name]):
            raise Refusal(f"{name} must be a whole number from 1 to {_COUNTS[name]}.", name)
        return int(value)
    if name in _SWITCHES:
        if value.lower() not in _BOOLEANS:
            raise Refusal(f"{name} must be true or false.", name)
        return _BOOLEANS[value.lower()]
    if name.startswith("price"):
        if not _PRICE.fullmatch(value):
            raise Refusal(f"{name} must be a number that is not negative, such as 199000 or 19.99.", name)
        return float(value)
    return value


def _facets(text: str) -> tuple[str, ...]:
    names = tuple(dict.fromkeys(filter(None, map(_as_stored, text.split(",")))))
    if len(names) > limits.FACETS:
        raise Refusal(f"A search takes at most {limits.FACETS} facets. Ask for fewer.", "facets")
    for name in names:
        if name not in FACETS and not _is_attribute(name):
            raise Refusal(f"There is no facet '{name[:50]}'. Use {', '.join(FACETS)} or {ATTRIBUTE}NAME.", "facets")
    return names
