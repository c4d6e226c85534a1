"""Clauses that analyse their text as the field was analysed."""

import re
from typing import Any, Literal

from search.dsl.context import Context
from search.dsl.fields import FIELDS, Field, analyser_named, text_fields_like
from search.dsl.options import (
    Clause,
    Count,
    Illegal,
    Malformed,
    Name,
    Names,
    Share,
    Value,
    Weight,
    as_text,
    listed,
    read,
)
from search.dsl.related_terms import Fuzziness, blended_terms, fuzzy_term
from search.dsl.term_level import equal_to, field_and_options, with_terms
from search.query.tree import Bool, DisMax, MatchAll, MatchNone, Phrase, Query, Term

DEFAULT_FIELDS = ("name", "brand", "description")

_REQUIREMENT = re.compile(r"(?:(\d{1,9})<)?([+-]?\d{1,9})(%?)", re.ASCII)


class TextOptions(Clause, kw_only=True):
    query: Value
    analyzer: Name | None = None
    zero_terms_query: Literal["none", "all", "NONE", "ALL"] = "none"


class PhraseOptions(TextOptions, kw_only=True):
    slop: Count = 0


class MatchOptions(TextOptions, kw_only=True):
    operator: Literal["or", "and", "OR", "AND"] = "or"
    minimum_should_match: Name | int | None = None
    fuzziness: Name | int | None = None
    prefix_length: Count = 0
    max_expansions: Count = 50
    fuzzy_transpositions: bool = True
    lenient: bool = False


class MultiMatchOptions(MatchOptions, kw_only=True):
    fields: Names | Name = ()
    type: Literal["best_fields", "most_fields", "cross_fields", "phrase"] = "best_fields"
    tie_breaker: Share | None = None
    slop: Count = 0


def match(context: Context, body: Any, boost: float) -> Query:
    field, options = field_and_options(context, "match", body, MatchOptions, "query")
    return _match(context, field, options, boost * options.boost)


def match_phrase(context: Context, body: Any, boost: float) -> Query:
    field, options = field_and_options(context, "match_phrase", body, PhraseOptions, "query")
    return _phrase(context, field, options, options.slop, boost * options.boost)


def multi_match(context: Context, body: Any, boost: float) -> Query:
    options = read("multi_match", body, MultiMatchOptions)
    _refuse_idle_options(options)
    fields = _boosted_fields(context, options, boost * options.boost)
    tie_breaker = float(options.type == "most_fields") if options.tie_breaker is None else options.tie_breaker
    if options.type == "cross_fields":
        queries = _cross_fields(context, fields, options, tie_breaker)
    elif options.type == "phrase":
        queries = [_phrase(context, field, options, options.slop, weight) for field, weight in fields.items()]
    else:
        queries = [_match(context, field, options, weight) for field, weight in fields.items()]
    return best_of(context, queries, tie_breaker)


def best_of(context: Context, queries: list[Query], tie_breaker: float) -> Query:
    if len(queries) == 1:
        return queries[0]
    if tie_breaker == 1 or not context.scored:
        return Bool(should=tuple(queries), minimum_should=1)
    return DisMax(tuple(queries), tie_breaker)


def minimum_should(given: str | int | None, optional: int) -> int:
    """How many of `optional` clauses must match, for forms such as 2, -1, 75%, -25% and "2<-25% 9<-3"."""
    if given is None:
        return 0
    rules = [_REQUIREMENT.fullmatch(rule) for rule in "<".join(map(str.strip, str(given).split("<"))).split()]
    required = optional
    for rule in rules or [None]:
        if rule is None or (len(rules) > 1 and not rule[1]):
            raise Illegal("[minimum_should_match] must be like 2, -1, 75% or 3<90%.", "minimum_should_match")
        if not rule[1] or optional > int(rule[1]):
            amount = int(optional * int(rule[2]) / 100) if rule[3] else int(rule[2])
            required = optional + amount if int(rule[2]) < 0 else amount
    return max(0, required)


def _refuse_idle_options(options: MultiMatchOptions) -> None:
    phrase = options.type == "phrase"
    idle = {
        "fuzziness": options.fuzziness is not None and (phrase or options.type == "cross_fields"),
        "slop": options.slop and not phrase,
        "minimum_should_match": options.minimum_should_match is not None and phrase,
    }
    for name, is_idle in idle.items():
        if is_idle:
            raise Illegal(f"[multi_match] of type [{options.type}] does not support [{name}].", name)


def _boosted_fields(context: Context, options: MultiMatchOptions, boost: float) -> dict[Field, float]:
    fields = {}
    for given in listed(options.fields or DEFAULT_FIELDS):
        name, caret, weight = given.partition("^")
        factor = read("fields", weight, Weight) if caret else 1.0
        like = [field for field in text_fields_like(name) if field.positions or options.type != "phrase"]
        for field in like if like and not context.in_variants else [context.field(name)]:
            fields[field] = boost * factor
    return fields


def _terms(context: Context, field: Field, options: TextOptions) -> list[str]:
    text = as_text(options.query)
    analyser = field.analyser if options.analyzer is None else analyser_named(options.analyzer)
    terms = analyser.terms(text) if analyser else [field.normaliser(text)]
    context.spend_clauses(len(terms))
    return [field.prefix + term for term in terms] if field.prefix else terms


def _without_terms(context: Context, options: TextOptions, boost: float) -> Query:
    return context.constant(MatchAll(), boost) if options.zero_terms_query in ("all", "ALL") else MatchNone()


def _whole_value(context: Context, field: Field, options: TextOptions, boost: float) -> Query:
    try:
        return equal_to(context, field, options.query, boost)
    except (Illegal, Malformed):
        if isinstance(options, MatchOptions) and options.lenient:
            return MatchNone()
        raise


def _match(context: Context, field: Field, options: MatchOptions, boost: float) -> Query:
    if options.fuzziness is None:
        if not field.has_terms or field.name == "_id":
            return _whole_value(context, field, options, boost)
        clauses: list[Query] = [Term(field.name, term, boost) for term in _terms(context, field, options)]
    else:
        fuzziness = Fuzziness.of(
            options.fuzziness, options.prefix_length, options.max_expansions, options.fuzzy_transpositions
        )
        terms = _terms(context, with_terms("fuzziness", field), options)
        clauses = [fuzzy_term(context, field, term, fuzziness, boost) for term in terms]
    return _combined(context, clauses, options, boost)


def _combined(context: Context, words: list[Query], options: MatchOptions, boost: float) -> Query:
    all_required = options.operator in ("and", "AND")
    required = minimum_should(options.minimum_should_match, 0 if all_required else len(words))
    if len(words) < 2:
        return words[0] if words else _without_terms(context, options, boost)
    if all_required:
        return Bool(must=tuple(words), minimum_should=required)
    return Bool(should=tuple(words), minimum_should=required or 1)


def _phrase(context: Context, field: Field, options: TextOptions, slop: int, boost: float) -> Query:
    if not field.has_terms or field.name == "_id":
        return _whole_value(context, field, options, boost)
    terms = _terms(context, field, options)
    if len(terms) < 2:
        return Term(field.name, terms[0], boost) if terms else _without_terms(context, options, boost)
    if not field.positions:
        usable = ", ".join(name for name, other in FIELDS.items() if other.positions)
        raise Illegal(f"Field [{field.name}] keeps no positions. A phrase needs one of: {usable}.", field.name)
    return Phrase(field.name, tuple(terms), boost, slop)


def _cross_fields(
    context: Context, fields: dict[Field, float], options: MultiMatchOptions, tie_breaker: float
) -> list[Query]:
    """Fields that analyse alike are searched as one, word by word."""
    groups: dict[object, list[Field]] = {}
    for field in fields:
        blends = field.has_terms and field.name != "_id" and not field.prefix
        groups.setdefault((options.analyzer or field.analyser or field.normaliser) if blends else field, []).append(
            field
        )
    queries = []
    for group in groups.values():
        if len(group) == 1:
            queries.append(_match(context, group[0], options, fields[group[0]]))
            continue
        by_field = [[Term(f.name, term, fields[f]) for term in _terms(context, f, options)] for f in group]
        words = list(zip(*by_field, strict=True))
        blended = blended_terms(context, words, tie_breaker) if words else []
        queries.append(_combined(context, blended, options, options.boost))
    return queries
