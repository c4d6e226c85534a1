"""Turns documents into the arrays of a segment."""

import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, TypeAlias

import msgspec
import numpy as np
from msgspec.structs import replace

from config import limits
from search.engine.kernels.dictionary import hash_terms
from search.engine.kernels.postings import is_dense
from search.engine.layout import LENGTHS, SECTIONS, Array, packed
from search.engine.postings import Postings, joined, keyword_postings, offsets_of, text_postings
from search.query import fields
from search.query.document import Document

Sections: TypeAlias = dict[str, list[Array]]  # each in pieces, which are written one after another

_SMALLEST_KIND = 4  # on average; below it, counting by kinds gains nothing
_encode = msgspec.msgpack.Encoder().encode


def build_segments(documents: Iterable[Document]) -> Iterator[tuple[Sections, Sections]]:
    """The products' and the variants' part of as many segments as the documents need."""
    batch: list[tuple[Document, bytes, bytes]] = []
    weight = 0
    for document in documents:
        brief, description = replace(document, description=""), document.description.encode()
        batch.append((brief, card := _encode(brief), description))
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
    for text, postings in zip(fields.TEXT_FIELDS.values(), text_postings(documents, descriptions), strict=True):
        products.add_field(postings, keep_values=text.positions, normed=True)
    for keyword in fields.KEYWORD_FIELDS.values():
        products.add_keywords(map(keyword.values, documents), keyword.normaliser)
    products.add_columns(fields.COLUMNS.values(), documents)
    products.add(cards=joined(cards), card_offsets=offsets_of(cards))
    products.add(descriptions=joined(descriptions), description_offsets=offsets_of(descriptions))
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
        variants.add(parents=np.repeat(np.arange(len(documents)), np.diff(offsets_of(families))))
    return variants.finish()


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
        postings, kinds = keyword_postings(values, normaliser)
        if kinds.max() < min(self._size // _SMALLEST_KIND, 0xFFFF):
            self.add(kinds=kinds, exemplars=np.unique(kinds, return_index=True)[1])
        self.add_field(postings)

    def add_field(self, postings: Postings, keep_values: bool = True, normed: bool = False) -> None:
        so_far = self._lengths.copy()
        first_term = so_far["list_starts"]
        vocabulary, values, offsets, counts, frequencies, lists, bitmaps = postings
        dense = is_dense.py_func(counts, self._size)  # type: ignore[attr-defined]
        listed, words = counts * ~dense, dense * ((self._size + 63) >> 6)
        starts = np.where(dense, so_far["bitmaps"] + words.cumsum() - words, so_far["lists"] + listed.cumsum() - listed)
        self.add(
            term_bytes=joined(vocabulary),
            term_offsets=so_far["term_bytes"] + offsets_of(vocabulary)[1:],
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
        text, offsets, bounds = (
            np.concatenate(self.sections[name]) for name in ("term_bytes", "term_offsets", "field_terms")
        )
        self.add(term_slots=hash_terms(text, offsets, bounds, secrets.randbits(32)))
        return self.sections
