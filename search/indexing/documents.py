"""A product as the database holds it, made into the document that an index holds."""

from datetime import datetime
from decimal import Decimal

from products.records import ProductRecord, VariantRecord
from search.query.document import Document, Price, Variant
from tenants.models import Shop


def to_document(shop: Shop, record: ProductRecord) -> Document:
    price, list_price, in_stock = _price(record.price), _price(record.list_price), _in_stock(record.stock)
    variants = [_variant(variant, price, list_price) for variant in record.variants]
    if variants:
        cheapest = min(variants, key=lambda variant: (variant.price is None, variant.price))
        price, list_price, in_stock = cheapest.price, cheapest.list_price, any(each.in_stock for each in variants)
    return Document(
        record.id,
        shop.slug,
        record.sku,
        record.name,
        record.brand,
        record.description,
        record.categories,
        price,
        list_price,
        record.sold,
        record.status,
        in_stock,
        record.barcode,
        record.url,
        record.image_url or (record.images[0] if record.images else ""),
        record.images,
        record.tags,
        record.attributes,
        variants,
        record.metadata,
        _milliseconds(record.created_at),
        _milliseconds(record.updated_at),
    )


def _variant(record: VariantRecord, price: Price, list_price: Price) -> Variant:
    if record.price is not None and _price(record.price) != price:
        price, list_price = _price(record.price), None  # the product's list price belongs to the product's price
    list_price = _price(record.list_price) or list_price
    return Variant(
        record.sku, record.options, price, list_price, _in_stock(record.stock), record.barcode, record.image_url
    )


def _price(amount: Decimal | None) -> Price:
    if not amount:
        return None
    number = float(amount)
    return int(number) if number.is_integer() else number


def _in_stock(stock: int | None) -> bool:
    return stock is None or stock > 0


def _milliseconds(moment: datetime | None) -> int:
    return round(moment.timestamp() * 1000) if moment else 0
