"""A hit's `_source`: the product under the field names that queries use, cut to what was asked for."""

import re
from collections.abc import Callable
from functools import lru_cache
from operator import attrgetter
from typing import Any, TypeAlias

from msgspec.structs import asdict

from search.dsl.dates import iso
from search.dsl.fields import name_pattern
from search.dsl.options import Json, Name, Names, Options, listed, read
from search.query.document import Document

Source: TypeAlias = Callable[[Document], Json]


def _variants(document: Document) -> list[Json]:
    return [asdict(variant) for variant in document.variants]


_VALUES: dict[str, Callable[[Document], Any]] = {
    "tenantId": attrgetter("tenant"),
    **{name: attrgetter(name) for name in ("sku", "name", "brand", "description")},
    "category": lambda document: document.categories[0] if len(document.categories) == 1 else document.categories,
    **{name: attrgetter(name) for name in ("price", "list_price", "sold", "status", "in_stock", "barcode")},
    **{name: attrgetter(name) for name in ("url", "image_url", "images", "tags", "attributes", "metadata")},
    "variants": _variants,
    "createdAt": lambda document: iso(document.created_at),
    "updatedAt": lambda document: iso(document.updated_at),
}
_ABSENT: tuple[Any, ...] = (None, "", [], {})


class SourceFilter(Options):
    includes: Names | Name = ()
    excludes: Names | Name = ()


def parse_source(given: Any) -> Source | None:
    if isinstance(given, bool):
        return _source((), ()) if given else None
    wanted = read("_source", given if isinstance(given, dict) else {"includes": given}, SourceFilter)
    return _source(tuple(listed(wanted.includes)), tuple(listed(wanted.excludes)))


@lru_cache(maxsize=64)
def shows_description(source: Source | None) -> bool:
    return source is not None and "description" in source(Document(0, "", "", "", description="any"))


@lru_cache(maxsize=64)
def _source(includes: tuple[str, ...], excludes: tuple[str, ...]) -> Source:
    included, excluded = name_pattern(*includes or "*"), name_pattern(*excludes)
    if any("." in name or "*" in name for name in includes + excludes):
        whole = _source((), ())
        return lambda document: _cut(whole(document), "", included, excluded, False)
    values = [(name, value) for name, value in _VALUES.items() if included.match(name) and not excluded.match(name)]
    return lambda document: {name: found for name, value in values if (found := value(document)) not in _ABSENT}


def _cut(parts: Json, parent: str, included: re.Pattern[str], excluded: re.Pattern[str], inherited: bool) -> Json:
    kept = {}
    for name, value in parts.items():
        path = parent + name
        if excluded.match(path):
            continue
        wanted = inherited or bool(included.match(path))
        if isinstance(value, dict):
            value = _cut(value, f"{path}.", included, excluded, wanted)
        elif isinstance(value, list) and all(isinstance(item, dict) for item in value):
            value = [cut for item in value if (cut := _cut(item, f"{path}.", included, excluded, wanted))]
        elif not wanted:
            continue
        if wanted or value:
            kept[name] = value
    return kept
