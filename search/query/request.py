"""What a backend is asked, and what it answers."""

from typing import Literal, TypeAlias

from msgspec import Struct

from search.query.document import Document
from search.query.explanation import Explanation
from search.query.tree import Query

SCORE = "_score"
SimilarityName: TypeAlias = Literal["bm25", "count", "capped_count", "diminishing", "tf_idf"]
SortValue: TypeAlias = float | str | None  # None: the product has no value, and sorts last


class Similarity(Struct, frozen=True):
    name: SimilarityName = "bm25"
    k1: float = 1.2
    b: float = 0.75


class SortKey(Struct, frozen=True):
    """SCORE, a column or a keyword field. `variants.price` is the lowest among `variants`."""

    field: str
    descending: bool = False
    variants: Query | None = None


class Facet(Struct, frozen=True, kw_only=True):
    """Counts the products that match the request's query and this facet's own filter.

    On a `variants.*` field, only variants that match `variants` are looked at.
    """

    field: str
    filter: Query | None = None
    variants: Query | None = None


class TermsFacet(Facet, frozen=True, kw_only=True):
    """The commonest values of a keyword field or column, ties in order of value."""

    size: int = 10
    prefix: str = ""


class StatsFacet(Facet, frozen=True, kw_only=True):
    summed: bool = True  # otherwise the sum may be left at 0


class Buckets(Struct):
    counts: list[tuple[str | float, int]]
    others: int  # the sum of the counts that `size` cut off


class Stats(Struct):
    count: int
    min: float | None
    max: float | None
    sum: float


class SearchRequest(Struct, frozen=True):
    query: Query
    size: int = 10
    offset: int = 0
    sort: tuple[SortKey, ...] = (SortKey(SCORE, descending=True),)  # the id, ascending, always follows
    after: tuple[SortValue, ...] | None = None  # a hit's `sort`
    post_filter: Query | None = None  # narrows hits and total, but not facets
    facets: tuple[Facet, ...] = ()
    similarity: Similarity = Similarity()
    explain: bool = False
    descriptions: bool = True  # otherwise the hits' descriptions may be left empty


class Hit(Struct, gc=False):
    document: Document
    score: float  # given under every sort
    sort: tuple[SortValue, ...]  # one value a key, then the id
    explanation: Explanation | None = None


class SearchResult(Struct):
    total: int
    hits: list[Hit]
    facets: list[Buckets | Stats]  # in the request's order
