"""How a shopper's words were understood. A cursor carries it, so that later pages agree."""

from collections.abc import Sequence
from typing import Literal, Protocol

from msgspec import Struct

from search.query.request import SearchRequest, SearchResult
from search.query.tree import Query


class Catalogue(Protocol):
    """All that ranking may ask about a shop's active products."""

    def search(self, request: SearchRequest) -> SearchResult: ...

    def count(self, queries: Sequence[Query]) -> list[int]: ...

    def terms_starting(self, field: str, prefix: str, limit: int) -> list[tuple[str, int]]: ...

    def terms_near(self, field: str, term: str, edits: int) -> list[tuple[str, int, int]]: ...


class Word(Struct, frozen=True, gc=False, array_like=True):
    typed: str  # as the shopper wrote it; empty for the second half of a word that was split
    text: str  # what is searched: folded, and corrected if need be
    spelt: str  # the same with the accents that the shopper gave it
    products: int = 0  # active products that have it
    corrected: bool = False
    optional: bool = False  # a word such as "for", which scores but is never required
    share: float = 1.0  # less where it mostly occurs beside its neighbour, since the two then say one thing


class Alternative(Struct, frozen=True, gc=False, array_like=True):
    """Another way to satisfy `words[start:end]`. A "code" or a "prefix" matches any term that it begins."""

    start: int
    end: int
    words: tuple[str, ...]
    kind: Literal["synonym", "spelling", "typo", "completion", "prefix", "code"]
    products: int = 0


class PricePhrase(Struct, frozen=True):
    text: str  # as typed, such as "dưới 300k"
    low: float | None = None
    high: float | None = None


class Reading(Struct, frozen=True, omit_defaults=True):
    text: str = ""  # the query without its price phrase
    words: tuple[Word, ...] = ()
    alternatives: tuple[Alternative, ...] = ()
    required: int = 0  # how many of the words that are not optional a product must have; 0 if only `closest` match
    closest: tuple[int, ...] = ()  # the ids of a few products that are shown though they may have fewer
    code: str = ""  # set when the whole query is a SKU or barcode of the shop
    price: PricePhrase | None = None
    catalogue_size: int = 0
