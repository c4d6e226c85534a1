"""The bodies that Algolia's clients send. Parameters that mean nothing here are ignored."""

from typing import Annotated, Any, Literal, TypeAlias, TypeVar
from urllib.parse import parse_qsl

import msgspec
from msgspec import Meta, Struct

from config import limits
from config.api import decode_json
from config.errors import Refusal

T = TypeVar("T")
# The outer list is an AND, and an inner one an OR.
Filters: TypeAlias = str | list[str | list[str]]
Tag: TypeAlias = Annotated[str, Meta(min_length=1, max_length=100, pattern=r"^[^\x00]*$")]
FacetSize: TypeAlias = Annotated[int, Meta(ge=0, le=limits.FACET_VALUES)]


class Search(Struct, rename="camel"):
    index_name: str
    type: Literal["default", "facet"] = "default"
    query: str = ""
    query_type: Literal["prefixLast", "prefixAll", "prefixNone"] = "prefixLast"
    typo_tolerance: bool | Literal["true", "false", "min", "strict"] = True
    page: Annotated[int, Meta(ge=0, le=limits.RESULT_WINDOW)] = 0
    hits_per_page: Annotated[int, Meta(ge=0, le=limits.PAGE_SIZE)] = 20
    facets: str | Annotated[list[str], Meta(max_length=limits.FACETS)] = []
    max_values_per_facet: FacetSize = 100
    facet_filters: Filters = []
    numeric_filters: Filters = []
    filters: str = ""
    facet: str = ""
    facet_query: Annotated[str, Meta(max_length=limits.QUERY_CHARACTERS)] = ""
    max_facet_hits: FacetSize = 10
    highlight_pre_tag: Tag = "<em>"
    highlight_post_tag: Tag = "</em>"
    attributes_to_snippet: Annotated[list[str], Meta(max_length=limits.FACETS)] = []
    analytics: bool = True
    click_analytics: bool = False
    user_token: str = ""


class Batch(Struct):
    requests: Annotated[list[dict[str, Any]], Meta(max_length=limits.BATCH_SEARCHES)]


class Event(Struct, rename={"type": "eventType", "query_id": "queryID", "skus": "objectIDs"}):
    type: str  # besides clicks and conversions, the widgets send views and reports of their own use
    index: str = ""
    query_id: str = ""
    skus: Annotated[list[str], Meta(max_length=limits.PAGE_SIZE)] = []
    positions: list[int] = []


class Events(Struct):
    events: Annotated[list[Event], Meta(max_length=limits.EVENTS_PER_REQUEST)]


def read(data: object, shape: type[T], where: str = "body") -> T:
    try:
        return msgspec.convert(data, shape, strict=False)
    except msgspec.ValidationError as error:
        raise Refusal(f"Correct {where}: {error}.", where) from None


def read_searches(data: object) -> list[Search]:
    requests = enumerate(read(data, Batch).requests)
    return [read(_flattened(request), Search, f"requests[{place}]") for place, request in requests]


def _flattened(request: dict[str, Any]) -> dict[str, Any]:
    """Version 4 clients send the parameters as a query string, with JSON for the lists."""
    params = request.get("params") or {}
    if isinstance(params, str):
        params = {name: _decoded(name, value) for name, value in parse_qsl(params)}
    merged = {**read(params, dict[str, Any], "params"), **request}
    return {name: value for name, value in merged.items() if value is not None}


def _decoded(name: str, value: str) -> object:
    takes_list = name in ("facets", "facetFilters", "numericFilters", "attributesToSnippet")
    return decode_json(value.encode()) if takes_list and value.startswith("[") else value
