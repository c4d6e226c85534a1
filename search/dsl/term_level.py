"""Clauses that look for values as they are given, with no analysis."""

import re
from datetime import UTC
from math import log
from typing import Any, Literal, TypeVar

from search.dsl.context import Context
from search.dsl.dates import time_zone
from search.dsl.fields import Field
from search.dsl.options import (
    Clause,
    Count,
    Illegal,
    Name,
    Options,
    Value,
    Weight,
    as_text,
    only_entry,
    read,
    shortened,
)
from search.dsl.related_terms import Fuzziness, fuzzy_term
from search.query.tree import AnyOf, Exists, Ids, MatchAll, MatchNone, Prefix, Query, Range, Rarity, Term, either

T = TypeVar("T")

_PREFIX_PATTERN = re.compile(r"((?:[^\\*?]|\\.)+)(\*?)", re.DOTALL)


class OneValue(Clause, kw_only=True):
    value: Value


class GivenRarity(Options):
    matching: Count
    total: Count


class TermOptions(OneValue, kw_only=True):
    rarity: GivenRarity | None = None


class FuzzyOptions(OneValue, kw_only=True):
    fuzziness: Name | int = "AUTO"
    prefix_length: Count = 0
    max_expansions: Count = 50
    transpositions: bool = True


class RangeOptions(Clause, kw_only=True):
    gt: Value | None = None
    gte: Value | None = None
    lt: Value | None = None
    lte: Value | None = None
    time_zone: Name | None = None
    format: Literal["epoch_millis", "strict_date_optional_time", "strict_date_optional_time||epoch_millis"] | None = (
        None
    )


class ExistsOptions(Clause, kw_only=True):
    field: str


class IdsOptions(Clause, kw_only=True):
    values: list[Value]


def field_and_options(context: Context, name: str, body: Any, shape: type[T], short: str) -> tuple[Field, T]:
    """Reads {FIELD: {options}}, or {FIELD: value} where the value is the option named `short`."""
    field, given = only_entry(name, body, "field")
    return context.field(field), read(name, given if isinstance(given, dict) else {short: given}, shape)


def equal_to(context: Context, field: Field, value: Value, boost: float) -> Query:
    if field.name == "_id":
        return context.constant(AnyOf("_id", (as_text(value),)), boost)
    if field.has_terms:
        return Term(field.name, field.term(value), boost)
    condition = _column_equals(context, field, value)
    if field.kind == "boolean" and context.scored:
        # Elasticsearch indexes a boolean as a term, whose BM25 score is its idf.
        matching, total = context.catalogue.count([condition, MatchAll()])
        boost *= log(1 + (total - matching + 0.5) / (matching + 0.5))
    return context.constant(condition, boost)


def _column_equals(context: Context, field: Field, value: Value) -> Range:
    return Range(field.name, field.number(value, context.now), field.number(value, context.now, round_up=True))


def match_all(context: Context, body: Any, boost: float) -> Query:
    return context.constant(MatchAll(), boost * read("match_all", body, Clause).boost)


def match_none(context: Context, body: Any, boost: float) -> Query:
    read("match_none", body, Clause)
    return MatchNone()


def term(context: Context, body: Any, boost: float) -> Query:
    field, options = field_and_options(context, "term", body, TermOptions, "value")
    if (rarity := options.rarity) is None:
        return equal_to(context, field, options.value, boost * options.boost)
    if not field.has_terms or rarity.matching > rarity.total:
        raise Illegal("[rarity] needs a text or keyword field, and [matching] no larger than [total].", "rarity")
    return Term(field.name, field.term(options.value), boost * options.boost, Rarity(rarity.matching, rarity.total))


def terms(context: Context, body: Any, boost: float) -> Query:
    if isinstance(body, dict) and "boost" in body:
        body = dict(body)
        boost *= read("boost", body.pop("boost"), Weight)
    name, given = only_entry("terms", body, "field")
    field = context.field(name)
    if isinstance(given, dict):
        raise Illegal("[terms] does not support a lookup. List the values.", "terms")
    values = read("terms", given, list[Value])
    context.spend_values(len(values))
    if field.has_terms:
        return context.constant(AnyOf(field.name, tuple(map(field.term, values))), boost)
    if field.name == "id":
        return context.constant(Ids(tuple(read("terms", values, list[Count]))), boost)
    context.spend_clauses(len(values))
    return context.constant(either(*(_column_equals(context, field, value) for value in values)), boost)


def ids(context: Context, body: Any, boost: float) -> Query:
    options = read("ids", body, IdsOptions)
    context.spend_values(len(options.values))
    field = context.field("_id")
    return context.constant(AnyOf(field.name, tuple(map(field.term, options.values))), boost * options.boost)


def exists(context: Context, body: Any, boost: float) -> Query:
    options = read("exists", body, ExistsOptions)
    field = context.field(options.field)
    condition = Prefix(field.name, field.prefix) if field.prefix else Exists(field.name)
    return context.constant(condition, boost * options.boost)


def range_(context: Context, body: Any, boost: float) -> Query:
    name, given = only_entry("range", body, "field")
    field, options = context.field(name), read("range", given, RangeOptions)
    if None not in (options.gt, options.gte) or None not in (options.lt, options.lte):
        raise Illegal("[range] takes one of [gt] and [gte], and one of [lt] and [lte].", name)
    if field.kind != "date" and (options.time_zone or options.format):
        raise Illegal(f"[time_zone] and [format] need a date field, and [{name}] is {field.kind}.", name)
    include_low, include_high = options.gt is None, options.lt is None
    low, high = options.gte if include_low else options.gt, options.lte if include_high else options.lt
    if field.has_terms:
        # With no upper bound, an attribute's range still ends where its terms do.
        last = field.prefix + "\U0010ffff" if field.prefix else None
        bounds: tuple[Any, Any] = (field.term("" if low is None else low), last if high is None else field.term(high))
    else:
        zone = time_zone(options.time_zone) if options.time_zone else UTC
        bounds = (
            None if low is None else field.number(low, context.now, not include_low, zone),
            None if high is None else field.number(high, context.now, include_high, zone),
        )
    return context.constant(Range(field.name, *bounds, include_low, include_high), boost * options.boost)


def prefix(context: Context, body: Any, boost: float) -> Query:
    field, options = field_and_options(context, "prefix", body, OneValue, "value")
    return context.constant(Prefix(with_terms("prefix", field).name, field.term(options.value)), boost * options.boost)


def wildcard(context: Context, body: Any, boost: float) -> Query:
    field, options = field_and_options(context, "wildcard", body, OneValue, "value")
    pattern = as_text(options.value)
    if not (match := _PREFIX_PATTERN.fullmatch(pattern)):
        problem = "a leading wildcard" if pattern.startswith(("*", "?")) else "this pattern"
        raise Illegal(f"[wildcard] does not support {problem}: [{shortened(pattern)}]. Only a final * is.", "wildcard")
    start = with_terms("wildcard", field).term(re.sub(r"\\(.)", r"\1", match[1], flags=re.DOTALL))
    condition = Prefix(field.name, start) if match[2] else AnyOf(field.name, (start,))
    return context.constant(condition, boost * options.boost)


def fuzzy(context: Context, body: Any, boost: float) -> Query:
    field, options = field_and_options(context, "fuzzy", body, FuzzyOptions, "value")
    fuzziness = Fuzziness.of(options.fuzziness, options.prefix_length, options.max_expansions, options.transpositions)
    return fuzzy_term(context, with_terms("fuzzy", field), field.term(options.value), fuzziness, boost * options.boost)


def with_terms(name: str, field: Field) -> Field:
    if not field.has_terms:
        raise Illegal(f"[{name}] needs a text or keyword field, and [{field.name}] is {field.kind}.", field.name)
    return field
