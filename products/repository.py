"""The only door to a shop's products. Each write is one transaction, with its outbox entries."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext
from msgspec import Struct
from msgspec.structs import replace

from config import limits
from config.errors import NotFound, Unavailable
from config.locks import queued_transaction
from products import signals
from products.batches import batches
from products.merging import merged, stamped
from products.models import CountedOrder, Product
from products.outbox import import_in_progress
from products.records import Patch, ProductRecord
from products.storage import ProductTable
from products.validation import field_refusal, quoted, to_patch
from tenants.models import Shop
from tenants.scope import shop_scope


def name_needed(sku: str) -> str:
    message = gettext("No product has the SKU {sku} yet, and a new one needs a name. Add the name, or correct the SKU.")
    return message.format(sku=quoted(sku))


class Counts(Struct):
    created: int = 0
    updated: int = 0
    unchanged: int = 0

    def add(self, old: ProductRecord | None, new: ProductRecord | None) -> None:
        if old is None:
            self.created += 1
        elif new is old:
            self.unchanged += 1
        else:
            self.updated += 1


class Sale(Struct):
    counted: bool  # False: this order was counted before
    unknown_skus: list[str] = []


class ProductRepository:
    def __init__(self, shop: Shop) -> None:
        self.shop = shop
        self._table = ProductTable(shop)

    @property
    def _products(self) -> QuerySet[Product]:
        with shop_scope(self.shop):
            products: QuerySet[Product] = Product.objects.all()
        return products

    def count(self) -> int:
        return self._products.count()

    def get(self, sku: str) -> ProductRecord | None:
        return None if "\0" in sku else self._table.by_sku([sku]).get(sku)

    def require(self, sku: str) -> ProductRecord:
        if record := self.get(sku):
            return record
        raise NotFound(f"This shop has no product with the SKU {quoted(sku)}. Check its spelling and case.", "sku")

    def by_sku(self, skus: Iterable[str]) -> dict[str, ProductRecord]:
        return {sku: record for batch in batches(skus) for sku, record in self._table.by_sku(batch).items()}

    def owners(self, variant_skus: Iterable[str]) -> dict[str, list[str]]:
        """Variant SKU -> the SKUs of the products that have such a variant."""
        return {sku: owners for batch in batches(variant_skus) for sku, owners in self._table.owners(batch).items()}

    def skus(self) -> list[str]:
        return list(self._products.values_list("sku", flat=True))

    def page(self, after: str, size: int) -> list[ProductRecord]:
        """In the database's order of SKUs."""
        return [product.record for product in self._products.filter(sku__gt=after).order_by("sku")[:size]]

    def records(self, ids: Iterable[int] | None = None) -> Iterator[ProductRecord]:
        """In id order, a batch at a time. Ids that no longer exist are left out."""
        for batch in batches(sorted(self._products.values_list("id", flat=True) if ids is None else set(ids))):
            yield from self._table.by_id(batch)

    def upsert(self, products: Sequence[Mapping[str, Any]]) -> Counts:
        """Creates or changes products given in the API's shape: all of them, or none."""
        paths = [f"[{index}]" for index in range(len(products))] if len(products) > 1 else [""] * len(products)
        patches = [to_patch(product, path) for product, path in zip(products, paths, strict=True)]
        with self.writing():
            now = timezone.now()
            stored = self.by_sku(patch["sku"] for patch in patches)
            latest = dict(stored)
            for patch, path in zip(patches, paths, strict=True):
                old = latest.get(patch["sku"])
                if old is None and "name" not in patch:
                    raise field_refusal(path, "name", name_needed(patch["sku"]))
                latest[patch["sku"]] = merged(old, patch, now)
            counts = Counts()
            for sku, record in latest.items():
                counts.add(stored.get(sku), record)
            self._save(record for sku, record in latest.items() if record is not stored.get(sku))
        return counts

    def update(self, product: Mapping[str, Any]) -> ProductRecord:
        """Changes a product that exists."""
        with self.writing():
            patch = to_patch(product)
            old = self.require(patch["sku"])
            return self._save_one(old, merged(old, patch, timezone.now()))

    def put(self, product: Mapping[str, Any]) -> tuple[ProductRecord, bool]:
        """Replaces or creates a product. Also returns whether it is new."""
        patch = to_patch(product)
        if "name" not in patch:
            raise field_refusal("", "name", "A whole product needs a name. Add it, or use PATCH to change some fields.")
        with self.writing():
            now = timezone.now()
            old = self.get(patch["sku"])
            kept: Patch = {"created_at": old.created_at} if old and not patch.get("created_at") else {}
            return self._save_one(old, stamped(old, merged(None, patch | kept, now), now)), old is None

    def delete(self, skus: Iterable[str]) -> int:
        """Returns how many there were. Unknown SKUs are no error, so a retry is safe."""
        with self.writing():
            return sum(self._table.delete(batch) for batch in batches(skus))

    def record_sale(self, order_id: str, quantities: Mapping[str, int]) -> Sale:
        """Adds an order to `sold`, once. A variant's SKU counts for its product."""
        with self.writing():
            if not CountedOrder.objects.get_or_create(shop=self.shop, order_id=order_id)[1]:
                return Sale(counted=False)
            owners = self.owners(quantities)
            stored = self.by_sku({*quantities, *(skus[0] for skus in owners.values())})
            totals: Counter[str] = Counter()
            unknown = []
            for sku, quantity in quantities.items():
                if sku in stored or len(owners.get(sku, ())) == 1:
                    totals[sku if sku in stored else owners[sku][0]] += quantity
                else:
                    unknown.append(sku)
            now = timezone.now()
            self._save(
                replace(stored[sku], sold=min(stored[sku].sold + total, limits.QUANTITY), updated_at=now)
                for sku, total in totals.items()
            )
        return Sale(counted=True, unknown_skus=unknown)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A transaction that has the shop's catalogue to itself, once no import is being applied."""
        deadline = time.monotonic() + limits.WAIT_SECONDS
        while time.monotonic() < deadline:
            with queued_transaction(), shop_scope(self.shop):
                if not self._table.lock():
                    raise NotFound("This shop has been deleted.")
                if free := not import_in_progress(self.shop):
                    yield
            if free:
                transaction.on_commit(lambda: signals.changed.send(Product, shop=self.shop), robust=True)
                return
            if connection.in_atomic_block:  # waiting would hold the very lock that the import needs
                break
            time.sleep(0.1)
        raise Unavailable("An import is being saved to this shop. Send the request again in a minute.")

    def wait_until_searchable(self) -> None:
        signals.flush.send(Product, shop=self.shop)

    def _save(self, records: Iterable[ProductRecord]) -> None:
        for batch in batches(records):
            self._table.save(batch)

    def _save_one(self, old: ProductRecord | None, new: ProductRecord) -> ProductRecord:
        if new is not old:
            self._table.save([new])
        return new
