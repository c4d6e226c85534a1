"""Brings a shop's index up to date with its database. Tasks and commands share these, under one lock."""

import logging
import sys
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from time import monotonic, sleep

from config import limits
from config.errors import Unavailable
from products import outbox
from products.batches import fewer_collections
from products.repository import ProductRepository
from search.backends import index_of
from search.backends.contract import IndexUnusable
from search.indexing.documents import to_document
from search.query.document import Document
from tenants.models import Shop

logger = logging.getLogger(__name__)

_HEAL_WAIT_SECONDS = 3.0
_SMALL_CHANGE = 1000


def drain(shop: Shop, wait: bool = True) -> bool:
    """Indexes every committed write. False if it could not: an import is half applied, or the lock is taken."""
    with _settled_catalogue(shop, wait) as settled:
        if settled:
            _drain(shop)
        return settled


def reindex(shop: Shop) -> None:
    with _settled_catalogue(shop, wait=True) as settled:
        if not settled:
            raise Unavailable("An import is being applied to this shop. Try again once it has finished.")
        _rebuild(shop, _pending(shop)[0])


def repair(shop: Shop, wait: bool = True) -> bool:
    """Rebuilds the index if it is missing, damaged or of another version. False as for `drain`."""
    if _is_usable(shop):
        return True
    with _settled_catalogue(shop, wait) as settled:
        if settled and not _is_usable(shop):
            _rebuild(shop, _pending(shop)[0])
        return settled


def heal(shop: Shop) -> None:
    """For a search that found the index unusable. A long rebuild is the worker's, so that other shops are served."""
    from search.tasks import request_repair

    if ProductRepository(shop).count() > limits.INLINE_REBUILD_PRODUCTS:
        request_repair(shop)
        return
    deadline = monotonic() + _HEAL_WAIT_SECONDS
    while not repair(shop, wait=False) and monotonic() < deadline:
        sleep(0.02)


def documents_of(shop: Shop, ids: Iterable[int] | None = None) -> Iterator[Document]:
    return (to_document(shop, record) for record in ProductRepository(shop).records(ids))


@contextmanager
def _settled_catalogue(shop: Shop, wait: bool) -> Iterator[bool]:
    with outbox.catalogue_lock(shop, wait) as held:
        # A deleted shop's index must not come back.
        yield held and not outbox.import_in_progress(shop) and Shop.objects.filter(uid=shop.uid).exists()


def _is_usable(shop: Shop) -> bool:
    try:
        index_of(shop).verify()
    except IndexUnusable:
        return False
    return True


def _pending(shop: Shop) -> tuple[Sequence[int], Sequence[int]]:
    """The outbox's ids and its products' sorted ids. Arrays take a tenth of the memory while the index is built."""
    rows = outbox.pending(shop, sys.maxsize)
    return array("q", (entry for entry, _ in rows)), array("q", sorted({product_id for _, product_id in rows}))


def _drain(shop: Shop) -> None:
    # All of it in one step, so that shoppers never see half of an import.
    entries, changed = _pending(shop)
    if len(changed) > _SMALL_CHANGE and 2 * len(changed) > ProductRepository(shop).count():
        _rebuild(shop, entries)
        return
    try:
        index_of(shop).reader()
        if entries:
            ids = list(changed)
            # A product that still exists is added again in the same step.
            index_of(shop).apply(documents_of(shop, ids), ids)
    except IndexUnusable:
        _rebuild(shop, entries)
    else:
        if entries:
            outbox.acknowledge(shop, entries)


@fewer_collections()
def _rebuild(shop: Shop, entries: Sequence[int]) -> None:
    """`entries` were read before the products are, so a write that this misses stays in the outbox."""
    started = monotonic()
    index_of(shop).rebuild(documents_of(shop))
    outbox.acknowledge(shop, entries)
    logger.debug("Rebuilt the index of %s in %.1f s.", shop.slug, monotonic() - started)
