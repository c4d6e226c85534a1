"""Saves a committed import, in short transactions that any process can take up where another was killed."""

from collections.abc import Callable
from datetime import datetime

from django.db import transaction
from django.utils import timezone
from msgspec import msgpack

from products import signals
from products.batches import fewer_collections
from products.importers.checking import Changes
from products.merging import merged
from products.models import ImportChunk, ImportJob
from products.outbox import catalogue_lock
from products.records import Patch, ProductRecord
from products.storage import ProductTable
from tenants.models import Shop
from tenants.scope import shop_scope

State = ImportJob.State
_decode_changes = msgpack.Decoder(Changes).decode


def finish_import(shop: Shop, progress: Callable[[str, float], None] = lambda state, share: None) -> None:
    """Completes the shop's committed import, if it has one, and returns once searches see it."""
    with shop_scope(shop):
        if ImportJob.objects.filter(state=State.APPLYING).exists():
            with catalogue_lock(shop):
                for job in ImportJob.objects.filter(state=State.APPLYING):
                    _apply(shop, job, progress)
        if saved := list(ImportJob.objects.filter(state=State.INDEXING).values_list("pk", flat=True)):
            progress(State.INDEXING, 0)
            signals.flush.send(ImportJob, shop=shop)
            ImportChunk.objects.filter(job__in=saved).delete()
            ImportJob.objects.filter(pk__in=saved).update(state=State.DONE, percent=100)


@fewer_collections()
def _apply(shop: Shop, job: ImportJob, progress: Callable[[str, float], None]) -> None:
    table, this_job = ProductTable(shop), ImportJob.objects.filter(pk=job.pk)
    staged = ImportChunk.objects.filter(job=job, file=ImportChunk.STAGED)
    chunk_ids = list(staged.order_by("pk").values_list("pk", flat=True))
    for done, chunk_id in enumerate(chunk_ids, 1):
        # The shop's other writes are waiting, so the work can be done before the transaction that others wait for.
        changes, now = _decode_changes(staged.get(pk=chunk_id).data), timezone.now()
        stored = table.by_sku([patch["sku"] for patch in changes.patches])
        records = []
        for patch in changes.patches:
            if old := stored.get(patch["sku"]):
                if (new := merged(old, patch, now)) is not old:
                    records.append(new)
            # A product deleted since the check stays deleted, unless the file holds enough to make it.
            elif "name" in patch:
                records.append(_created(patch, now))
        with transaction.atomic():
            table.save(records)
            table.delete(changes.deleted)
            staged.filter(pk=chunk_id).delete()
            this_job.update(percent=100 * done // len(chunk_ids))
        progress(State.APPLYING, done / len(chunk_ids))
    this_job.update(state=State.INDEXING, percent=0)


def _created(patch: Patch, now: datetime) -> ProductRecord:
    """Fit only for saving: with nothing to compare it to, the description goes into the row still packed."""
    if "packed_description" in patch:
        patch["description"] = patch.pop("packed_description")  # type: ignore[typeddict-item]
    return merged(None, patch, now)
