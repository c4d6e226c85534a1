"""The query tree: inert, hashable data that every backend translates.

Terms are already analysed, and fields are named in `search.query.fields`. Scores are never negative.
A node's `signal` names its part of the score in an explanation, and changes nothing else.
"""

from typing import Literal, TypeAlias

from msgspec import Struct


class Node(Struct, frozen=True, gc=False, tag=True, omit_defaults=True):
    pass


class MatchAll(Node, frozen=True):
    """Every product, scoring 0. Wrap it in Constant for a score."""


class MatchNone(Node, frozen=True):
    pass


class Rarity(Struct, frozen=True, gc=False):
    """Replaces a term's own n and N, so that related terms share one idf."""

    matching: int
    total: int


class Term(Node, frozen=True):
    """One term of a text or keyword field, scored by the similarity."""

    field: str
    term: str
    boost: float = 1.0
    rarity: Rarity | None = None
    signal: str = ""


class Phrase(Node, frozen=True):
    """Two or more terms in order, in a field that keeps positions."""

    field: str
    terms: tuple[str, ...]
    boost: float = 1.0
    slop: int = 0
    signal: str = ""


class AnyOf(Node, frozen=True):
    """Any of these terms. Scores 0, as do Prefix, Range, Exists, Ids and AnyVariant."""

    field: str
    terms: tuple[str, ...]


class Prefix(Node, frozen=True):
    field: str
    prefix: str


class Range(Node, frozen=True):
    """Bounds are numbers on a column (dates in epoch milliseconds) and strings on a term field."""

    field: str
    low: float | str | None = None
    high: float | str | None = None
    include_low: bool = True
    include_high: bool = True


class Exists(Node, frozen=True):
    field: str


class Ids(Node, frozen=True):
    ids: tuple[int, ...]


class AnyVariant(Node, frozen=True):
    """One variant meets the whole of `query`, which names only `variants.*` fields."""

    query: "Query"


class Bool(Node, frozen=True):
    """Sums `must` and `should`. `minimum_should` is taken as given: 0 makes `should` optional."""

    must: tuple["Query", ...] = ()
    should: tuple["Query", ...] = ()
    filter: tuple["Query", ...] = ()
    must_not: tuple["Query", ...] = ()
    minimum_should: int = 0
    boost: float = 1.0
    signal: str = ""


class DisMax(Node, frozen=True):
    """The best clause, plus `tie_breaker` times the others."""

    queries: tuple["Query", ...]
    tie_breaker: float = 0.0
    boost: float = 1.0
    signal: str = ""


class Constant(Node, frozen=True):
    filter: "Query"
    score: float = 1.0
    signal: str = ""
    label: str = ""  # what an explanation calls it
    text: str = ""  # the shopper's words that it rewards


Modifier: TypeAlias = Literal["none", "log", "log1p", "log2p", "ln", "ln1p", "ln2p", "square", "sqrt", "reciprocal"]


class FieldValue(Node, frozen=True):
    """modifier(factor x value). A product with no value and no `missing` is an error."""

    field: str
    factor: float = 1.0
    modifier: Modifier = "none"
    missing: float | None = None


class Decay(Node, frozen=True):
    shape: Literal["gauss", "exp", "linear"]
    field: str
    origin: float
    scale: float
    offset: float = 0.0
    decay: float = 0.5


class Function(Node, frozen=True):
    """weight x source, for the products that pass `filter`. With no source, the weight alone."""

    source: FieldValue | Decay | None = None
    weight: float = 1.0
    filter: "Query | None" = None
    signal: str = ""


class FunctionScore(Node, frozen=True):
    query: "Query"
    functions: tuple[Function, ...]
    score_mode: Literal["multiply", "sum", "avg", "first", "max", "min"] = "multiply"
    boost_mode: Literal["multiply", "replace", "sum", "avg", "max", "min"] = "multiply"
    max_boost: float | None = None
    boost: float = 1.0


class RankFeature(Node, frozen=True):
    """Matches products whose value S is above 0. S is cut to 9 significant bits, as in Lucene.

    saturation is S / (S + pivot), sigmoid is the same with both raised to `exponent`,
    log is ln(pivot + S), and linear is S.
    """

    field: str
    shape: Literal["saturation", "sigmoid", "log", "linear"] = "saturation"
    pivot: float = 1.0
    exponent: float = 1.0
    boost: float = 1.0


Query: TypeAlias = (
    MatchAll
    | MatchNone
    | Term
    | Phrase
    | AnyOf
    | Prefix
    | Range
    | Exists
    | Ids
    | AnyVariant
    | Bool
    | DisMax
    | Constant
    | FunctionScore
    | RankFeature
)


def either(*queries: Query, boost: float = 1.0, signal: str = "") -> Bool:
    """At least one of the clauses, with their scores summed."""
    return Bool(should=queries, minimum_should=1, boost=boost, signal=signal)


def where(query: Query, *filters: Query) -> Query:
    """The query with its scores unchanged, over the products that pass every filter."""
    return Bool(must=(query,), filter=filters) if filters else query
