"""Scores that come from a product's numbers: the functions of `function_score`, and `rank_feature`."""

from collections.abc import Hashable
from functools import lru_cache
from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta

from config import limits
from search.dsl.context import Catalogue, Context
from search.dsl.dates import duration
from search.dsl.fields import field_of_kind
from search.dsl.options import (
    LARGEST_FLOAT,
    Clause,
    Illegal,
    Json,
    Number,
    Options,
    Positive,
    Value,
    Weight,
    only_entry,
    read,
)
from search.query.request import Buckets, SearchRequest, TermsFacet
from search.query.tree import Decay, FieldValue, Modifier, Query, Range, RankFeature

_DECAY_SHAPES: tuple[Literal["gauss", "exp", "linear"], ...] = ("gauss", "exp", "linear")
_DROPPED_BITS = 15  # Lucene keeps the top 17 bits of a feature's 32-bit float


class FieldValueOptions(Options):
    field: str
    factor: Number = 1.0
    modifier: Modifier = "none"
    missing: Number | None = None


class DecayOptions(Options, kw_only=True):
    origin: Value | None = None
    scale: Value
    offset: Value = 0
    decay: Annotated[float, Meta(gt=0, lt=1)] = 0.5


class FunctionOptions(Options, kw_only=True):
    weight: Weight | None = None
    field_value_factor: Json | None = None
    gauss: Json | None = None
    exp: Json | None = None
    linear: Json | None = None

    def is_given(self) -> bool:
        return any(getattr(self, name) is not None for name in FunctionOptions.__struct_fields__)


class Saturation(Options):
    pivot: Positive | None = None


class Sigmoid(Options):
    pivot: Positive
    exponent: Positive


class Logarithm(Options):
    scaling_factor: Annotated[float, Meta(ge=1, le=LARGEST_FLOAT)]


class RankFeatureOptions(Clause, kw_only=True):
    field: str
    saturation: Saturation | None = None
    sigmoid: Sigmoid | None = None
    log: Logarithm | None = None
    linear: Options | None = None


def function_source(context: Context, options: FunctionOptions) -> FieldValue | Decay | None:
    sources: list[FieldValue | Decay] = [
        _decay(context, shape, body) for shape in _DECAY_SHAPES if (body := getattr(options, shape)) is not None
    ]
    if options.field_value_factor is not None:
        factor = read("field_value_factor", options.field_value_factor, FieldValueOptions)
        field = field_of_kind("field_value_factor", factor.field, "long", "double", "date", "boolean")
        sources.append(FieldValue(field.name, factor.factor, factor.modifier, factor.missing))
    if len(sources) > 1 or not options.is_given():
        raise Illegal("Each of [functions] takes a weight, one function, or both.", "functions")
    return sources[0] if sources else None


def _decay(context: Context, shape: Literal["gauss", "exp", "linear"], body: Json) -> Decay:
    name, given = only_entry(shape, body, "field")
    field, options = field_of_kind(shape, name, "long", "double", "date"), read(shape, given, DecayOptions)
    if field.kind == "date":
        scale: float = duration("scale", str(options.scale))
        offset: float = duration("offset", str(options.offset))
    else:
        scale, offset = field.number(options.scale, context.now), field.number(options.offset, context.now)
    if scale <= 0 or offset < 0 or (options.origin is None and field.kind != "date"):
        raise Illegal(f"[{shape}] needs an [origin], a [scale] above 0 and an [offset] of at least 0.", shape)
    origin = context.now if options.origin is None else field.number(options.origin, context.now)
    return Decay(shape, field.name, origin, scale, offset, options.decay)


def rank_feature(context: Context, body: Any, boost: float) -> Query:
    options = read("rank_feature", body, RankFeatureOptions)
    field = field_of_kind("rank_feature", context.field(options.field).name, "long", "double").name
    boost *= options.boost
    if sum(shape is not None for shape in (options.saturation, options.sigmoid, options.log, options.linear)) > 1:
        raise Illegal("[rank_feature] takes one of [saturation], [sigmoid], [log] and [linear].", "rank_feature")
    if not context.scored:
        return Range(field, 0, include_low=False)
    if options.sigmoid:
        return RankFeature(field, "sigmoid", options.sigmoid.pivot, options.sigmoid.exponent, boost)
    if options.log:
        return RankFeature(field, "log", options.log.scaling_factor, boost=boost)
    if options.linear:
        return RankFeature(field, "linear", boost=boost)
    pivot = options.saturation.pivot if options.saturation else None
    return RankFeature(field, "saturation", pivot or _default_pivot(context.catalogue, field), boost=boost)


@lru_cache(maxsize=limits.OPEN_SHOPS)
def _known_pivots(shop: Hashable, view: str) -> dict[str, float]:
    return {}


def _default_pivot(catalogue: Catalogue, field: str) -> float:
    pivots = _known_pivots(catalogue.shop, catalogue.keep())
    if field not in pivots:
        pivots[field] = _typical_value(catalogue, field)
    return pivots[field]


def _typical_value(catalogue: Catalogue, field: str) -> float:
    """Lucene's default pivot: the mean of the values' bit patterns, which is near their geometric mean."""
    facet = TermsFacet(field=field, size=limits.DSL_BUCKETS)
    [buckets] = catalogue.search(SearchRequest(Range(field, 0, include_low=False), 0, facets=(facet,))).facets
    if not isinstance(buckets, Buckets) or not buckets.counts:
        return 1.0
    values, counts = zip(*buckets.counts, strict=True)
    mean = np.float32(np.average(np.array(values, np.float32).view(np.int32) >> _DROPPED_BITS, weights=counts))
    return float(np.int32(int(mean) << _DROPPED_BITS).view(np.float32))
