"""From text to postings, with no Python object for a token."""

import numpy as np

from search.engine.kernels.base import int64, kernel, long_kernel, word_count
from search.engine.kernels.dictionary import MIXER
from search.engine.kernels.postings import is_dense
from search.engine.layout import Array

# No term starts or ends with ASCII punctuation, so trimming it leaves fewer distinct chunks to analyse.
_TRIMMED = np.array([byte < 128 and not (chr(byte).isalnum() or chr(byte) == "_") for byte in range(256)])


@kernel
def _slot_of(key: int, seed: int, slots: int) -> int:
    mixed = (key ^ seed) * MIXER
    return ((mixed ^ mixed >> 29) * MIXER >> 32) & (slots - 1)


@kernel
def _grown(slots: Array, seed: int) -> Array:
    larger = np.zeros((4 * len(slots), 2), np.int64)
    for old in range(len(slots)):
        if slots[old, 1]:
            at = _slot_of(slots[old, 0], seed, len(larger))
            while larger[at, 1]:
                at = (at + 1) & (len(larger) - 1)
            larger[at, 0], larger[at, 1] = slots[old, 0], slots[old, 1]
    return larger


@kernel
def _number_chunks(
    text: Array, at: int, end: int, seed: int, slots: Array, distinct: Array, starts: Array, known: int, numbers: Array
) -> tuple[int, int]:
    """Fills `numbers` for one text. Returns how many chunks it has, and how many distinct ones are now known."""
    filled = 0
    while at < end:
        if _TRIMMED[text[np.uint64(at)]]:
            at += 1
            continue
        start, key = at, 0
        while at < end and text[np.uint64(at)] > 32:
            key = key << 8 | text[np.uint64(at)]
            at += 1
        stop = at
        while _TRIMMED[text[np.uint64(stop - 1)]]:
            stop, key = stop - 1, key >> 8
        # A short chunk is its own key, and needs no comparing. Other keys are negative.
        if at - start > 7:
            key = 0
            for byte in range(start, stop):
                key = (key ^ seed ^ text[byte]) * MIXER if stop - start > 7 else key << 8 | text[byte]
            key |= (stop - start > 7) << 63
        slot = _slot_of(key, seed, len(slots))
        while slots[slot, 1]:
            if slots[slot, 0] == key:
                same, other = start, starts[slots[slot, 1] - 1] - start if key < 0 else 0
                while key < 0 and same < stop and distinct[other + same] == text[same]:
                    same += 1
                if key > 0 or (same == stop and distinct[other + same] == 32):
                    break
            slot = (slot + 1) & (len(slots) - 1)
        if not slots[slot, 1]:
            for byte in range(stop - start):
                distinct[starts[known] + byte] = text[start + byte]
            starts[known + 1] = starts[known] + stop - start + 1
            distinct[starts[known + 1] - 1] = 32
            known += 1
            slots[slot, 0], slots[slot, 1] = key, known
        numbers[filled] = slots[slot, 1] - 1
        filled += 1
    return filled, known


@long_kernel
def split_chunks(text: Array, bounds: Array, seed: int) -> tuple[Array, Array, Array]:
    """Splits the texts between `bounds` on white space.

    Returns the distinct chunks, each followed by a space; the number of every chunk; and each text's offset in those.
    """
    distinct, starts = np.empty(len(text) + len(bounds), np.uint8), np.empty(len(text) // 2 + len(bounds), np.uint32)
    numbers, offsets = np.empty(len(starts), np.uint32), np.zeros(len(bounds), np.uint32)
    slots = np.zeros((1024, 2), np.int64)  # a key, and its chunk's number plus one
    starts[0] = known = int64(0)
    for document in range(len(bounds) - 1):
        at, end = int64(bounds[document]), int64(bounds[document + 1])
        while 2 * known + end - at >= len(slots):
            slots = _grown(slots, seed)
        filled, known = _number_chunks(
            text, at, end, seed, slots, distinct, starts, known, numbers[offsets[document] :]
        )
        offsets[document + 1] = offsets[document] + filled
    return distinct[: starts[known]], numbers[: offsets[-1]], offsets


@long_kernel
def expand(items: Array, offsets: Array, expansions: Array, expansion_offsets: Array) -> tuple[Array, Array]:
    """Replaces each item of each document by its expansion, leaving out the expansions' negative entries."""
    room = 0
    for item in items:
        room += expansion_offsets[item + 1] - expansion_offsets[item]
    values, value_offsets, filled = np.empty(room, np.uint32), np.zeros(len(offsets), np.uint32), 0
    for document in range(len(offsets) - 1):
        for at in range(offsets[document], offsets[document + 1]):
            for entry in range(expansion_offsets[items[at]], expansion_offsets[items[at] + 1]):
                if expansions[entry] >= 0:
                    values[filled] = expansions[entry]
                    filled += 1
        value_offsets[document + 1] = filled
    return values[:filled], value_offsets


@long_kernel
def invert(values: Array, offsets: Array, terms: int) -> tuple[Array, Array, Array, Array]:
    """Each term's number of documents; then its frequencies, and its list or bitmap, in term order."""
    size = len(offsets) - 1
    state = np.zeros((terms, 4), np.int32)  # the last document plus one, the count, the next posting, the next entry
    for document in range(size):
        for at in range(offsets[document], offsets[document + 1]):
            state[values[at], 1] += state[values[at], 0] != document + 1
            state[values[at], 0] = document + 1
    counts = np.empty(terms, np.int64)
    postings = listed = words = 0
    for term in range(terms):
        counts[term], dense = state[term, 1], is_dense(state[term, 1], size)
        state[term, 0], state[term, 2], state[term, 3] = 0, postings, words if dense else listed
        postings += counts[term]
        words += word_count(size) if dense else 0
        listed += 0 if dense else counts[term]
    frequencies, lists, bitmaps = np.zeros(postings, np.uint16), np.empty(listed, np.uint32), np.zeros(words, np.int64)
    for document in range(size):
        for at in range(offsets[document], offsets[document + 1]):
            term = values[at]
            if state[term, 0] != document + 1:
                state[term, 0] = document + 1
                state[term, 2] += 1
                if is_dense(state[term, 1], size):
                    bitmaps[state[term, 3] + (document >> 6)] |= 1 << (document & 63)
                else:
                    lists[state[term, 3]] = document
                    state[term, 3] += 1
            frequencies[state[term, 2] - 1] = min(frequencies[state[term, 2] - 1] + 1, 0xFFFF)
    return counts, frequencies, lists, bitmaps
