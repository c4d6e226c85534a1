"""Turns documents into the arrays of a segment."""

import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from itertools import chain
from typing import Any, TypeAlias

import msgspec
import numpy as np
from msgspec.structs import replace

from config import limits
from search.engine.kernels.dictionary import hash_terms
from search.engine.kernels.inverting import expand, invert, split_chunks
from search.engine.kernels.postings import is_dense
from search.engine.layout import LENGTHS, SECTIONS, Array, packed
from search.query import fields
from search.query.document import Document
from search.text.analysers import Analyser

Sections: TypeAlias = dict[str, list[Array]]  # each in pieces, which are written one after another

_SMALLEST_KIND = 4  # on average; below it, counting by kinds gains nothing
_encode = msgspec.msgpack.Encoder().encode


def build_segments(documents: Iterable[Document]) -> Iterator[tuple[Sections, Sections]]:
    """The products' and the variants' part of as many segments as the documents need."""
    batch: list[tuple[Document, bytes, bytes]] = []
    weight = 0
    for document in documents:
        card, description = _encode(replace(document, description="")), document.description.encode()
        batch.append((document, card, description))
        weight += len(card) + len(description)
        if len(batch) == limits.SEGMENT_DOCUMENTS or weight >= limits.SEGMENT_BYTES:
            yield _build(batch)
            batch, weight = [], 0
    if batch:
        yield _build(batch)


def _build(batch: list[tuple[Document, bytes, bytes]]) -> tuple[Sections, Sections]:
    batch.sort(key=lambda entry: entry[0].id)  # so that an id is found by bisection
    documents, cards, descriptions = zip(*batch, strict=True)
    products = _PartBuilder(len(documents))
    chunks: dict[Callable[[Document], str], _Chunks] = {}
    for text in fields.TEXT_FIELDS.values():
        if text.source not in chunks:
            chunks[text.source] = _Chunks(map(text.source, documents))
        products.add_field(*chunks[text.source].analysed(text.analyser), keep_values=text.positions, normed=True)
    for keyword in fields.KEYWORD_FIELDS.values():
        products.add_keywords(map(keyword.values, documents), keyword.normaliser)
    products.add_columns(fields.COLUMNS.values(), documents)
    products.add(cards=_joined(cards), card_offsets=_offsets(cards))
    products.add(descriptions=_joined(descriptions), description_offsets=_offsets(descriptions))
    return products.finish(), _variants(documents)


def _variants(documents: Sequence[Document]) -> Sections:
    families = list(map(fields.variant_rows, documents))
    rows = list(chain.from_iterable(families))
    variants = _PartBuilder(len(rows))
    pairs = zip(documents, families, strict=True)
    attributes = [fields.row_attributes(document, row) for document, family in pairs for row in family]
    variants.add_keywords(attributes, str)
    variants.add_columns(fields.VARIANT_COLUMNS.values(), rows)
    if len(rows) > len(documents):
        variants.add(parents=np.repeat(np.arange(len(documents)), np.diff(_offsets(families))))
    return variants.finish()


def _joined(pieces: Iterable[bytes]) -> Array:
    return np.frombuffer(bytearray().join(pieces), np.uint8)


def _offsets(items: Sequence[Sized]) -> Array:
    return np.cumsum(np.fromiter(chain([0], map(len, items)), np.uint32, len(items) + 1), dtype=np.uint32)


def _numbered(pieces: list[str], term_of: Callable[[str], str]) -> tuple[list[str], Array]:
    """The sorted distinct terms of the pieces, and each piece's number among them: -1 if it has no term."""
    distinct = list(dict.fromkeys(pieces))
    terms = list(map(term_of, distinct))
    vocabulary = sorted(dict.fromkeys(filter(None, terms)))
    numbers = dict(zip(["", *vocabulary], range(-1, len(vocabulary)), strict=True))
    if len(distinct) < len(pieces):
        terms = list(map(dict(zip(distinct, terms, strict=True)).__getitem__, pieces))
    return vocabulary, np.fromiter(map(numbers.__getitem__, terms), np.int64, len(pieces))


def _keywords(values: Sequence[Sequence[str]], normaliser: Callable[[str], str]) -> tuple[list[str], Array, Array]:
    vocabulary, numbers = _numbered(list(chain.from_iterable(values)), normaliser)
    owners = np.repeat(np.arange(len(values)), np.diff(_offsets(values)))
    pairs = np.sort((owners << 32 | numbers)[numbers >= 0])
    pairs = pairs[np.diff(pairs, prepend=-1) > 0]  # a document has a value once
    offsets = np.searchsorted(pairs, np.arange(len(values) + 1) << 32)
    return vocabulary, pairs & 0xFFFFFFFF, offsets.astype(np.uint32)


class _Chunks:
    """Texts split on white space, so that an analyser runs once for each distinct chunk."""

    def __init__(self, texts: Iterable[str]) -> None:
        encoded = list(map(str.encode, texts))
        joined = _joined(encoded)
        distinct, self._numbers, self._offsets = split_chunks(joined, _offsets(encoded)[1:], secrets.randbits(62))
        self._distinct = distinct.tobytes().decode().split(" ")[:-1]

    def analysed(self, analyser: Analyser) -> tuple[list[str], Array, Array]:
        pieces = list(map(analyser.pieces, self._distinct))
        vocabulary, numbers = _numbered(list(chain.from_iterable(pieces)), analyser.uncached_term)
        return vocabulary, *expand(self._numbers, self._offsets, numbers, _offsets(pieces))


class _PartBuilder:
    def __init__(self, size: int) -> None:
        self.sections: Sections = {name: [] for name in SECTIONS}
        self._size = size
        self._lengths = dict.fromkeys(SECTIONS, 0)
        start = np.zeros(1)
        self.add(term_offsets=start, field_terms=start, posting_offsets=start, field_values=start, field_kinds=[0, 0])

    def add(self, **pieces: Any) -> None:
        for name, piece in pieces.items():
            self.sections[name].append(np.asarray(piece, SECTIONS[name]))
            self._lengths[name] += len(piece)

    def add_columns(self, readers: Iterable[Callable[[Any], float | None]], items: Sequence[Any]) -> None:
        for read in readers:
            column, rows = np.array(list(map(read, items)), np.float64), range(0, len(items), 64)  # None becomes NaN
            extremes = np.stack([np.fmin.reduceat(column, rows), np.fmax.reduceat(column, rows)], axis=1)
            self.add(columns=column, known=packed(column == column), extremes=extremes.ravel())

    def add_keywords(self, values: Iterable[Sequence[str]], normaliser: Callable[[str], str]) -> None:
        numbers: dict[tuple[str, ...], int] = {}
        kinds = np.array([numbers.setdefault(each, len(numbers)) for each in map(tuple, values)], np.uint32)
        vocabulary, terms, offsets = _keywords(list(numbers), normaliser)
        if len(numbers) <= min(self._size // _SMALLEST_KIND, 0xFFFF):
            self.add(kinds=kinds, exemplars=np.unique(kinds, return_index=True)[1])
        self.add_field(vocabulary, *expand(kinds, np.arange(self._size + 1, dtype=np.uint32), terms, offsets))

    def add_field(
        self, vocabulary: list[str], values: Array, offsets: Array, keep_values: bool = True, normed: bool = False
    ) -> None:
        so_far = self._lengths.copy()
        first_term = so_far["list_starts"]
        counts, frequencies, lists, bitmaps = invert(values, offsets, len(vocabulary))
        dense = is_dense.py_func(counts, self._size)  # type: ignore[attr-defined]
        listed, words = counts * ~dense, dense * ((self._size + 63) >> 6)
        starts = np.where(dense, so_far["bitmaps"] + words.cumsum() - words, so_far["lists"] + listed.cumsum() - listed)
        encoded = list(map(str.encode, vocabulary))
        self.add(
            term_bytes=_joined(encoded),
            term_offsets=so_far["term_bytes"] + _offsets(encoded)[1:],
            field_terms=[first_term + len(vocabulary)],
            posting_offsets=so_far["frequencies"] + counts.cumsum(),
            frequencies=frequencies,
            list_starts=starts,
            lists=lists,
            bitmaps=bitmaps,
            norms=np.searchsorted(LENGTHS, np.diff(offsets), "right") - 1 if normed else np.ones(self._size),
            value_offsets=offsets,
            values=values + np.uint32(first_term) if keep_values else [],
        )
        self.add(field_values=[self._lengths["values"]], field_kinds=[so_far["kinds"], so_far["exemplars"]])

    def finish(self) -> Sections:
        dictionary = (np.concatenate(self.sections[name]) for name in ("term_bytes", "term_offsets", "field_terms"))
        self.add(term_slots=hash_terms(*dictionary, secrets.randbits(32)))  # type: ignore[call-arg]
        return self.sections
