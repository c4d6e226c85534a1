"""Choosing which matches to score.

A ceiling is a whole number of units that a document's score cannot pass. A row of them holds 64 documents.
"""

import numpy as np

from search.engine.kernels.base import column_of, kernel, ones, share, word_count
from search.engine.kernels.postings import documents_of
from search.engine.layout import ID_COLUMN, Array, Bits


@kernel
def raise_members(bits: Bits, units: float, ceilings: Array) -> None:
    step = np.uint16(units + 1)
    for at in range(len(bits)):
        word, row = bits[at], ceilings[at]
        if word:
            for lane in range(64):
                row[lane] += step if word >> lane & 1 else np.uint16(0)


@kernel
def raise_rows(bounds: Array, scale: float, ceilings: Array) -> None:
    for at in range(len(bounds)):
        step, row = np.uint16(bounds[at] * scale + 1), ceilings[at]
        for lane in range(len(row)):
            row[lane] += step


@kernel
def raise_holders(table: Array, terms: Array, bounds: Array, scale: float, ceilings: Array) -> None:
    for number in range(len(table)):
        own = share(table[number], ceilings)
        for slot in range(len(terms)):
            if terms[slot, number] >= 0:
                listed, bitmap = documents_of(table[number], terms[slot, number])
                raise_members(bitmap, bounds[slot] * scale, own)
                step = np.uint16(bounds[slot] * scale + 1)
                for document in listed:
                    own[document >> 6, document & 63] += step


@kernel
def peaks_of(bits: Bits, ceilings: Array) -> Array:
    """The highest ceiling among each row's members."""
    peaks = np.zeros(len(bits), np.uint16)
    for at in range(len(bits)):
        word, row, peak = bits[at], ceilings[at], np.uint16(0)
        if word:
            for lane in range(len(row)):
                peak = max(peak, row[lane] if word >> lane & 1 else np.uint16(0))
            peaks[at] = peak
    return peaks


@kernel
def reaching(bits: Bits, ceilings: Array, peaks: Array, level: int) -> Bits:
    found = np.zeros(len(bits), np.int64)
    for at in range(len(bits)):
        if peaks[at] >= level:
            word, row = 0, ceilings[at]
            for lane in range(len(row)):
                word |= (row[lane] >= level) << lane
            found[at] = word & bits[at]
    return found


@kernel
def first_members(table: Array, bits: Bits, after_id: float, size: int) -> Bits:
    """In each part, whole words that hold its first `size` members, and its first `size` with an id past `after_id`."""
    found = np.zeros(len(bits), np.int64)
    for part in table:
        source, target = share(part, bits), share(part, found)
        for start in (0, np.searchsorted(column_of(part, ID_COLUMN), after_id) >> 6):
            at, wanted = start, size + 64
            while wanted > 0 and at < len(source):
                target[at] = source[at]
                wanted -= ones(source[at])
                at += 1
    return found


@kernel
def members_between(table: Array, bits: Bits, low_id: float, high_id: float) -> Bits:
    """Whole words that hold every member with an id in this range."""
    found = np.zeros(len(bits), np.int64)
    for part in table:
        source, target, ids = share(part, bits), share(part, found), column_of(part, ID_COLUMN)
        for at in range(np.searchsorted(ids, low_id) >> 6, word_count(int(np.searchsorted(ids, high_id + 1)))):
            target[at] = source[at]
    return found
