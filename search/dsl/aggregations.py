"""Aggregations: each asks the backend for facets, and words their answers as Elasticsearch does."""

from collections.abc import Callable, Iterator
from math import inf
from typing import Annotated, Any, NamedTuple, TypeAlias

import numpy as np
from msgspec import Meta, field

from config import limits
from search.dsl.context import Context
from search.dsl.dates import iso
from search.dsl.fields import Field, field_of_kind
from search.dsl.options import Illegal, Json, Malformed, Name, Options, Value, only_entry, read, shortened
from search.query.request import Facet, Stats, StatsFacet, TermsFacet
from search.query.tree import Range

Answers: TypeAlias = Iterator[Any]  # the backend's Buckets and Stats, in the order asked

_STATISTICS = ("min", "max", "avg", "sum")


class Aggregation(NamedTuple):
    facets: list[Facet]
    answer: Callable[[Answers], Json]


class OnField(Options, kw_only=True):
    field: str


class TermsOptions(OnField, kw_only=True):
    size: Annotated[int, Meta(ge=1, le=limits.DSL_BUCKETS)] = 10


class Bounds(Options):
    key: Name | None = None
    low: Value | None = field(default=None, name="from")
    high: Value | None = field(default=None, name="to")


class RangeOptions(OnField, kw_only=True):
    ranges: Annotated[list[Bounds], Meta(min_length=1)]
    keyed: bool = False


def parse_aggregations(context: Context, given: Json) -> dict[str, Aggregation]:
    if len(given) > limits.FACETS:
        raise Illegal(f"A request takes at most {limits.FACETS} aggregations.", "aggs")
    aggregations = {name: _aggregation(context, name, body) for name, body in given.items()}
    facets = (facet for aggregation in aggregations.values() for facet in aggregation.facets)
    if sum(facet.size for facet in facets if isinstance(facet, TermsFacet)) > limits.DSL_BUCKETS:
        raise Illegal(f"The [size] of all [terms] aggregations may add up to {limits.DSL_BUCKETS}.", "size")
    return aggregations


def _aggregation(context: Context, name: str, body: Any) -> Aggregation:
    if isinstance(body, dict) and ("aggs" in body or "aggregations" in body):
        raise Illegal(f"Sub-aggregations ([aggs] inside [{shortened(name)}]) are not supported.", "aggs")
    kind, options = only_entry(shortened(name), body, "aggregation type")
    if kind == "terms":
        return _terms(read(kind, options, TermsOptions))
    if kind == "range":
        return _ranges(context, read(kind, options, RangeOptions))
    if kind == "stats" or kind in _STATISTICS:
        column = field_of_kind(kind, read(kind, options, OnField).field, "double", "long", "date", "boolean")
        return Aggregation([StatsFacet(field=column.name)], lambda answers: _stats(kind, column, next(answers)))
    supported = ", ".join(("terms", "range", "stats", *_STATISTICS))
    raise Malformed(f"The aggregation [{shortened(kind)}] is not supported. Use one of: {supported}.", kind)


def _terms(options: TermsOptions) -> Aggregation:
    counted = field_of_kind("terms", options.field, "keyword", "double", "long", "date", "boolean")

    def bucket(value: Any, count: int) -> Json:
        if counted.kind in ("date", "boolean"):
            text = iso(value) if counted.kind == "date" else str(bool(value)).lower()
            return {"key": counted.shown(value), "key_as_string": text, "doc_count": count}
        return {"key": counted.shown(value), "doc_count": count}

    def answer(answers: Answers) -> Json:
        found = next(answers)
        buckets = [bucket(value, count) for value, count in found.counts]
        return {"doc_count_error_upper_bound": 0, "sum_other_doc_count": found.others, "buckets": buckets}

    return Aggregation([TermsFacet(field=counted.name, size=options.size, prefix=counted.prefix)], answer)


def _stats(kind: str, column: Field, stats: Stats) -> Json:
    average = stats.sum / stats.count if stats.count else None
    values = dict(zip(_STATISTICS, (stats.min, stats.max, average, stats.sum), strict=True))
    shown: Json = values if kind == "stats" else {"value": values[kind]}
    if column.kind == "date" and stats.count:
        # A sum of dates is no date.
        shown |= {f"{name}_as_string": iso(value) for name, value in shown.items() if "sum" not in (name, kind)}
    return {"count": stats.count, **shown} if kind == "stats" else shown


def _ranges(context: Context, options: RangeOptions) -> Aggregation:
    column = field_of_kind("range", options.field, "double", "long", "date")
    context.spend_clauses(len(options.ranges))
    buckets = sorted(
        (_range_bucket(column, bounds, context.now) for bounds in options.ranges),
        key=lambda bucket: (bucket.get("from", -inf), bucket.get("to", inf)),
    )

    def answer(answers: Answers) -> Json:
        counted = [bucket | {"doc_count": next(answers).count} for bucket in buckets]
        return {"buckets": {bucket.pop("key"): bucket for bucket in counted} if options.keyed else counted}

    ranges = (Range(column.name, bucket.get("from"), bucket.get("to"), include_high=False) for bucket in buckets)
    return Aggregation([StatsFacet(field=column.name, filter=within) for within in ranges], answer)


def _range_bucket(column: Field, bounds: Bounds, now: int) -> Json:
    bucket: Json = {}
    labels = []
    for end, given in (("from", bounds.low), ("to", bounds.high)):
        label = "*"
        if given is not None:
            bucket[end] = float(column.number(given, now))
            label = _java_double(bucket[end])
            if column.kind == "date":
                label = bucket[f"{end}_as_string"] = iso(bucket[end])
        labels.append(label)
    return {"key": "-".join(labels) if bounds.key is None else bounds.key, **bucket}


def _java_double(value: float) -> str:
    """Clients look buckets up by key, and Java writes ten million, an ordinary price in dong, as 1.0E7."""
    if not value or 1e-3 <= abs(value) < 1e7:
        return repr(value)
    digits, _, exponent = np.format_float_scientific(value, trim="0").partition("e")
    return f"{digits}E{int(exponent)}"
