"""Matching and scoring terms.

A query's terms are rows of `slots`, with their number in each part in `terms` (-1 where the part lacks one).
Scores are arrays with an item for each member of the candidate set `bits`, whose `ranks` say which.
"""

import numpy as np

from search.engine.kernels.base import kernel, lowest_bit, ones, section, share, word_count
from search.engine.kernels.dictionary import find_term
from search.engine.layout import (
    BITMAPS,
    FREQUENCIES,
    LENGTHS,
    LIST_STARTS,
    LISTS,
    NORMS,
    POSTING_OFFSETS,
    SIZE,
    Array,
    Bits,
)
from search.query import similarity as formulas

idf, tf = kernel(formulas.idf), kernel(formulas.tf)

FIELD, BOOST, MATCHING, TOTAL, AVERAGE_LENGTH, IDF = range(6)  # the columns of `slots`
UNCOUNTED = -1.0  # in MATCHING: take n and N from the live documents


@kernel
def is_dense(documents: int, size: int) -> bool:
    """From here on, reading a bitmap takes fewer steps than reading a list."""
    return documents * 64 > size


@kernel
def posting_count(part: Array, term: int) -> int:
    offsets = section(part, POSTING_OFFSETS, np.uint32)
    return int(offsets[term + 1]) - int(offsets[term])


@kernel
def documents_of(part: Array, term: int) -> tuple[Array, Bits]:
    """The term's list and its bitmap, one of which is empty."""
    start, count = int(section(part, LIST_STARTS, np.uint32)[term]), posting_count(part, term)
    lists, bitmaps = section(part, LISTS, np.uint32), section(part, BITMAPS, np.int64)
    if is_dense(count, part[SIZE]):
        return lists[:0], bitmaps[start : start + word_count(part[SIZE])]
    return lists[start : start + count], bitmaps[:0]


@kernel
def mark(part: Array, term: int, bits: Bits) -> None:
    listed, bitmap = documents_of(part, term)
    for document in listed:
        bits[document >> 6] |= 1 << (document & 63)
    for at in range(len(bitmap)):
        bits[at] |= bitmap[at]


@kernel
def count_within(part: Array, term: int, bits: Bits) -> int:
    listed, bitmap = documents_of(part, term)
    total = 0
    for document in listed:
        total += bits[document >> 6] >> (document & 63) & 1
    for at in range(len(bitmap)):
        total += ones(bitmap[at] & bits[at])
    return total


@kernel
def look_up(
    table: Array, live: Bits, whole: Array, fields: Array, keys: Array, slots: Array, similarity: Array
) -> Array:
    """Returns `terms`, and fills in the slots' statistics. `whole` says which parts have no deletions."""
    terms = np.empty((len(slots), len(table)), np.int64)
    start = 0
    for slot in range(len(slots)):
        stop = start
        while keys[stop] != 0xFF:
            stop += 1
        field, uncounted, matching = int(slots[slot, FIELD]), slots[slot, MATCHING] == UNCOUNTED, 0
        for number in range(len(table)):
            part = table[number]
            term = terms[slot, number] = find_term(part, field, keys, start, stop)
            if term >= 0 and uncounted:
                matching += posting_count(part, term) if whole[number] else count_within(part, term, share(part, live))
        if uncounted:
            slots[slot, MATCHING], slots[slot, TOTAL] = matching, fields[field, 0]
        slots[slot, AVERAGE_LENGTH] = fields[field, 1] / max(fields[field, 0], 1)
        slots[slot, IDF] = idf(similarity[0], slots[slot, MATCHING], slots[slot, TOTAL])
        start = stop + 1
    return terms


@kernel
def any_of(table: Array, terms: Array, within: Bits) -> Bits:
    bits = np.zeros(len(within), np.int64)
    for number in range(len(table)):
        part = table[number]
        own = share(part, bits)
        for slot in range(len(terms)):
            if terms[slot, number] >= 0:
                mark(part, terms[slot, number], own)
    for at in range(len(bits)):
        bits[at] &= within[at]
    return bits


@kernel
def any_in_span(part: Array, first: int, stop: int) -> Bits:
    bits = np.zeros(word_count(part[SIZE]), np.int64)
    for term in range(first, stop):
        mark(part, term, bits)
    return bits


@kernel
def norms_of(part: Array, field: int) -> Array:
    return section(part, NORMS, np.uint8)[field * part[SIZE] : (field + 1) * part[SIZE]]


@kernel
def _locate(part: Array, field: int, term: int, bits: Bits, ranks: Array, found: Array) -> int:
    """Fills `found` with the place, frequency and norm of each candidate that has the term."""
    listed, bitmap = documents_of(part, term)
    frequencies = section(part, FREQUENCIES, np.uint16)[section(part, POSTING_OFFSETS, np.uint32)[term] :]
    norms = norms_of(part, field)
    places, counts, lengths = found[0], found[1], found[2]
    filled, one = np.uint64(0), np.uint64(1)
    for posting in range(len(listed)):
        document = listed[posting]
        word, bit = bits[document >> 6], 1 << (document & 63)
        if word & bit:
            places[filled] = ranks[document >> 6] + ones(word & (bit - 1))
            counts[filled], lengths[filled] = frequencies[posting], norms[document]
            filled += one
    passed = 0
    for at in range(len(bitmap)):
        word, holders = bits[at], bitmap[at]
        both = word & holders
        while both:
            below = (both - 1) & ~both
            places[filled] = ranks[at] + ones(word & below)
            counts[filled] = frequencies[np.uint64(passed + ones(holders & below))]
            lengths[filled] = norms[(np.uint64(at) << np.uint64(6)) | lowest_bit(both)]
            filled += one
            both &= both - 1
        passed += ones(holders)
    return int(filled)


@kernel
def add_terms(
    table: Array, terms: Array, slots: Array, similarity: Array, best: bool, bits: Bits, ranks: Array, scores: Array
) -> None:
    """Adds to each candidate's score the sum of its terms' scores, or with `best` the highest."""
    model, k1, b = similarity[0], similarity[1], similarity[2]
    found = np.empty((3, len(scores)), np.uint32)
    target = np.zeros(len(scores)) if best else scores
    for number in range(len(table)):
        part = table[number]
        own_bits, own_ranks = share(part, bits), share(part, ranks)
        for slot in range(len(terms)):
            if terms[slot, number] < 0:
                continue
            weight, average = slots[slot, BOOST] * slots[slot, IDF], slots[slot, AVERAGE_LENGTH]
            for at in range(_locate(part, int(slots[slot, FIELD]), terms[slot, number], own_bits, own_ranks, found)):
                score = weight * tf(model, k1, b, float(found[1, at]), LENGTHS[found[2, at]], average)
                before = target[found[0, at]]
                target[found[0, at]] = max(before, score) if best else before + score
    if best:
        for at in range(len(scores)):
            scores[at] += target[at]


@kernel
def term_counts(table: Array, terms: Array, field: int, bits: Bits, ranks: Array) -> Array:
    """The frequency and field length that `add_terms` uses for each candidate; zeros if it lacks the term."""
    found, counts = np.empty((3, ranks[-1]), np.uint32), np.zeros((ranks[-1], 2))
    for number in range(len(table)):
        part = table[number]
        if terms[number] >= 0:
            for at in range(_locate(part, field, terms[number], share(part, bits), share(part, ranks), found)):
                counts[found[0, at], 0], counts[found[0, at], 1] = found[1, at], LENGTHS[found[2, at]]
    return counts
