"""Query DSL to query tree: the table of clauses, and the clauses that hold others.

As in Lucene, a boost is handed down to the leaves. That is why it shows in a term's explanation,
and why it does not scale the functions of a `function_score`.
"""

from collections.abc import Callable
from typing import Any, Literal

from config import limits
from search.dsl import full_text, term_level
from search.dsl.context import Context
from search.dsl.functions import FunctionOptions, function_source, rank_feature
from search.dsl.options import (
    LARGEST_FLOAT,
    Clause,
    Illegal,
    Json,
    Malformed,
    Name,
    Share,
    Weight,
    listed,
    only_entry,
    read,
    shortened,
)
from search.query.tree import AnyVariant, Bool, Function, FunctionScore, MatchAll, Query

EVERYTHING: Json = {"match_all": {}}


class BoolOptions(Clause, kw_only=True):
    must: Any = ()
    should: Any = ()
    filter: Any = ()
    must_not: Any = ()
    minimum_should_match: Name | int | None = None


class DisMaxOptions(Clause, kw_only=True):
    queries: Any
    tie_breaker: Share = 0.0


class ConstantScoreOptions(Clause, kw_only=True):
    filter: Any


class NestedOptions(Clause, kw_only=True):
    path: Literal["variants"]
    query: Any
    score_mode: Literal["none", "avg", "sum", "max", "min"] = "avg"


class FilteredFunctionOptions(FunctionOptions, kw_only=True):
    filter: Any = None


class FunctionScoreOptions(FunctionOptions, kw_only=True):
    query: Any = None
    functions: list[Any] = []
    score_mode: Literal["multiply", "sum", "avg", "first", "max", "min"] = "multiply"
    boost_mode: Literal["multiply", "replace", "sum", "avg", "max", "min"] = "multiply"
    max_boost: Weight | None = None
    boost: Weight = 1.0


def parse_query(context: Context, given: Any, boost: float = 1.0) -> Query:
    name, body = only_entry("query", given, "clause, such as match or bool")
    if name not in CLAUSES:
        raise Malformed(f"The query [{shortened(name)}] is not supported. Use one of: {', '.join(CLAUSES)}.", name)
    if context.depth == limits.DSL_DEPTH:
        raise Illegal(f"The query is nested more than {limits.DSL_DEPTH} deep. Flatten it.", "query")
    if boost > LARGEST_FLOAT:
        raise Illegal("Nested values of [boost] multiply to more than a score can hold. Lower them.", "boost")
    context.spend_clauses(1)
    context.depth += 1
    query = CLAUSES[name](context, body, boost)
    context.depth -= 1
    return query


def parse_filter(context: Context, given: Any) -> Query:
    scored, context.scored = context.scored, False
    query = parse_query(context, given)
    context.scored = scored
    return query


def _bool(context: Context, body: Any, boost: float) -> Query:
    options = read("bool", body, BoolOptions)
    boost *= options.boost
    must = tuple([parse_query(context, clause, boost) for clause in listed(options.must)])
    should = tuple([parse_query(context, clause, boost) for clause in listed(options.should)])
    filters = tuple([parse_filter(context, clause) for clause in listed(options.filter)])
    must_not = tuple([parse_filter(context, clause) for clause in listed(options.must_not)])
    required = full_text.minimum_should(options.minimum_should_match, len(should))
    if not (must or should or filters or must_not):
        return context.constant(MatchAll(), boost)
    if should and not (must or filters):
        required = required or 1
    return Bool(must, should, filters, must_not, required)


def _dis_max(context: Context, body: Any, boost: float) -> Query:
    options = read("dis_max", body, DisMaxOptions)
    queries = [parse_query(context, clause, boost * options.boost) for clause in listed(options.queries)]
    if not queries:
        raise Malformed("[dis_max] needs at least one clause in [queries].", "queries")
    return full_text.best_of(context, queries, options.tie_breaker)


def _constant_score(context: Context, body: Any, boost: float) -> Query:
    options = read("constant_score", body, ConstantScoreOptions)
    return context.constant(parse_filter(context, options.filter), boost * options.boost)


def _nested(context: Context, body: Any, boost: float) -> Query:
    options = read("nested", body, NestedOptions)
    if context.in_variants:
        raise Illegal("[nested] cannot hold another [nested]: variants have no parts.", "nested")
    if context.scored and options.score_mode != "none":
        raise Illegal("[nested] does not score. Put it in a filter, or set [score_mode] to none.", "score_mode")
    context.in_variants = True
    query = parse_filter(context, options.query)
    context.in_variants = False
    return AnyVariant(query)


def _function_score(context: Context, body: Any, boost: float) -> Query:
    options = read("function_score", body, FunctionScoreOptions)
    if options.functions and options.is_given():
        raise Illegal("[function_score] takes [functions] or a single function, not both.", "functions")
    query = parse_query(context, EVERYTHING if options.query is None else options.query, boost * options.boost)
    context.spend_clauses(len(options.functions))
    functions = [_function(context, options, None)] if options.is_given() else []
    for given in options.functions:
        function = read("functions", given, FilteredFunctionOptions)
        functions.append(_function(context, function, function.filter))
    if not functions or not context.scored:
        return query
    # Elasticsearch takes a lone, unfiltered function as it is, where `avg` would divide its weight away.
    lone = len(functions) == 1 and functions[0].filter in (None, MatchAll())
    score_mode = "first" if lone and options.score_mode in ("avg", "sum") else options.score_mode
    return FunctionScore(query, tuple(functions), score_mode, options.boost_mode, options.max_boost)


def _function(context: Context, options: FunctionOptions, condition: Any) -> Function:
    return Function(
        function_source(context, options),
        1.0 if options.weight is None else options.weight,
        None if condition is None else parse_filter(context, condition),
    )


CLAUSES: dict[str, Callable[[Context, Any, float], Query]] = {
    "match": full_text.match,
    "multi_match": full_text.multi_match,
    "match_phrase": full_text.match_phrase,
    "term": term_level.term,
    "terms": term_level.terms,
    "range": term_level.range_,
    "exists": term_level.exists,
    "ids": term_level.ids,
    "prefix": term_level.prefix,
    "wildcard": term_level.wildcard,
    "fuzzy": term_level.fuzzy,
    "match_all": term_level.match_all,
    "match_none": term_level.match_none,
    "bool": _bool,
    "dis_max": _dis_max,
    "constant_score": _constant_score,
    "nested": _nested,
    "function_score": _function_score,
    "rank_feature": rank_feature,
}
