"""Finding terms in the sorted dictionaries of a snapshot's parts."""

import numpy as np

from search.engine.kernels.base import int64, kernel, long_kernel, ones, section
from search.engine.layout import FIELD_TERMS, TERM_BYTES, TERM_OFFSETS, TERM_SLOTS, Array

MIXER = 0x2545F4914F6CDD1D


@kernel
def _compare(left: Array, start: int, stop: int, right: Array, other_start: int, other_stop: int) -> int:
    for at in range(min(stop - start, other_stop - other_start)):
        difference = int64(left[start + at]) - int64(right[other_start + at])
        if difference:
            return int(difference)
    return (stop - start) - (other_stop - other_start)


@kernel
def _first_slot(slots: Array, field: int, text: Array, start: int, stop: int) -> int:
    digest = (int64(slots[-1]) << 8 | field) << 8  # a secret seed keeps crafted text from filling one run of slots
    for at in range(start, stop):
        digest = (digest ^ text[at]) * MIXER
    digest = (digest ^ digest >> 29) * MIXER
    return (digest >> 33 & 0x7FFFFFFF) * (len(slots) - 1) >> 31


@long_kernel
def hash_terms(text: Array, offsets: Array, bounds: Array, seed: int) -> Array:
    slots = np.zeros(2 * len(offsets), np.uint32)
    slots[-1] = seed
    for field in range(len(bounds) - 1):
        for term in range(bounds[field], bounds[field + 1]):
            at = _first_slot(slots, field, text, int64(offsets[term]), int64(offsets[term + 1]))
            while slots[at]:
                at = (at or len(slots) - 1) - 1
            slots[at] = term + 1
    return slots


@kernel
def find_term(part: Array, field: int, key: Array, start: int, stop: int) -> int:
    """The number of the field's term `key[start:stop]`, or -1."""
    text, offsets = section(part, TERM_BYTES, np.uint8), section(part, TERM_OFFSETS, np.uint32)
    bounds, slots = section(part, FIELD_TERMS, np.uint32), section(part, TERM_SLOTS, np.uint32)
    at = _first_slot(slots, field, key, start, stop)
    while slots[at]:
        term = int64(slots[at]) - 1
        if bounds[field] <= term < bounds[field + 1] and not _compare(
            text, int64(offsets[term]), int64(offsets[term + 1]), key, start, stop
        ):
            return int(term)
        at = (at or len(slots) - 1) - 1
    return -1


@kernel
def _seek(part: Array, field: int, key: Array) -> int:
    """The field's first term that is not below `key`."""
    text, offsets = section(part, TERM_BYTES, np.uint8), section(part, TERM_OFFSETS, np.uint32)
    bounds = section(part, FIELD_TERMS, np.uint32)
    low, high = int64(bounds[field]), int64(bounds[field + 1])
    while low < high:
        middle = (low + high) >> 1
        if _compare(text, int64(offsets[middle]), int64(offsets[middle + 1]), key, 0, len(key)) < 0:
            low = middle + 1
        else:
            high = middle
    return int(low)


@kernel
def spans_between(table: Array, field: int, low: Array, high: Array) -> Array:
    """For each part, the numbers of the terms from `low` up to but not including `high`."""
    spans = np.empty((len(table), 2), np.int64)
    for number in range(len(table)):
        spans[number, 0] = _seek(table[number], field, low)
        spans[number, 1] = max(spans[number, 0], _seek(table[number], field, high))
    return spans


@kernel
def _term(part: Array, term: int) -> Array:
    offsets = section(part, TERM_OFFSETS, np.uint32)
    return section(part, TERM_BYTES, np.uint8)[offsets[term] : offsets[term + 1]]


@long_kernel
def merge_spans(table: Array, spans: Array) -> tuple[Array, Array]:
    """Numbers the distinct terms of all spans in order.

    Returns that number for each term of each span in turn, and a (part, term) that has each number.
    """
    sizes = spans[:, 1] - spans[:, 0]
    shifts = np.cumsum(sizes) - sizes - spans[:, 0]
    merged, holders = np.empty(sizes.sum(), np.int64), np.empty((sizes.sum(), 2), np.int64)
    heads, tied = spans[:, 0].copy(), np.empty(len(table), np.int64)
    least = np.empty(0, np.uint8)
    for distinct in range(len(merged) + 1):
        ties = 0
        for number in range(len(table)):
            if heads[number] < spans[number, 1]:
                term = _term(table[number], heads[number])
                order = _compare(term, 0, len(term), least, 0, len(least)) if ties else -1
                if order < 0:
                    least, ties = term, 0
                if order <= 0:
                    tied[ties] = number
                    ties += 1
        if not ties:
            break
        holders[distinct, 0], holders[distinct, 1] = tied[0], heads[tied[0]]
        for number in tied[:ties]:
            merged[shifts[number] + heads[number]] = distinct
            heads[number] += 1
    return merged, holders[:distinct]


@kernel
def shapes_of(text: Array, offsets: Array) -> Array:
    """Each term's length in characters, above a 32-bit digest of the characters that it uses."""
    shapes = np.zeros(len(offsets) - 1, np.int64)
    for term in range(len(shapes)):
        length = letters = 0
        for at in range(offsets[term], offsets[term + 1]):
            if at + 1 == offsets[term + 1] or text[at + 1] & 0xC0 != 0x80:  # a character's last byte
                length += 1
                letters |= 1 << (text[at] & 31)
        shapes[term] = length << 32 | letters
    return shapes


@kernel
def alike_shapes(shapes: Array, shape: int, edits: int) -> Array:
    """The terms that could be within `edits`: one edit adds at most one character and removes at most one."""
    alike = np.empty(len(shapes), np.bool_)
    for term in range(len(shapes)):
        other = shapes[term]
        added, removed = ones(other & ~shape & 0xFFFFFFFF), ones(shape & ~other & 0xFFFFFFFF)
        longer = (other >> 32) - (shape >> 32)
        alike[term] = max(added, removed + longer, removed, added - longer) <= edits
    return np.nonzero(alike)[0]
