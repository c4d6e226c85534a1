"""Indexing as Celery tasks. A message only hurries things: the sweeps find the same work without it."""

import logging
from collections.abc import Callable, Iterable
from contextlib import suppress
from time import monotonic, sleep

from config import limits
from config.celery import JOBS_QUEUE, app, every, wake
from config.errors import Unavailable
from config.memo import Memo
from products import outbox
from search.backends import index_of
from search.backends.contract import IndexUnusable
from search.indexing.drain import drain, repair
from tenants.models import Shop

logger = logging.getLogger(__name__)

_WAKE_SECONDS = 0.1  # a burst of writes sends one message in this time, and makes few segments
_MAINTAIN_SECONDS = 1.0

_woken: dict[int, float] = {}
_written: set[int] = set()  # the shops that this worker has indexed since it last maintained them


def request_indexing(shop: Shop) -> None:
    if monotonic() >= _woken.get(shop.pk, 0.0):
        _woken[shop.pk] = monotonic() + _WAKE_SECONDS
        wake(index_shop, shop.pk)


def index_now(shop: Shop) -> None:
    """Drains in the caller's process, so that it works whether or not a worker runs."""
    deadline = monotonic() + limits.WAIT_SECONDS
    while not drain(shop):
        if monotonic() > deadline:
            raise Unavailable("The change is saved, and will be searchable once the running import has finished.")
        sleep(0.1)
    wake(maintain_shop, shop.pk)


@Memo
def request_repair(shop: Shop) -> bool:
    return wake(repair_shop, shop.pk)


def _for_each(shops: Iterable[Shop], work: Callable[[Shop], object]) -> None:
    for shop in shops:
        try:
            work(shop)
        except Exception:
            logger.exception("Work on the index of %s failed, and will be tried again.", shop.slug)


def _index(shop: Shop) -> None:
    if drain(shop, wait=False):
        _written.add(shop.pk)


@app.task
def index_shop(shop_id: int) -> None:
    _for_each(Shop.objects.filter(pk=shop_id), _index)


@every(0.25)
@app.task
def sweep_outbox() -> None:
    for shop in outbox.shops_with_pending():
        # A large change goes to another thread, so that it does not hold up other shops' small ones.
        if len(outbox.pending(shop, 1001)) <= 1000 or not wake(index_shop, shop.pk):
            _for_each([shop], _index)


def _maintain(shop: Shop) -> None:
    with suppress(IndexUnusable):
        index_of(shop).maintain()


@app.task
def maintain_shop(shop_id: int) -> None:
    _for_each(Shop.objects.filter(pk=shop_id), _maintain)


@every(_MAINTAIN_SECONDS)
@app.task
def maintain_written() -> None:
    for shop_id in [_written.pop() for _ in range(len(_written))]:
        if not wake(maintain_shop, shop_id):
            maintain_shop(shop_id)


@every(120)
@app.task(queue=JOBS_QUEUE)
def maintain_all() -> None:
    """Old snapshots expire while nothing is written, too."""
    _for_each(Shop.objects.iterator(), _maintain)


@app.task(queue=JOBS_QUEUE)
def repair_shop(shop_id: int) -> None:
    _for_each(Shop.objects.filter(pk=shop_id), lambda shop: repair(shop, wait=False))


@every(3600)
@app.task(queue=JOBS_QUEUE)
def repair_all() -> None:
    """Runs at start-up too, which is when an upgrade has changed the format."""
    _for_each(Shop.objects.iterator(), lambda shop: repair(shop, wait=False))
