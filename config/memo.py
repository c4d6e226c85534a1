"""A per-process cache that keeps SQL off the search path and still sees changes promptly."""

from collections.abc import Callable, Hashable
from time import monotonic
from typing import Generic, TypeVar

from config import limits

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


class Memo(Generic[K, V]):
    """Decorates a one-argument loader. Results, None included, are reloaded once they are stale."""

    def __init__(self, load: Callable[[K], V]) -> None:
        self._load = load
        self._values: dict[K, V] = {}
        self._expires = 0.0

    def __call__(self, key: K) -> V:
        now = monotonic()
        if now >= self._expires:
            # Dropping everything at once also bounds memory when the keys come from strangers.
            self._values, self._expires = {}, now + limits.SETTINGS_CACHE_SECONDS
        values = self._values
        if key not in values:
            values[key] = self._load(key)
        return values[key]

    def clear(self, **_signal_arguments: object) -> None:
        self._values = {}
