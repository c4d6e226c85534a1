"""`sort` and `search_after`, and the sort values that a hit shows."""

from typing import Any, Literal

from config import limits
from search.dsl.fields import FIELDS, field_of_kind
from search.dsl.options import Illegal, Number, Options, Value, as_text, listed, only_entry, read
from search.query.request import SCORE, SortKey, SortValue

BY_SCORE = (SortKey(SCORE, descending=True),)

_PAST_EVERY_ID = float(2**53)
_INDEX_ORDER = ("_doc", "_shard_doc")


class SortOptions(Options):
    order: Literal["asc", "desc", "ASC", "DESC"] | None = None
    missing: Literal["_last"] = "_last"


def sort_keys(given: Any) -> tuple[SortKey, ...]:
    keys = listed(given)
    if len(keys) > limits.DSL_SORT_KEYS:
        raise Illegal(f"[sort] takes at most {limits.DSL_SORT_KEYS} keys.", "sort")
    return tuple(map(_sort_key, keys))


def _sort_key(given: Any) -> SortKey:
    name, how = (given, {}) if isinstance(given, str) else only_entry("sort", given, "field")
    if name in ("_script", "_geo_distance"):
        raise Illegal(f"[sort] does not support [{name}]. Sort by a field or by _score.", name)
    order = read("sort", how if isinstance(how, dict) else {"order": how}, SortOptions).order
    if name == SCORE:
        return SortKey(SCORE, order not in ("asc", "ASC"))
    field = field_of_kind(
        "sort", "id" if name in _INDEX_ORDER else name, "keyword", "double", "long", "date", "boolean"
    )
    if field.prefix:
        raise Illegal(f"[sort] does not support attributes, such as [{name}].", name)
    return SortKey(field.name, order in ("desc", "DESC"))


def position_after(given: list[Value | None], keys: tuple[SortKey, ...], now: int) -> tuple[SortValue, ...]:
    """The values may end with the product's id, as they do under a point in time. Without it, ties are skipped."""
    if not keys or len(given) - len(keys) not in (0, 1):
        raise Illegal(
            f"[search_after] has {len(given)} value(s) but [sort] has {len(keys)}. Send the last hit's [sort] with"
            " the same sort.",
            "search_after",
        )
    values = [_sort_value(key, value, now) for key, value in zip((*keys, SortKey("id")), given, strict=False)]
    return (*values, _PAST_EVERY_ID)[: len(keys) + 1]


def _sort_value(key: SortKey, value: Value | None, now: int) -> SortValue:
    if key.field in (SCORE, "id"):
        return read("search_after", value, Number)
    if value is None:
        return None
    field = FIELDS[key.field]
    return as_text(value) if field.has_terms else field.number(value, now)


def shown_values(values: tuple[SortValue, ...], keys: tuple[SortKey, ...], with_id: bool) -> list[SortValue]:
    if with_id and keys[-1].field != "id":
        keys += (SortKey("id"),)
    return [
        value if value is None or key.field == SCORE else FIELDS[key.field].shown(value)
        for key, value in zip(keys, values, strict=False)
    ]
