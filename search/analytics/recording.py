"""What the search adapters call. A search is only appended to a buffer; a thread writes the buffer each second."""

import logging
import os
import re
import threading
import time
from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

from django.db import OperationalError, close_old_connections, connection

from config import limits
from search.analytics.ids import QUERY_ID_PATTERN, new_query_id, seconds_of
from search.analytics.tallying import Searched, store_events, store_searches
from search.text.spelling import fold, normalise
from tenants.models import Shop

__all__ = ["ShopperEvent", "flush", "new_query_id", "record_event", "record_events", "record_search", "start_writer"]

logger = logging.getLogger(__name__)

FLUSH_SECONDS = 1.0
TYPING_SECONDS = 2.0  # a longer pause means that the shopper is reading the results
BUFFERED_SEARCHES = 50_000  # while the database is away; the oldest go first

_QUERY_ID = re.compile(QUERY_ID_PATTERN)
_SKU = re.compile(f"[^\x00\ud800-\udfff]{{1,{limits.SKU_CHARACTERS}}}")

_buffer: deque[Searched] = deque(maxlen=BUFFERED_SEARCHES)
_flushing = threading.Lock()


class ShopperEvent(NamedTuple):
    type: str  # click or conversion
    query_id: str
    sku: str
    position: int | None = None  # from 1


def record_search(
    shop: Shop, query: str, total: int, took_ms: float, source: str, typist: str = "", query_id: str = ""
) -> str:
    """Returns the query id. An empty query is browsing, and is not counted.

    A client that searches at every keystroke passes `typist`, any text that tells its shoppers apart. It is never
    stored: it lets only the last search of a burst count.
    """
    query_id = query_id or new_query_id()
    if query:
        _buffer.append(Searched(query_id, shop, query, total, took_ms, source, typist))
    return query_id


def record_event(shop: Shop, type: str, query_id: str, sku: str, position: int | None = None) -> None:
    record_events(shop, [ShopperEvent(type, query_id, sku, position)])


def record_events(shop: Shop, events: Iterable[ShopperEvent]) -> None:
    """Durable on return. An event that cannot belong to one of our searches or products is ignored."""
    store_events(
        shop,
        (
            event._replace(position=event.position if 0 < (event.position or 0) <= limits.QUANTITY else None)
            for event in events
            if _QUERY_ID.fullmatch(event.query_id) and _SKU.fullmatch(event.sku)
        ),
    )


def flush(*, hold_typing: bool = False) -> None:
    """Writes this process's buffer now."""
    with _flushing:
        searches = _without_keystrokes([_buffer.popleft() for _ in range(len(_buffer))])
        typing_since = time.time() - TYPING_SECONDS
        settled: list[Searched] = []
        held: list[Searched] = []
        for search in searches:
            may_go_on = hold_typing and search.typist and seconds_of(search.query_id) > typing_since
            (held if may_go_on else settled).append(search)
        try:
            if settled:
                store_searches(settled)
        except OperationalError:
            held = searches
            raise
        finally:
            _buffer.extendleft(reversed(held[: BUFFERED_SEARCHES - len(_buffer)]))


def start_writer() -> None:
    """Called once by a web process. Anywhere else, tests included, nothing is written until `flush`."""
    _start_thread()
    os.register_at_fork(after_in_child=_start_thread)


def _start_thread() -> None:
    # Not a daemon with an atexit hook: a server's worker processes join their threads, but skip those hooks.
    threading.Thread(target=_write_until_exit, name="analytics", daemon=False).start()


def _write_until_exit() -> None:
    main, running = threading.main_thread(), True
    while running:
        main.join(FLUSH_SECONDS)
        running = main.is_alive()
        try:
            flush(hold_typing=running)
        except Exception:
            logger.exception("Could not write searches for analytics.")
            close_old_connections()
    connection.close()


def _without_keystrokes(searches: list[Searched]) -> list[Searched]:
    kept = []
    following: dict[tuple[int, str], Searched] = {}
    for search in reversed(searches):
        if search.typist:
            later = following.get((search.shop.pk, search.typist))
            following[search.shop.pk, search.typist] = search
            if later and _is_retyped(search, later):
                continue
        kept.append(search)
    return kept[::-1]


def _is_retyped(search: Searched, later: Searched) -> bool:
    # Not a test for a prefix: backspace and Vietnamese keyboards rewrite what was already typed.
    soon = seconds_of(later.query_id) - seconds_of(search.query_id) < TYPING_SECONDS
    return soon and fold(normalise(search.query[0])) == fold(normalise(later.query[0]))
