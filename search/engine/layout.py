"""The flat arrays of a segment, and how kernels find them.

A segment has two parts of one shape: its products, and their variants. Kernels reach the parts of a whole
snapshot through a table with a row for each, so a search makes the same calls however many segments there are.
"""

import hashlib
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from search.query import fields, similarity
from search.query.document import Document, Variant
from search.text import analysers

Array: TypeAlias = NDArray[Any]
Bits: TypeAlias = NDArray[np.int64]  # a set of documents; signed, because Numba widens mixed integers to floats

SECTIONS = {
    # Terms are numbered by field, then in byte order.
    "term_bytes": np.uint8,
    "term_offsets": np.uint32,
    "field_terms": np.uint32,
    "term_slots": np.uint32,  # a hash table of the terms' numbers plus one, and then its seed
    # A term's documents are a bitmap if `is_dense`, and a sorted list otherwise.
    "posting_offsets": np.uint32,
    "frequencies": np.uint16,
    "list_starts": np.uint32,
    "lists": np.uint32,
    "bitmaps": np.int64,
    # Each document's terms in order, which phrases and facets read. Offsets give every field's exact lengths.
    "norms": np.uint8,
    "value_offsets": np.uint32,
    "values": np.uint32,
    "field_values": np.uint32,
    # Documents with the same values in a field are of one kind, so a facet counts kinds and reads one of each.
    "kinds": np.uint16,
    "exemplars": np.uint32,
    "field_kinds": np.uint32,  # where each field's kinds and exemplars start; a field with too many has none
    "columns": np.float64,
    "known": np.int64,  # the documents that have a value in each column
    "extremes": np.float64,  # each column's least and most, for every 64 documents
    "parents": np.uint32,  # each variant's product; empty where they are one to one
    # A page of hits seldom needs descriptions, which are most of the bytes.
    "cards": np.uint8,
    "card_offsets": np.uint32,
    "descriptions": np.uint8,
    "description_offsets": np.uint32,
}

# A table row holds each section's address and length, then the part's size and its first word in a bitmap.
(
    TERM_BYTES,
    TERM_OFFSETS,
    FIELD_TERMS,
    TERM_SLOTS,
    POSTING_OFFSETS,
    FREQUENCIES,
    LIST_STARTS,
    LISTS,
    BITMAPS,
    NORMS,
    VALUE_OFFSETS,
    VALUES,
    FIELD_VALUES,
    KINDS,
    EXEMPLARS,
    FIELD_KINDS,
    COLUMNS,
    KNOWN,
    EXTREMES,
    PARENTS,
    CARDS,
    CARD_OFFSETS,
    DESCRIPTIONS,
    DESCRIPTION_OFFSETS,
    SIZE,
) = range(0, 2 * len(SECTIONS) + 1, 2)
FIRST_WORD = SIZE + 1

PRODUCT_FIELDS = {name: number for number, name in enumerate([*fields.TEXT_FIELDS, *fields.KEYWORD_FIELDS])}
PRODUCT_COLUMNS = {name: number for number, name in enumerate(fields.COLUMNS)}
VARIANT_FIELDS = {fields.VARIANT_ATTRIBUTES: 0}
VARIANT_COLUMNS = {name: number for number, name in enumerate(fields.VARIANT_COLUMNS)}
ID_COLUMN = PRODUCT_COLUMNS["id"]

END_OF_TERM = b"\xff"  # no UTF-8 text has this byte, and it sorts after all that do

LENGTHS = np.array(similarity.LENGTHS, np.float64)  # by norm

_LAYOUT_VERSION = 1
_CARD_FIELDS = *Document.__struct_fields__, *Variant.__struct_fields__
_SCHEMA = repr([*SECTIONS, *PRODUCT_FIELDS, *PRODUCT_COLUMNS, *VARIANT_FIELDS, *VARIANT_COLUMNS, *_CARD_FIELDS])
FORMAT = f"{_LAYOUT_VERSION}.{analysers.VERSION}.{hashlib.sha256(_SCHEMA.encode()).hexdigest()[:8]}"


def packed(mask: Array) -> Bits:
    bits = np.zeros((len(mask) + 63) >> 6, np.int64)
    bits.view(np.uint8)[: (len(mask) + 7) >> 3] = np.packbits(mask, bitorder="little")
    return bits
