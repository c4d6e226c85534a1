"""Bitmaps of the filters that keep coming back. They ignore deletions, so they last as long as their segment."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from threading import Lock
from typing import TypeVar

from config import limits
from search.engine.layout import Bits

T = TypeVar("T")


class FilterCache:
    def __init__(self) -> None:
        self._bitmaps: OrderedDict[Hashable, Bits] = OrderedDict()
        self._seen_once: set[int] = set()
        self._lock = Lock()

    def __len__(self) -> int:
        return len(self._bitmaps)

    def get(self, key: Hashable, source: T, compute: Callable[[T], Bits]) -> Bits:
        with self._lock:
            if key in self._bitmaps:
                self._bitmaps.move_to_end(key)
                return self._bitmaps[key]
        bits = compute(source)
        with self._lock:
            if hash(key) in self._seen_once:
                self._bitmaps[key] = bits
                if len(self._bitmaps) > limits.FILTER_CACHE_ENTRIES:
                    self._bitmaps.popitem(last=False)
            else:
                if len(self._seen_once) >= 4 * limits.FILTER_CACHE_ENTRIES:
                    self._seen_once.clear()
                self._seen_once.add(hash(key))
        return bits
