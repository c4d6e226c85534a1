"""Finding terms in the sorted dictionaries of a snapshot's parts."""

import numpy as np

from search.engine.kernels.base import kernel, ones, section
from search.engine.layout import FIELD_TERMS, TERM_BYTES, TERM_OFFSETS, Array


@kernel
def _compare(left: Array, start: int, stop: int, right: Array, other_start: int, other_stop: int) -> int:
    for at in range(min(stop - start, other_stop - other_start)):
        difference = np.int64(left[start + at]) - np.int64(right[other_start + at])
        if difference:
            return int(difference)
    return (stop - start) - (other_stop - other_start)


@kernel
def seek(part: Array, field: int, key: Array, start: int, stop: int) -> tuple[int, bool]:
    """The field's first term that is not below `key[start:stop]`, and whether it is equal."""
    text, offsets = section(part, TERM_BYTES, np.uint8), section(part, TERM_OFFSETS, np.uint32)
    bounds = section(part, FIELD_TERMS, np.uint32)
    low, high = np.int64(bounds[field]), np.int64(bounds[field + 1])
    while low < high:
        middle = (low + high) >> 1
        order = _compare(text, np.int64(offsets[middle]), np.int64(offsets[middle + 1]), key, start, stop)  # type: ignore[arg-type]
        if order == 0:
            return int(middle), True
        if order < 0:
            low = middle + 1
        else:
            high = middle
    return int(low), False


@kernel
def spans_between(table: Array, field: int, low: Array, high: Array) -> Array:
    """For each part, the numbers of the terms from `low` up to but not including `high`."""
    spans = np.empty((len(table), 2), np.int64)
    for number in range(len(table)):
        spans[number, 0] = seek(table[number], field, low, np.int64(0), len(low))[0]  # type: ignore[arg-type]
        spans[number, 1] = max(spans[number, 0], seek(table[number], field, high, np.int64(0), len(high))[0])  # type: ignore[arg-type]
    return spans


@kernel
def _term(part: Array, term: int) -> Array:
    offsets = section(part, TERM_OFFSETS, np.uint32)
    return section(part, TERM_BYTES, np.uint8)[offsets[term] : offsets[term + 1]]


@kernel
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
