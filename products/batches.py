import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import TypeVar

T = TypeVar("T")

# Few enough for one SQL statement's parameters, and for a transaction that other shops barely notice.
BATCH_ROWS = 2000
_USUAL_THRESHOLDS = gc.get_threshold()


def batches(items: Iterable[T]) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, BATCH_ROWS)):
        yield batch


@contextmanager
def fewer_collections() -> Iterator[None]:
    """For work on a whole catalogue. At its usual pace, the cycle collector walks the whole heap every few batches."""
    gc.set_threshold(50 * BATCH_ROWS)
    try:
        yield
    finally:
        gc.set_threshold(*_USUAL_THRESHOLDS)
