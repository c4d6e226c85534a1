"""What every backend offers. One Index holds one shop."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

from config.errors import NotFound, Unavailable
from search.query.document import Document
from search.query.explanation import Explanation
from search.query.request import SearchRequest, SearchResult, Similarity
from search.query.tree import Query


class IndexUnusable(Unavailable):
    """The index is missing, damaged or of another version, and has to be rebuilt."""

    code = "index_rebuilding"


class SnapshotGone(NotFound):
    code = "snapshot_gone"


class Reader(Protocol):
    """One view of an index."""

    def keep(self) -> str:
        """A token that reopens this view, from any process, for about limits.SNAPSHOT_SECONDS."""

    def search(self, request: SearchRequest) -> SearchResult: ...

    def count(self, queries: Sequence[Query], within: Query) -> list[int]:
        """How many of the products in `within` match each query."""

    def explain(self, query: Query, product_id: int, similarity: Similarity) -> tuple[bool, Explanation]:
        """Whether the product matches, with its score or with the clause that it fails."""

    def terms_starting(self, field: str, prefix: str, limit: int, within: Query) -> list[tuple[str, int]]:
        """The commonest terms with this prefix among the products in `within`, with their counts."""

    def terms_near(self, field: str, term: str, edits: int, within: Query) -> list[tuple[str, int, int]]:
        """(term, edits, count) of each term within `edits` that a product in `within` has. A swap is one edit."""


class Index(Protocol):
    """`apply` and `rebuild` are called with the shop's catalogue lock held."""

    def reader(self, token: str | None = None) -> Reader:
        """The present view, or the one that `Reader.keep` or `open_pit` named."""

    def open_pit(self, seconds: float) -> str:
        """Holds the present view. Refused once the shop has limits.OPEN_PITS."""

    def extend_pit(self, token: str, seconds: float) -> None: ...

    def close_pit(self, token: str) -> bool: ...

    def apply(self, documents: Iterable[Document], deleted_ids: Sequence[int]) -> None:
        """Upserts by id, and deletes those of `deleted_ids` that are not among them, durably.

        Searches see all of it, in one step, on return.
        """

    def rebuild(self, documents: Iterable[Document]) -> None:
        """Replaces everything in one step, while searches go on."""

    def maintain(self) -> None:
        """Housekeeping that may take long, and does not hold up `apply`."""

    def verify(self) -> None:
        """Raises IndexUnusable unless the stored index can be served."""

    def documents(self) -> Iterator[Document]:
        """Everything in the index, in no particular order."""

    def size_in_bytes(self) -> int: ...

    def drop(self) -> None: ...
