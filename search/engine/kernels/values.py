"""Reading, counting and summing what a set of documents holds in a column or a keyword field."""

import numpy as np

from search.engine.kernels.base import (
    column_of,
    count_bits,
    kernel,
    lowest_bit,
    members,
    offsets_of,
    ones,
    section,
    share,
)
from search.engine.kernels.phrases import values_of
from search.engine.kernels.postings import count_within, posting_count
from search.engine.layout import (
    EXEMPLARS,
    EXTREMES,
    FIELD_KINDS,
    FIELD_TERMS,
    FIRST_WORD,
    KINDS,
    KNOWN,
    PARENTS,
    SIZE,
    Array,
    Bits,
)


@kernel
def own_share(part: Array, documents: Array) -> tuple[int, int]:
    """Where a part's documents start and stop in a sorted list."""
    base = part[FIRST_WORD] << 6
    return np.searchsorted(documents, base), np.searchsorted(documents, base + part[SIZE])


@kernel
def gather(table: Array, column: int, documents: Array) -> Array:
    gathered = np.empty(len(documents))
    for part in table:
        values, base = column_of(part, column), np.uint64(part[FIRST_WORD] << 6)
        start, stop = own_share(part, documents)
        for at in range(np.uint64(start), np.uint64(stop)):
            gathered[at] = values[documents[at] - base]
    return gathered


@kernel
def column_stats(table: Array, column: int, bits: Bits, summed: bool) -> tuple[int, float, float, float]:
    count, least, most, total = 0, np.inf, -np.inf, 0.0
    for part in table:
        values, own = column_of(part, column), share(part, bits)
        known = section(part, KNOWN, np.int64)[column * len(own) :]
        extremes = section(part, EXTREMES, np.float64)[2 * column * len(own) :]
        for at in range(len(own)):
            word = own[at] & known[at]
            count += ones(word)
            if summed or extremes[2 * at] < least or extremes[2 * at + 1] > most:
                while word:
                    value = values[(np.uint64(at) << np.uint64(6)) | lowest_bit(word)]
                    word &= word - 1
                    total += value
                    least = value if value < least else least
                    most = value if value > most else most
    return count, least, most, total if summed else 0.0


@kernel
def _cheaper_by_postings(part: Array, first: int, stop: int, bits: Bits) -> bool:
    budget = count_bits(bits)
    for term in range(first, stop):
        budget -= 8 + min(posting_count(part, term), len(bits))
        if budget < 0:
            return False
    return True


@kernel
def _count_by_documents(part: Array, field: int, bits: Bits) -> Array:
    """How many products have each of the field's terms. Variants of one product count once."""
    bounds = section(part, FIELD_TERMS, np.uint32)
    values, offsets, parents = values_of(part, field), offsets_of(part, field), section(part, PARENTS, np.uint32)
    first = np.uint64(bounds[field])
    counts = np.zeros(bounds[field + 1] - bounds[field], np.uint32)
    starts = section(part, FIELD_KINDS, np.uint32)[2 * field :]
    exemplars = section(part, EXEMPLARS, np.uint32)[starts[1] : starts[3]]
    if len(parents):
        counted_for = np.full(len(counts), -1, np.int64)
        for document in members(bits):
            for at in range(offsets[document], offsets[document + 1]):
                counts[values[at] - first] += counted_for[values[at] - first] != parents[document]
                counted_for[values[at] - first] = parents[document]
    elif len(exemplars):
        kinds, of_kind = section(part, KINDS, np.uint16)[starts[0] : starts[2]], np.zeros(len(exemplars), np.uint32)
        for at in range(len(bits)):
            word = bits[at]
            while word:
                of_kind[kinds[(np.uint64(at) << np.uint64(6)) | lowest_bit(word)]] += 1
                word &= word - 1
        for kind in np.nonzero(of_kind)[0]:
            for at in range(offsets[exemplars[kind]], offsets[exemplars[kind] + np.uint32(1)]):
                counts[values[at] - first] += of_kind[kind]
    else:
        for document in members(bits):
            for at in range(offsets[document], offsets[document + np.uint32(1)]):
                counts[values[at] - first] += 1
    return counts


@kernel
def count_terms(table: Array, field: int, spans: Array, merged: Array, distinct: int, bits: Bits) -> Array:
    """How many products have each term that `merge_spans` numbered."""
    counts, done = np.zeros(distinct, np.int64), 0
    for number in range(len(table)):
        part, first, stop = table[number], spans[number, 0], spans[number, 1]
        own = share(part, bits)
        has_variants = part[PARENTS + 1] > 0
        if not len(values_of(part, field)) or (not has_variants and _cheaper_by_postings(part, first, stop, own)):
            for term in range(first, stop):
                counts[merged[done + term - first]] += count_within(part, term, own)
        else:
            own_counts = _count_by_documents(part, field, own)[first - section(part, FIELD_TERMS, np.uint32)[field] :]
            for term in range(stop - first):
                counts[merged[done + term]] += own_counts[term]
        done += stop - first
    return counts


@kernel
def extreme_terms(table: Array, field: int, spans: Array, merged: Array, last: bool, documents: Array) -> Array:
    """The merged number of each document's first term, or with `last` its last; NaN if it has none."""
    extremes, done = np.full(len(documents), np.nan), 0
    for number in range(len(table)):
        part = table[number]
        values, offsets, base = values_of(part, field), offsets_of(part, field), part[FIRST_WORD] << 6
        start, stop = own_share(part, documents)
        for at in range(start, stop):
            for value in range(offsets[documents[at] - base], offsets[documents[at] - base + 1]):
                term = merged[done + values[value] - spans[number, 0]]
                if not (term <= extremes[at] if last else term >= extremes[at]):
                    extremes[at] = term
        done += spans[number, 1] - spans[number, 0]
    return extremes


@kernel
def commonest(counts: Array, size: int) -> tuple[Array, Array, int]:
    """The places of the highest counts, ties in order of place; those counts; and the sum of the rest."""
    size = min(size, len(counts))
    places, kept = np.empty(size, np.int64), np.zeros(size + 1, np.int64)
    filled = others = 0
    for candidate in range(len(counts)):
        count = counts[candidate]
        others += count
        if size and count > kept[size - 1]:
            at = min(filled, size - 1)
            while at and kept[at - 1] < count:
                places[at], kept[at] = places[at - 1], kept[at - 1]
                at -= 1
            places[at], kept[at], filled = candidate, count, min(filled + 1, size)
    return places[:filled], kept[:filled], others - kept.sum()
