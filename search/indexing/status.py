"""What an operator asks about an index."""

from typing import NamedTuple

import msgspec
import xxhash

from products import outbox
from products.repository import ProductRepository
from search.backends import index_of
from search.backends.contract import IndexUnusable
from search.indexing.drain import documents_of
from search.query.document import Document
from tenants.models import Shop


class Differences(NamedTuple):
    """Each is a list of SKUs."""

    missing: list[str]
    stale: list[str]
    extra: list[str]


def index_size(shop: Shop) -> int:
    return index_of(shop).size_in_bytes()


def compare_with_database(shop: Shop) -> tuple[Differences, int]:
    """Also counts the products whose writes are still in the outbox. They are left out, as the shop may be live."""
    with outbox.catalogue_lock(shop):
        index = index_of(shop)
        try:
            index.verify()
        except IndexUnusable:
            if ProductRepository(shop).count():
                raise
            return Differences([], [], []), 0  # a new shop gets its index with its first write or search
        indexed: dict[int, tuple[str, int]] = {}
        found: dict[str, list[tuple[int, str]]] = {kind: [] for kind in Differences._fields}
        for document in index.documents():
            if document.id in indexed:
                found["extra"].append((document.id, document.sku))
            indexed[document.id] = document.sku, _digest(document)
        for document in documents_of(shop):
            _, digest = indexed.pop(document.id, ("", None))
            if digest != _digest(document):
                found["missing" if digest is None else "stale"].append((document.id, document.sku))
        found["extra"] += ((product_id, sku) for product_id, (sku, _) in indexed.items())
        waiting = {product_id for _, product_id in outbox.pending(shop, 2**62)}
    settled = ([sku for product_id, sku in each if product_id not in waiting] for each in found.values())
    return Differences(*settled), len(waiting)


def _digest(document: Document) -> int:
    return xxhash.xxh3_64_intdigest(msgspec.json.encode(document, order="sorted"))
