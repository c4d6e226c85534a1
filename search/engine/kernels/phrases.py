"""Phrases, found by reading the terms of each document that has all of a phrase's words."""

import numpy as np

from search.engine.kernels.base import int64, kernel, members, offsets_of, place, section
from search.engine.kernels.postings import AVERAGE_LENGTH, BOOST, IDF, any_of, norms_of, tf
from search.engine.layout import FIELD_VALUES, FIRST_WORD, LENGTHS, SIZE, VALUES, Array, Bits
from search.query.similarity import BM25, TF_IDF

_SMALL_SLOP = 4


@kernel
def values_of(part: Array, field: int) -> Array:
    bounds = section(part, FIELD_VALUES, np.uint32)
    return section(part, VALUES, np.uint32)[bounds[field] : bounds[field + 1]]


@kernel
def _count_pairs(text: Array, start: int, stop: int, first: int, second: int, gap: int) -> int:
    """How often `second` stands `gap` places after `first`. With no branch, many places are compared at once."""
    count = np.uint32(0)
    for at in range(np.uint64(start), np.uint64(max(start, stop - gap))):
        count = np.uint32(count + ((text[at] == first) & (text[at + np.uint64(gap)] == second)))
    return int(count)


@kernel
def _starts_within(text: Array, start: int, stop: int, phrase: Array, slop: int) -> bool:
    for gap in range(1, slop + 2):
        if _count_pairs(text, start, stop, phrase[0], phrase[1], gap):
            return True
        if gap < slop and _count_pairs(text, start, stop, phrase[1], phrase[0], gap):
            return True
    return False


@kernel
def _exact_frequency(text: Array, start: int, stop: int, phrase: Array) -> float:
    pairs = _count_pairs(text, start, stop, phrase[0], phrase[1], int64(1))
    if not pairs or len(phrase) == 2:
        return pairs
    frequency = 0.0
    first, second = phrase[0], phrase[1]
    for at in range(np.uint64(start), np.uint64(max(start, stop - len(phrase) + 1))):
        if (text[at] == first) & (text[at + np.uint64(1)] == second):
            word = 2
            while word < len(phrase) and text[int64(at) + word] == phrase[word]:
                word += 1
            frequency += word == len(phrase)
    return frequency


@kernel
def _advance(text: Array, stop: int, phrase: Array, positions: Array, word: int) -> bool:
    """Moves a word to its next occurrence, pushing on any repeat of it that comes later in the phrase."""
    at = positions[word] + 1
    for same in range(word, len(phrase)):
        if phrase[same] == phrase[word] and positions[same] < at:
            while at < stop and text[at] != phrase[word]:
                at += 1
            if at == stop:
                return False
            positions[same] = at
            at += 1
    return True


@kernel
def _sloppy_frequency(text: Array, start: int, stop: int, phrase: Array, slop: int, positions: Array) -> float:
    """The sum of 1 / (1 + distance) over the tightest windows, taken in Lucene's order."""
    if slop <= _SMALL_SLOP and not _starts_within(text, start, stop, phrase, slop):
        return 0.0
    for word in range(len(phrase)):
        positions[word] = start - 1
    for word in range(len(phrase)):
        if positions[word] < start and not _advance(text, stop, phrase, positions, word):
            return 0.0
    frequency, more = 0.0, True
    while more:
        leader, following, end = 0, stop, positions[0]
        for word in range(1, len(phrase)):
            shifted = positions[word] - word
            following, end = min(following, max(shifted, positions[leader] - leader)), max(end, shifted)
            if shifted < positions[leader] - leader:
                leader = word
        distance = stop
        while more and positions[leader] - leader <= following:
            distance = min(distance, end - positions[leader] + leader)
            more = _advance(text, stop, phrase, positions, leader)
            for word in range(leader, len(phrase)):
                end = max(end, positions[word] - word)
        if distance <= slop:
            frequency += 1 / (1 + distance)
    return frequency


@kernel
def all_of(table: Array, terms: Array, within: Bits) -> Bits:
    for word in range(len(terms)):
        within = any_of(table, terms[word : word + 1], within)
    return within


@kernel
def find_phrase(table: Array, terms: Array, field: int, slop: int, within: Bits) -> tuple[Array, Array]:
    """The documents that have the phrase, and a row of its frequency and the field's length for each."""
    documents = members(all_of(table, terms, within))
    counts = np.empty((len(documents), 2))
    phrase, positions = np.empty(len(terms), np.uint32), np.empty(len(terms), np.int64)
    at = kept = 0
    for number in range(len(table)):
        part = table[number]
        text, offsets, norms = values_of(part, field), offsets_of(part, field), norms_of(part, field)
        base = part[FIRST_WORD] << 6
        for word in range(len(terms)):
            phrase[word] = terms[word, number]
        while at < len(documents) and documents[at] < base + part[SIZE]:
            own = documents[at] - base
            start, stop = int(offsets[own]), int(offsets[own + 1])
            if slop:
                frequency = _sloppy_frequency(text, start, stop, phrase, slop, positions)
            else:
                frequency = _exact_frequency(text, start, stop, phrase)
            if frequency:
                documents[kept], counts[kept, 0], counts[kept, 1] = documents[at], frequency, LENGTHS[norms[own]]
                kept += 1
            at += 1
    return documents[:kept], counts[:kept]


@kernel
def add_phrase(
    documents: Array, counts: Array, slots: Array, similarity: Array, bits: Bits, ranks: Array, scores: Array
) -> None:
    model, k1, b = similarity[0], similarity[1], similarity[2]
    weight = slots[0, BOOST] * (slots[:, IDF].sum() if int(model) in (BM25, TF_IDF) else 1.0)
    for at in range(len(documents)):
        if bits[documents[at] >> 6] >> (documents[at] & 63) & 1:
            saturated = tf(model, k1, b, counts[at, 0], counts[at, 1], slots[0, AVERAGE_LENGTH])
            scores[place(bits, ranks, documents[at])] += weight * saturated
