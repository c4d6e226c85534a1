"""A search as a URL. Every control on the page is a link or a form, so the URL holds all of the state."""

import re
from contextlib import suppress
from typing import Any

from django.http import QueryDict
from msgspec.structs import replace

from search.shopper.params import parse_params
from search.shopper.types import SearchParams
from search.storefront.formats import quoted

_GROUP_SEPARATOR = re.compile(r"[.,\s](?=\d{3}(?!\d))")
_PAGE_PARAMETERS = frozenset(
    ("q", "brand", "category", "in_stock", "sort", "ranking", "prefix", "verbatim", "explain", "cursor")
)


def read_search(query: QueryDict) -> SearchParams:
    """Forgives a price range that is upside down, and ignores what the page has no control for."""
    known = QueryDict(mutable=True)
    for name, values in query.lists():
        if name in ("price_min", "price_max"):
            # Shoppers type "200.000" and "19,99".
            values = [_GROUP_SEPARATOR.sub("", value.strip()).replace(",", ".") for value in values]
        elif name not in _PAGE_PARAMETERS and not name.startswith("attr."):
            continue
        known.setlist(name, values)
    with suppress(ValueError):
        low, high = known.get("price_min", ""), known.get("price_max", "")
        known["price_min"], known["price_max"] = sorted((low, high), key=float)
    return parse_params(known)


def parameters(params: SearchParams) -> list[tuple[str, str]]:
    """The inverse of `read_search`, without the cursor."""
    pairs = [
        ("q", params.q),
        *(("category", path) for path in params.categories),
        *(("brand", brand) for brand in params.brands),
        *((f"attr.{name}", value) for name, values in params.attributes.items() for value in values),
        ("price_min", _plain(params.price_min)),
        ("price_max", _plain(params.price_max)),
        ("in_stock", "" if params.in_stock is None else str(params.in_stock).lower()),
        ("sort", "" if params.sort == "relevance" else params.sort),
        ("ranking", "" if params.ranking == "default" else params.ranking),
        *((flag, "true") for flag in ("prefix", "verbatim", "explain") if getattr(params, flag)),
    ]
    return [pair for pair in pairs if pair[1]]


def query_string(params: SearchParams, **changes: Any) -> str:
    return "&".join(f"{quoted(name)}={quoted(value)}" for name, value in parameters(replace(params, **changes)))


def unfiltered(params: SearchParams) -> SearchParams:
    return replace(params, categories=(), brands=(), attributes={}, price_min=None, price_max=None, in_stock=None)


def _plain(amount: float | None) -> str:
    # Never three decimals, which would be read back as a group of thousands.
    return "" if amount is None else f"{amount:.4f}".removesuffix("00").removesuffix(".00")
