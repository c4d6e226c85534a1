"""Keeps glibc's allocator from holding memory that nothing uses. Other C libraries lack these calls."""

import ctypes
from contextlib import suppress

_M_ARENA_MAX = -8


def shrink_heap() -> None:
    """Call it just before forking."""
    libc = ctypes.CDLL(None)
    with suppress(AttributeError):
        # Each thread would keep a heap as large as its largest request, though Python runs one thread at a time.
        libc.mallopt(_M_ARENA_MAX, 1)
        libc.malloc_trim(0)
