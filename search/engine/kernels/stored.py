"""Copying out what a page shows, in one call, so that the reads overlap."""

import numpy as np

from search.engine.kernels.base import int64, kernel, part_of, section
from search.engine.layout import CARD_OFFSETS, CARDS, FIRST_WORD, TERM_BYTES, TERM_OFFSETS, Array


@kernel
def _joined(spans: Array, start: int, gap: int) -> Array:
    """Each row of `spans` is an address and a length. Leaves `start` bytes before all, and `gap` after each."""
    joined = np.full(start + spans[:, 1].sum() + gap * len(spans), 0xFF, np.uint8)
    for span in spans:
        source, target = section(span, 0, np.uint8), joined[start:]
        for at in range(len(source)):
            target[at] = source[at]
        start += len(source) + gap
    return joined


@kernel
def joined_cards(table: Array, documents: Array) -> Array:
    """The documents' cards as one MessagePack array."""
    spans = np.empty((len(documents), 2), np.int64)
    for at in range(len(documents)):
        part = part_of(table, documents[at])
        offsets = section(part, CARD_OFFSETS, np.uint32)[documents[at] - (part[FIRST_WORD] << 6) :]
        spans[at, 0], spans[at, 1] = part[CARDS] + offsets[0], offsets[1] - offsets[0]
    packed = _joined(spans, int64(5), int64(0))
    packed[0] = 0xDD
    for byte in range(4):
        packed[4 - byte] = len(documents) >> 8 * byte & 0xFF
    return packed


@kernel
def joined_terms(table: Array, holders: Array, numbers: Array) -> Array:
    """Some of the terms that `merge_spans` numbered, each followed by END_OF_TERM."""
    spans = np.empty((len(numbers), 2), np.int64)
    for at in range(len(numbers)):
        part = table[holders[numbers[at], 0]]
        offsets = section(part, TERM_OFFSETS, np.uint32)[holders[numbers[at], 1] :]
        spans[at, 0], spans[at, 1] = part[TERM_BYTES] + offsets[0], offsets[1] - offsets[0]
    return _joined(spans, int64(0), int64(1))
