"""The only door to a backend. It is bound to one shop, whose filter it adds to every query."""

from collections.abc import Sequence

from msgspec.structs import replace

from search.backends import index_of
from search.backends.contract import IndexUnusable, Reader
from search.indexing.drain import heal
from search.query.document import Document
from search.query.explanation import Explanation
from search.query.request import SearchRequest, SearchResult, Similarity, SortKey
from search.query.tree import AnyOf, Bool, Query, Term
from tenants.models import Shop
from tenants.scope import saved

ACTIVE = Term("status", "active")


class SearchRepository:
    """Reads one view of a shop's index: the present one, or the one that `snapshot` names."""

    def __init__(self, shop: Shop, snapshot: str | None = None, *, include_inactive: bool = False) -> None:
        self.shop = saved(shop)
        self._index = index_of(shop)
        tenant = Term("tenantId", shop.slug)
        self._filters: tuple[Query, ...] = (tenant,) if include_inactive else (tenant, ACTIVE)
        self._visible = Bool(filter=self._filters)
        self._reader = self._open(snapshot)

    def _open(self, snapshot: str | None) -> Reader:
        try:
            return self._index.reader(snapshot)
        except IndexUnusable:
            heal(self.shop)
            return self._index.reader(snapshot)

    def search(self, request: SearchRequest) -> SearchResult:
        return self._reader.search(replace(request, query=Bool(must=(request.query,), filter=self._filters)))

    def count(self, queries: Sequence[Query], within: Query | None = None) -> list[int]:
        return self._reader.count(queries, Bool(filter=(*self._filters, within)) if within else self._visible)

    def documents(self, skus: Sequence[str]) -> dict[str, Document]:
        request = SearchRequest(AnyOf("_id", tuple(skus)), size=len(skus), sort=(SortKey("id"),))
        return {hit.document.sku: hit.document for hit in self.search(request).hits}

    def explain(self, query: Query, product_id: int, similarity: Similarity) -> tuple[bool, Explanation]:
        return self._reader.explain(Bool(must=(query,), filter=self._filters), product_id, similarity)

    def terms_starting(self, field: str, prefix: str, limit: int) -> list[tuple[str, int]]:
        return self._reader.terms_starting(field, prefix, limit, self._visible)

    def terms_near(self, field: str, term: str, edits: int) -> list[tuple[str, int, int]]:
        return self._reader.terms_near(field, term, edits, self._visible)

    def keep(self) -> str:
        return self._reader.keep()

    def open_pit(self, seconds: float) -> str:
        return self._index.open_pit(seconds)

    def extend_pit(self, token: str, seconds: float) -> None:
        self._index.extend_pit(token, seconds)

    def close_pit(self, token: str) -> bool:
        return self._index.close_pit(token)
