"""Picking a page of candidates. `keys` has a row for each sort key; NaN sorts last, and the id breaks ties."""

import numpy as np

from search.engine.kernels.base import column_of, kernel
from search.engine.kernels.values import own_share
from search.engine.layout import FIRST_WORD, ID_COLUMN, Array


@kernel
def _ascending(value: float, sign: float) -> float:
    return value * sign if value == value else np.inf


@kernel
def _precedes(rows: Array, left: int, right: int) -> bool:
    for key in range(rows.shape[1] - 1):
        if rows[left, key] != rows[right, key]:
            return bool(rows[left, key] < rows[right, key])
    return False


@kernel
def _replace_worst(rows: Array, size: int, source: int) -> None:
    """`rows[:size]` is a heap with its worst row on top."""
    at = 0
    while True:
        child = 2 * at + 1
        if child + 1 < size and _precedes(rows, child, child + 1):
            child += 1
        settled = child >= size or not _precedes(rows, source, child)
        for key in range(rows.shape[1]):
            rows[at, key] = rows[source if settled else child, key]
        if settled:
            return
        at = child


@kernel
def _cutoff(values: Array, sign: float, floor: float, size: int) -> float:
    """A value that at least `size` candidates reach. Without it, sorted input would churn the heap."""
    lanes = np.full(max(size, 32), np.inf)
    for start in range(0, len(values) - len(lanes) + 1, len(lanes)):
        block = values[start : start + len(lanes)]
        for lane in range(len(lanes)):
            value = block[lane] * sign
            lanes[lane] = value if (value > floor) & (value < lanes[lane]) else lanes[lane]
    cutoff = -np.inf
    for value in lanes:
        cutoff = max(cutoff, value)
    return cutoff


@kernel
def top(table: Array, documents: Array, keys: Array, signs: Array, after: Array, size: int) -> Array:
    """The places of the first `size` candidates that sort after `after`, which is empty or ends in an id."""
    width = len(keys)
    newcomer, previous = size, size + 1
    rows = np.full((size + 2, width + 2), np.inf)  # the keys, the id, the place
    for key in range(width + 1):
        rows[previous, key] = _ascending(after[key], signs[key] if key < width else 1.0) if len(after) else -np.inf
    leading, sign, floor = keys[0], signs[0], rows[previous, 0]
    cutoff, kept = _cutoff(leading, sign, floor, size), 0
    for part in table:
        ids, base = column_of(part, ID_COLUMN), part[FIRST_WORD] << 6
        start, stop = own_share(part, documents)
        for at in range(np.uint64(start), np.uint64(stop)):
            value = _ascending(leading[at], sign)
            if (value > cutoff) | (value < floor):
                continue
            identity = ids[documents[at] - base]
            if width == 1 and (
                (value == rows[0, 0] and identity > rows[0, 1]) or (value == floor and identity <= rows[previous, 1])
            ):
                continue
            for key in range(width):
                rows[newcomer, key] = _ascending(keys[key, at], signs[key])
            rows[newcomer, width], rows[newcomer, width + 1] = identity, at
            if _precedes(rows, newcomer, 0) and _precedes(rows, previous, newcomer):
                _replace_worst(rows, size, newcomer)
                cutoff, kept = min(cutoff, rows[0, 0]), min(size, kept + 1)
    places = np.empty(kept, np.int64)
    for last in range(size - 1, -1, -1):
        if last < kept:
            places[last] = rows[0, width + 1]
        _replace_worst(rows, last, last)
    return places
