"""A shopper's search and its answer, shared by the API, the storefront and the admin."""

from typing import Any, Literal, TypeAlias

from msgspec import Struct

from config import limits
from search.query.document import Document, Price, Variant
from search.query.explanation import Explanation
from search.query.request import Similarity
from search.query.tree import Query
from search.ranking.config import Pin, Rule
from search.ranking.reading import Reading

Sort: TypeAlias = Literal["relevance", "price_asc", "price_desc", "best_selling", "newest"]


class SearchParams(Struct, frozen=True, kw_only=True):
    q: str = ""
    brands: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()  # a path takes in everything under it
    attributes: dict[str, tuple[str, ...]] = {}
    price_min: float | None = None
    price_max: float | None = None
    in_stock: bool | None = None
    sort: Sort = "relevance"
    ranking: Literal["default", "classic"] = "default"
    prefix: bool = False  # the last word may be unfinished
    verbatim: bool = False  # no correction and no price phrase
    size: int = 24
    cursor: str | None = None
    facets: tuple[str, ...] = ()  # brand, category, price, in_stock, attr.NAME, or attributes for all of them
    facet_size: int = 10
    explain: bool = False
    # For adapters; no URL parameter sets these.
    category_facet_size: int = limits.FACET_VALUES
    offset: int = 0
    descriptions: bool = False
    query_id: str = ""  # later pages take it from the cursor
    extra_filter: Query | None = None
    extra_variant_filter: Query | None = None


class Plan(Struct, frozen=True):
    """What a search runs, before paging and facets."""

    reading: Reading
    query: Query  # the ranking tree, without the shopper's filters
    filters: dict[str, Query]  # by name: brand, category, variants, hidden, extra
    similarity: Similarity
    rules: tuple[Rule, ...]  # those that applied
    pins: tuple[Pin, ...]
    variant_conditions: dict[str, Query] = {}  # what `variants` asks of one variant: price, in_stock, attr.NAME, extra


class ProductHit(Struct, gc=False):
    document: Document
    score: float
    name_html: str  # escaped, with <mark> around the words that matched
    price: Price  # the cheapest matching variant's
    list_price: Price
    variant: Variant | None  # the variant that the filters or the words singled out
    pinned: bool = False
    explanation: Explanation | None = None


class SearchPage(Struct):
    total: int
    hits: list[ProductHit]
    # price is {"min", "max"}; the others are [{"value", "count"}], with attributes under "attr.NAME".
    facets: dict[str, Any]
    next_cursor: str | None
    position: int  # how many hits came before this page
    corrected_query: str | None
    dropped_words: list[str]  # words that some or all of the hits lack
    plan: Plan
    query_id: str
    took_ms: float


class Suggestions(Struct):
    queries: list[str]
    categories: list[str]
    products: list[ProductHit]
