"""Tunes glibc's allocator for a server. Other C libraries lack these calls."""

import ctypes
from contextlib import suppress

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # from malloc.h


def tune_allocator() -> None:
    libc = ctypes.CDLL(None)
    with suppress(AttributeError):
        # Each search's arrays would be given back, and the next would pay for their pages again.
        libc.mallopt(_M_TRIM_THRESHOLD, 32 << 20)
        libc.mallopt(_M_MMAP_THRESHOLD, 16 << 20)
        # Each thread would keep a heap as large as its largest request, though Python runs one thread at a time.
        libc.mallopt(_M_ARENA_MAX, 1)


def shrink_heap() -> None:
    """Call it just before forking."""
    with suppress(AttributeError):
        ctypes.CDLL(None).malloc_trim(0)
