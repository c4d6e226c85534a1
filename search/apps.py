from typing import TYPE_CHECKING

from django.apps import AppConfig

from products.signals import changed, find, flush
from tenants.signals import shop_deleted

if TYPE_CHECKING:
    from tenants.models import Shop


class SearchConfig(AppConfig):
    name = "search"

    def ready(self) -> None:
        changed.connect(_wake_indexer)
        flush.connect(_index_now)
        find.connect(_find_products)
        shop_deleted.connect(_drop_index)


# The receivers import late, so that a command that never touches an index starts quickly.
def _wake_indexer(shop: "Shop", **_: object) -> None:
    from search.tasks import request_indexing

    request_indexing(shop)


def _index_now(shop: "Shop", **_: object) -> None:
    from search.tasks import index_now

    index_now(shop)


def _find_products(shop: "Shop", text: str, limit: int, **_: object) -> list[int]:
    from search.lookup import find_products

    return find_products(shop, text, limit)


def _drop_index(shop: "Shop", **_: object) -> None:
    from products.outbox import catalogue_lock
    from search.backends import index_of

    with catalogue_lock(shop):
        index_of(shop).drop()
