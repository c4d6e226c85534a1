"""Describes the search endpoints for OpenAPI. Answers are not built through serializers, which cost too much."""

from typing import Any, get_args

from drf_spectacular.utils import OpenApiParameter, extend_schema

from config import limits
from search.shopper.params import FACETS
from search.shopper.types import Sort

Schema = dict[str, Any]

_TEXT: Schema = {"type": "string"}
_NUMBER: Schema = {"type": "number"}
_COUNT: Schema = {"type": "integer", "minimum": 0}
_SWITCH: Schema = {"type": "boolean"}


def _or_null(schema: Schema) -> Schema:
    return {**schema, "nullable": True}


def _list(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def _object(optional: Schema | None = None, **required: Schema) -> Schema:
    return {"type": "object", "properties": {**required, **(optional or {})}, "required": list(required)}


_HIT = _object(
    {
        "variant": _object(
            sku=_or_null(_TEXT),
            options={"type": "object", "additionalProperties": _TEXT},
            price=_or_null(_NUMBER),
            in_stock=_SWITCH,
        ),
        "metadata": {"type": "object"},
        "pinned": _SWITCH,
        "explanation": _object(value=_NUMBER, description=_TEXT, details=_list({"type": "object"})),
    },
    sku=_TEXT,
    name=_TEXT,
    brand=_or_null(_TEXT),
    category={"anyOf": [_or_null(_TEXT), _list(_TEXT)]},
    price=_or_null(_NUMBER),
    list_price=_or_null(_NUMBER),
    sold=_or_null(_COUNT),
    in_stock=_SWITCH,
    url=_or_null(_TEXT),
    image_url=_or_null(_TEXT),
    score=_NUMBER,
    highlight=_object(name={**_TEXT, "description": "Escaped HTML, with <mark> around the words that matched."}),
)
_PAGE = _object(
    total=_COUNT,
    took_ms=_NUMBER,
    query_id=_TEXT,
    next_cursor=_or_null(_TEXT),
    corrected_query=_or_null(_TEXT),
    dropped_words=_list(_TEXT),
    price_phrase=_or_null(_object(text=_TEXT, min=_or_null(_NUMBER), max=_or_null(_NUMBER))),
    hits=_list(_HIT),
    facets={
        "type": "object",
        "properties": {"price": _object(min=_or_null(_NUMBER), max=_or_null(_NUMBER))},
        "additionalProperties": _list(_object(value={"anyOf": [_TEXT, _SWITCH]}, count=_COUNT)),
    },
)
_WORDS = {**_TEXT, "maxLength": limits.QUERY_CHARACTERS}
_PARAMETERS: dict[str, tuple[Schema, str]] = {
    "q": (_WORDS, "The shopper's words. Without them, every product matches."),
    "brand": (_list(_TEXT), "Any of these brands."),
    "category": (_list(_TEXT), "Any of these category paths, or anything under them."),
    "price_min": ({**_NUMBER, "minimum": 0}, "The lowest price, inclusive."),
    "price_max": ({**_NUMBER, "minimum": 0}, "The highest price, inclusive."),
    "in_stock": (_SWITCH, "Only products with a variant that is, or is not, in stock."),
    "sort": ({**_TEXT, "enum": list(get_args(Sort)), "default": "relevance"}, ""),
    "size": ({**_COUNT, "minimum": 1, "maximum": limits.PAGE_SIZE, "default": 24}, "Hits on a page."),
    "cursor": (_TEXT, "The previous page's `next_cursor`."),
    "facets": (_TEXT, f"Separated by commas: {', '.join(FACETS)} or attr.NAME."),
    "facet_size": ({**_COUNT, "minimum": 1, "maximum": limits.FACET_VALUES, "default": 10}, "Values in a facet."),
    "prefix": (_SWITCH, "The last word may be unfinished."),
    "verbatim": (_SWITCH, "No correction and no price phrase."),
    "ranking": ({**_TEXT, "enum": ["default", "classic"], "default": "default"}, ""),
    "explain": (_SWITCH, "Adds each score's arithmetic. Needs the admin key, unless the shop has made it public."),
}

search = extend_schema(
    operation_id="search",
    summary="Search the shop",
    description="Also takes `attr.NAME=VALUE`, repeatable. Attributes, price and stock must hold on one variant.",
    tags=["Search"],
    parameters=[OpenApiParameter(name, kind, description=about) for name, (kind, about) in _PARAMETERS.items()],
    responses={200: _PAGE},
)
suggest = extend_schema(
    operation_id="suggest",
    summary="Suggest queries, categories and products for unfinished words",
    tags=["Search"],
    parameters=[OpenApiParameter("q", _WORDS)],
    responses={200: _object(queries=_list(_TEXT), categories=_list(_TEXT), products=_list(_HIT))},
)
