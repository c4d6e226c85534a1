"""Locks between threads, processes and, on PostgreSQL, machines. A killed holder releases its own."""

import fcntl
import hashlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from django.conf import settings
from django.db import DatabaseError, InterfaceError, connection, transaction
from filelock import FileLock, Timeout


@contextmanager
def named_lock(name: str, *, wait: bool = True) -> Iterator[bool]:
    """Yields whether the lock is held, which with `wait` it always is. Not reentrant."""
    with (_advisory_lock if connection.vendor == "postgresql" else _file_lock)(name, wait) as held:
        yield held


@contextmanager
def queued_transaction() -> Iterator[None]:
    """For frequent writes. SQLite's writers sleep ever longer between tries, so its lock idles while some starve."""
    with ExitStack() as stack:
        if connection.vendor == "sqlite" and not connection.in_atomic_block:
            fcntl.flock(stack.enter_context((settings.DATA_DIR / "database.lock").open("ab", 0)), fcntl.LOCK_EX)
        with transaction.atomic():
            yield


@contextmanager
def _file_lock(name: str, wait: bool) -> Iterator[bool]:
    lock = FileLock(settings.DATA_DIR / "locks" / name)
    with suppress(Timeout):
        lock.acquire(blocking=wait, poll_interval=0.01)
    try:
        yield lock.is_locked
    finally:
        lock.release()


@contextmanager
def _advisory_lock(name: str, wait: bool) -> Iterator[bool]:
    key = int.from_bytes(hashlib.sha256(name.encode()).digest()[:8], signed=True)
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)" if wait else "SELECT pg_try_advisory_lock(%s)", [key])
        held = wait or cursor.fetchone()[0]
    try:
        yield held
    finally:
        if held:
            # A broken connection has already lost the lock.
            with suppress(DatabaseError, InterfaceError), connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [key])
