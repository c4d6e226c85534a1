"""One numbering of the documents in many segments. Each part starts on a fresh word of a bitmap."""

from bisect import bisect_right
from collections.abc import Callable, Hashable, Sequence
from itertools import accumulate
from typing import Any, TypeVar

import numpy as np

from search.engine.kernels.base import bits_of, count_bits, members, ranks_of
from search.engine.kernels.dictionary import merge_spans, spans_between
from search.engine.kernels.stored import joined_terms
from search.engine.kernels.values import commonest, count_terms, gather
from search.engine.layout import END_OF_TERM, FIRST_WORD, Array, Bits
from search.engine.segment import Part

_REMEMBERED = 64

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")


def term_key(term: str) -> bytes:
    return term.encode(errors="surrogatepass")


def as_array(key: bytes) -> Array:
    return np.frombuffer(bytearray(key), np.uint8)


def joined(bitmaps: Sequence[Bits]) -> Bits:
    return bitmaps[0] if len(bitmaps) == 1 else np.concatenate([np.zeros(0, np.int64), *bitmaps])


class Space:
    variants: "Space"  # set on a space of products

    def __init__(
        self, parts: list[Part], live: list[Bits | None], fields: dict[str, int], columns: dict[str, int]
    ) -> None:
        self.parts = parts  # keeps alive the memory that the table points into
        self.fields, self.columns = fields, columns
        self.live = joined([part.everything if bits is None else bits for part, bits in zip(parts, live, strict=True)])
        self.whole = np.array([bits is None for bits in live], np.bool_)
        self.field_totals = np.zeros((len(fields), 2))  # live documents with each field, and their terms in it
        first_words = [0, *accumulate(part.words for part in parts)][:-1]
        self.bases = [word << 6 for word in first_words]
        self.table = np.array([part.row for part in parts], np.int64).reshape(len(parts), FIRST_WORD + 1)
        self.table[:, FIRST_WORD] = first_words
        self._remembered: dict[Hashable, Any] = {}

    def locate(self, document: int) -> tuple[int, int]:
        """The part that holds a document, and the document's number there."""
        part = bisect_right(self.bases, document) - 1
        return part, document - self.bases[part]

    def with_ids(self, ids: Sequence[int]) -> Bits:
        wanted = np.array(ids, np.float64)
        return joined([bits_of(part.find(wanted).astype(np.uint32), part.words) for part in self.parts])

    def values(self, column: str, documents: Array) -> Array:
        return gather(self.table, self.columns[column], documents)

    def extremes(self, column: str) -> tuple[Array, bool]:
        """The least and the most of every 64 documents, and whether every document has a value."""
        at = self.columns[column]
        complete = all(count_bits(part.known[at]) == part.size for part in self.parts)
        return np.concatenate([part.extremes[at] for part in self.parts]), complete

    def vocabulary(self, field: str, prefix: str = "") -> "Vocabulary":
        return self.remembered(Vocabulary, (field, prefix))

    def remembered(self, compute: Callable[[K, "Space"], T], key: K) -> T:
        """For what many searches derive from the same segments."""
        found = self._remembered.get((compute, key))
        if found is None:
            if len(self._remembered) >= _REMEMBERED:
                self._remembered = {}
            found = self._remembered[compute, key] = compute(key, self)
        return found


class Vocabulary(Sequence[str]):
    """The distinct terms of a field that start with a prefix, in order, over all parts."""

    def __init__(self, start: tuple[str, str], space: Space) -> None:
        field, prefix = start
        # No reference back to the space: a cycle would keep deleted files mapped until a collection.
        self._parts, self._table, self.field = space.parts, space.table, space.fields[field]
        key = term_key(prefix)
        self.spans = spans_between(self._table, self.field, as_array(key), as_array(key + END_OF_TERM))
        self.merged, self._holders = merge_spans(self._table, self.spans)

    def __len__(self) -> int:
        return len(self._holders)

    def __getitem__(self, number: int) -> str:  # type: ignore[override]
        part: Part = self._parts[self._holders.item(number, 0)]
        return part.term(self._holders.item(number, 1))

    def commonest(self, bits: Bits, size: int) -> tuple[list[tuple[str, int]], int]:
        """The `size` terms that most of these documents have, and the sum of the other terms' counts."""
        counts = count_terms(self._table, self.field, self.spans, self.merged, len(self), bits)
        numbers, kept, others = commonest(counts, size)
        terms = joined_terms(self._table, self._holders, numbers).tobytes().split(END_OF_TERM)[:-1]
        return list(zip(map(bytes.decode, terms), kept.tolist(), strict=True)), others


class Candidates:
    """The documents being scored. A score array has an item for each, in order."""

    __slots__ = ("_documents", "bits", "count", "ranks")

    def __init__(self, bits: Bits) -> None:
        self.bits = bits
        self.ranks = ranks_of(bits)
        self.count: int = self.ranks.item(-1)
        self._documents: Array | None = None

    @property
    def documents(self) -> Array:
        if self._documents is None:
            self._documents = members(self.bits)
        return self._documents
