"""What the clauses of one request share: the shop's statistics, the clock and the limits."""

from collections.abc import Hashable, Sequence
from time import time_ns
from typing import Protocol

from config import limits
from search.dsl.fields import Field, field_named
from search.dsl.options import Illegal
from search.query.request import SearchRequest, SearchResult
from search.query.tree import Constant, Query


class Catalogue(Protocol):
    """One view of a shop's index. Fuzzy and blended terms are resolved against it while parsing."""

    @property
    def shop(self) -> Hashable: ...

    def keep(self) -> str:
        """Names this view among the shop's."""

    def search(self, request: SearchRequest) -> SearchResult: ...

    def count(self, queries: Sequence[Query]) -> list[int]: ...

    def terms_near(self, field: str, term: str, edits: int) -> list[tuple[str, int, int]]: ...


class Context:
    def __init__(self, catalogue: Catalogue, now: int | None = None) -> None:
        self.catalogue = catalogue
        self.now = time_ns() // 1_000_000 if now is None else now
        self.scored = True  # false inside a filter, where clauses take their cheapest form
        self.in_variants = False
        self.depth = 0
        self.clauses = 0
        self._values = 0

    def field(self, name: str) -> Field:
        return field_named(name, self.in_variants)

    def constant(self, condition: Query, score: float) -> Query:
        return Constant(condition, score) if self.scored else condition

    def spend_clauses(self, count: int) -> None:
        self.clauses += count
        if self.clauses > limits.DSL_CLAUSES:
            raise Illegal(
                f"The request has more than {limits.DSL_CLAUSES} clauses, counting each word in each field and each"
                " fuzzy expansion. Use fewer, or [terms] for a list of values.",
                "query",
                "too_many_clauses",
            )

    def spend_values(self, count: int) -> None:
        self._values += count
        if self._values > limits.DSL_TERMS:
            raise Illegal(f"The request has more than {limits.DSL_TERMS} values in [terms] and [ids].", "terms")
