"""One shop's product rows, in plain SQL: the ORM takes six times as long over a large import or a small write.

Every statement names the shop. Callers pass at most one batch, and open the transaction.
"""

from collections.abc import Sequence
from typing import Any

from django.db import connection
from django.utils import timezone

from products.records import ProductRecord, decode_record, pack
from tenants.models import Shop
from tenants.scope import saved


class ProductTable:
    def __init__(self, shop: Shop) -> None:
        self._shop_id = saved(shop).pk

    def lock(self) -> bool:
        """Holds the shop's row until the transaction ends. False if it has gone. SQLite's are exclusive already."""
        locking = " FOR NO KEY UPDATE" * connection.features.has_select_for_no_key_update
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT 1 FROM tenants_shop WHERE id = %s{locking}", [self._shop_id])
            return bool(cursor.fetchall())

    def has_import(self, state: str) -> bool:
        return bool(self._where_in("SELECT 1 FROM products_importjob", "state", [state]))

    def by_sku(self, skus: Sequence[str]) -> dict[str, ProductRecord]:
        rows = self._where_in("SELECT id, packed FROM products_product", "sku", skus)
        return {record.sku: record for record in (decode_record(*row) for row in rows)}

    def by_id(self, ids: Sequence[int]) -> list[ProductRecord]:
        rows = self._where_in("SELECT id, packed FROM products_product", "id", ids)
        return [decode_record(*row) for row in sorted(rows)]

    def owners(self, variant_skus: Sequence[str]) -> dict[str, list[str]]:
        """The SKUs of the products that have a variant with each of these."""
        owners: dict[str, list[str]] = {}
        for sku, owner in self._where_in("SELECT sku, product_sku FROM products_variantsku", "sku", variant_skus):
            owners.setdefault(sku, []).append(owner)
        return owners

    def save(self, records: Sequence[ProductRecord]) -> None:
        """Records with an id replace their rows. The others are inserted."""
        shop_id = self._shop_id
        self._forget_variants([record.sku for record in records if record.id])
        with connection.cursor() as cursor:
            cursor.executemany(
                "INSERT INTO products_product (shop_id, sku, name, status, packed) VALUES (%s, %s, %s, %s, %s)",
                [(shop_id, new.sku, new.name, new.status, pack(new)) for new in records if not new.id],
            )
            cursor.executemany(
                "UPDATE products_product SET name = %s, status = %s, packed = %s WHERE id = %s AND shop_id = %s",
                [(old.name, old.status, pack(old), old.id, shop_id) for old in records if old.id],
            )
            cursor.executemany(
                "INSERT INTO products_variantsku (shop_id, sku, product_sku) VALUES (%s, %s, %s)",
                [
                    (shop_id, sku, record.sku)
                    for record in records
                    if record.variants
                    for sku in {variant.sku for variant in record.variants} - {""}
                ],
            )
        self._add_to_outbox([record.sku for record in records])

    def delete(self, skus: Sequence[str]) -> int:
        self._add_to_outbox(skus)
        self._forget_variants(skus)
        return len(self._where_in("DELETE FROM products_product", "sku", skus, " RETURNING id"))

    def forget_outbox_entries(self, ids: Sequence[int]) -> None:
        self._where_in("DELETE FROM products_outboxentry", "id", ids)

    def _forget_variants(self, skus: Sequence[str]) -> None:
        self._where_in("DELETE FROM products_variantsku", "product_sku", skus)

    def _add_to_outbox(self, skus: Sequence[str]) -> None:
        self._where_in(
            "INSERT INTO products_outboxentry (shop_id, product_id, created_at) "
            "SELECT shop_id, id, %s FROM products_product",
            "sku",
            skus,
            " ORDER BY id + 0",  # a bare id would tempt the planner to scan the shop in that order
            [connection.ops.adapt_datetimefield_value(timezone.now())],
        )

    def _where_in(
        self, statement: str, column: str, values: Sequence[Any], ending: str = "", leading: Sequence[Any] = ()
    ) -> list[Any]:
        if not values:
            return []
        marks = ",".join(["%s"] * len(values))
        with connection.cursor() as cursor:
            cursor.execute(
                f"{statement} WHERE shop_id = %s AND {column} IN ({marks}){ending}", [*leading, self._shop_id, *values]
            )
            return list(cursor.fetchall()) if cursor.description else []
