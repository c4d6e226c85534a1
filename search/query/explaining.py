"""Lays out a backend's own numbers for some products as explanations. No score is worked out here."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from msgspec.structs import replace

from search.query import similarity as formulas
from search.query.explanation import Explanation
from search.query.request import Similarity
from search.query.tree import (
    AnyOf,
    AnyVariant,
    Bool,
    Constant,
    Decay,
    DisMax,
    Exists,
    Function,
    FunctionScore,
    Ids,
    MatchAll,
    MatchNone,
    Phrase,
    Prefix,
    Query,
    Range,
    RankFeature,
    Term,
)

_NAMED_TERMS = 8


class LeafCounts(NamedTuple):
    rarities: Sequence[Sequence[float]]  # n and N of each term
    average_length: float
    products: Sequence[Sequence[float]]  # freq and dl for each product; freq is 0 where it does not match


class Evidence(Protocol):
    """Each answer has an item for each of the products being explained."""

    def matches(self, query: Query) -> Sequence[bool]: ...

    def scores(self, query: Query) -> Sequence[float | None]:
        """None for a product that does not match."""

    def counts(self, leaf: Term | Phrase) -> LeafCounts: ...

    def function_scores(self, function: Function, within: Query) -> Sequence[float | None]:
        """Weight x source; None for a product that fails `within` or the function's filter."""


def explain_matches(query: Query, evidence: Evidence, similarity: Similarity) -> list[Explanation | None]:
    """Each product's score with its arithmetic, or None if it does not match."""
    scores = evidence.scores(query)
    if all(score is None for score in scores):
        return [None] * len(scores)
    if isinstance(query, Term | Phrase):
        return _leaves(query, scores, evidence.counts(query), similarity)
    if isinstance(query, Bool | DisMax | FunctionScore) and query.boost != 1:
        boost = Explanation(query.boost, "boost", [])
        plain = explain_matches(replace(query, boost=1.0), evidence, similarity)
        return [
            inner and Explanation(score or 0.0, "product of:", [inner, boost], "product")
            for score, inner in zip(scores, plain, strict=True)
        ]
    if isinstance(query, FunctionScore):
        inner = explain_matches(query.query, evidence, similarity)
        values = [evidence.function_scores(function, query.query) for function in query.functions]
        return [
            base and _function_score(query, score or 0.0, base, row)
            for score, base, *row in zip(scores, inner, *values, strict=True)
        ]
    if isinstance(query, Bool | DisMax):
        clauses = query.must + query.should if isinstance(query, Bool) else query.queries
        children = [explain_matches(clause, evidence, similarity) for clause in clauses]
        return [
            None if score is None else _combined(query, score, [detail for detail in row if detail])
            for score, *row in zip(scores, *children, strict=True)
        ]
    signal, text = (query.signal, query.text) if isinstance(query, Constant) else ("", "")
    description = describe(query)
    return [
        None if score is None else Explanation(score, description, [], signal=signal, text=text) for score in scores
    ]


def explain_one(query: Query, evidence: Evidence, similarity: Similarity) -> tuple[bool, Explanation]:
    [explanation] = explain_matches(query, evidence, similarity)
    return (True, explanation) if explanation else (False, _failure(query, evidence))


def _failure(query: Query, evidence: Evidence) -> Explanation:
    def missed(clauses: Sequence[Query]) -> list[Explanation]:
        return [_failure(clause, evidence) for clause in clauses if not evidence.matches(clause)[0]]

    if isinstance(query, Constant | FunctionScore):
        return _failure(query.filter if isinstance(query, Constant) else query.query, evidence)
    if isinstance(query, DisMax):
        return Explanation(0.0, "No matching clause", missed(query.queries))
    if not isinstance(query, Bool):
        return Explanation(0.0, f"no match on {describe(query)}", [], field=getattr(query, "field", ""))
    causes = missed(query.must + query.filter)
    for clause in query.must_not:
        if evidence.matches(clause)[0]:
            causes.append(Explanation(0.0, f"match on prohibited clause ({describe(clause)})", []))
    if causes:
        return Explanation(0.0, "Failure to meet condition(s) of required/prohibited clause(s)", causes)
    return Explanation(
        0.0, f"Failure to match minimum number of optional clauses: {query.minimum_should}", missed(query.should)
    )


def _leaves(
    leaf: Term | Phrase, scores: Sequence[float | None], counts: LeafCounts, similarity: Similarity
) -> list[Explanation | None]:
    text = leaf.term if isinstance(leaf, Term) else " ".join(leaf.terms)
    description = f"weight({describe(leaf)}), computed as boost * idf * tf from:"
    shared = [Explanation(leaf.boost * formulas.scale(similarity), "boost", [])]
    if similarity.name in formulas.IDF_FORMULAS:
        idfs = [_idf(similarity, n, total) for n, total in counts.rarities]
        shared.append(idfs[0] if len(idfs) == 1 else Explanation(sum(idf.value for idf in idfs), "idf, sum of:", idfs))
    return [
        None
        if score is None
        else Explanation(
            score,
            description,
            [*shared, _tf(similarity, frequency, length, counts.average_length)],
            signal=leaf.signal,
            field=leaf.field,
            text=text,
        )
        for score, (frequency, length) in zip(scores, counts.products, strict=True)
    ]


def _idf(similarity: Similarity, n: float, total: float) -> Explanation:
    return Explanation(
        formulas.idf(formulas.MODELS[similarity.name], n, total),
        f"idf, computed as {formulas.IDF_FORMULAS[similarity.name]} from:",
        [
            Explanation(int(n), "n, number of documents containing term", []),
            Explanation(int(total), "N, total number of documents with field", []),
        ],
    )


def _tf(similarity: Similarity, frequency: float, length: float, average: float) -> Explanation:
    details = [Explanation(frequency, "freq, occurrences of term within document", [])]
    if similarity.name == "bm25":
        details += (
            Explanation(similarity.k1, "k1, term saturation parameter", []),
            Explanation(similarity.b, "b, length normalization parameter", []),
            Explanation(length, "dl, length of field (approximate)" if length >= 40 else "dl, length of field", []),
            Explanation(average, "avgdl, average length of field", []),
        )
    value = formulas.tf(formulas.MODELS[similarity.name], similarity.k1, similarity.b, frequency, length, average)
    return Explanation(value, f"tf, computed as {formulas.TF_FORMULAS[similarity.name]} from:", details)


def _combined(query: Bool | DisMax, score: float, details: list[Explanation]) -> Explanation:
    if isinstance(query, DisMax):
        description = f"max plus {query.tie_breaker:g} times others of:" if query.tie_breaker else "max of:"
        return Explanation(score, description, details, "max", query.signal)
    if len(query.must) == 1 and not query.should and not query.signal:
        return details[0]  # filters add nothing
    return Explanation(score, "sum of:", details, "sum", query.signal)


def _function_score(query: FunctionScore, score: float, base: Explanation, values: list[float | None]) -> Explanation:
    details = [
        Explanation(value, _describe_function(function), [], signal=function.signal, field=_source_field(function))
        for function, value in zip(query.functions, values, strict=True)
        if value is not None
    ]
    if query.max_boost is None and query.boost_mode == query.score_mode == "multiply":
        return Explanation(score, "product of:", [base, *details], "product") if details else base
    details = details or [Explanation(1.0, "No function matched", [])]
    if query.max_boost is None and query.boost_mode == query.score_mode == "sum":
        return Explanation(score, "sum of:", [base, *details], "sum")
    cap = "" if query.max_boost is None else f" up to {query.max_boost:g}"
    description = f"function score, score mode [{query.score_mode}]{cap}, boost mode [{query.boost_mode}], of:"
    return Explanation(score, description, [base, *details])


def _source_field(function: Function) -> str:
    return function.source.field if function.source else ""


def _describe_function(function: Function) -> str:
    source = function.source
    if source is None:
        return f"weight, for {describe(function.filter)}" if function.filter else "weight"
    weight = "" if function.weight == 1 else f" * weight={function.weight:g}"
    if isinstance(source, Decay):
        shape = (
            f"origin={source.origin:.15g}, scale={source.scale:.15g}, offset={source.offset:g}, decay={source.decay:g}"
        )
        return f"{source.shape} decay of {source.field} ({shape}){weight}"
    return f"field value function: {source.modifier}(doc['{source.field}'].value * factor={source.factor:g}){weight}"


def describe(query: Query) -> str:
    """A clause in a line, in the manner of Lucene's query syntax."""
    match query:
        case Term():
            return f"{query.field}:{query.term}"
        case Phrase():
            return f'{query.field}:"{" ".join(query.terms)}"' + (f"~{query.slop}" if query.slop else "")
        case AnyOf():
            more = " ..." if len(query.terms) > _NAMED_TERMS else ""
            return f"{query.field}:({' '.join(query.terms[:_NAMED_TERMS])}{more})"
        case Prefix():
            return f"{query.field}:{query.prefix}*"
        case Range():
            low, high = ("*" if bound is None else bound for bound in (query.low, query.high))
            return f"{query.field}:{'{['[query.include_low]}{low} TO {high}{'}]'[query.include_high]}"
        case Exists():
            return f"{query.field}:*"
        case Ids():
            return describe(AnyOf("id", tuple(map(str, query.ids[: _NAMED_TERMS + 1]))))
        case AnyVariant():
            return f"a variant with {describe(query.query)}"
        case Bool():
            groups = ("+", query.must), ("", query.should), ("#", query.filter), ("-", query.must_not)
            return f"({' '.join(mark + describe(clause) for mark, clauses in groups for clause in clauses)})"
        case DisMax():
            return f"({' | '.join(map(describe, query.queries))})"
        case Constant():
            return query.label or f"ConstantScore({describe(query.filter)})"
        case FunctionScore():
            return f"function score ({describe(query.query)})"
        case RankFeature():
            return f"{query.shape} function of {query.field} (pivot={query.pivot:g})"
        case MatchAll():
            return "*:*"
        case MatchNone():
            return "nothing"
