"""The products that an index has yet to see, and the lock that keeps it from seeing half an import."""

from collections.abc import Iterable
from contextlib import AbstractContextManager

from django.db.models import Exists, OuterRef
from django.utils import timezone

from config.locks import named_lock, queued_transaction
from products.batches import batches
from products.models import ImportJob, OutboxEntry
from products.storage import ProductTable
from tenants.models import Shop
from tenants.scope import across_shops, shop_scope


def pending(shop: Shop, limit: int) -> list[tuple[int, int]]:
    """The oldest entries, as (outbox id, product id). A product that no longer exists was deleted."""
    with shop_scope(shop):
        return list(OutboxEntry.objects.order_by("id").values_list("id", "product_id")[:limit])


def acknowledge(shop: Shop, outbox_ids: Iterable[int]) -> None:
    with queued_transaction():
        for batch in batches(outbox_ids):
            ProductTable(shop).forget_outbox_entries(batch)


def shops_with_pending() -> list[Shop]:
    with across_shops():
        return list(Shop.objects.filter(Exists(OutboxEntry.objects.filter(shop=OuterRef("pk")))))


def lag_seconds(shop: Shop) -> float:
    """How long the oldest unindexed write has waited."""
    with shop_scope(shop):
        oldest = OutboxEntry.objects.order_by("id").values_list("created_at", flat=True).first()
    return (timezone.now() - oldest).total_seconds() if oldest else 0.0


def catalogue_lock(shop: Shop, wait: bool = True) -> AbstractContextManager[bool]:
    """Held while indexing and while an import is applied. Ordinary writes do not take it."""
    return named_lock(f"catalogue-{shop.uid}", wait=wait)


def import_in_progress(shop: Shop) -> bool:
    """Whether an import is committed and not yet fully applied, so that the rows may hold half of it."""
    return ProductTable(shop).has_import(ImportJob.State.APPLYING.value)
