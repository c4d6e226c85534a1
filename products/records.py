"""A product as plain data: what the repository reads and writes."""

from datetime import datetime
from decimal import Decimal
from typing import Any, TypedDict

from msgspec import Raw, Struct, msgpack

CATEGORY_SEPARATOR = " > "


class VariantRecord(Struct, gc=False, omit_defaults=True):
    sku: str = ""
    options: dict[str, str] = {}
    price: Decimal | None = None  # None: the product's own
    list_price: Decimal | None = None
    stock: int | None = None  # None: not tracked, so in stock
    barcode: str = ""
    image_url: str = ""


class ProductRecord(Struct, gc=False, omit_defaults=True):
    sku: str
    name: str
    brand: str = ""
    description: str = ""
    categories: list[str] = []  # paths, their levels joined by CATEGORY_SEPARATOR
    price: Decimal | None = None
    list_price: Decimal | None = None
    sold: int = 0
    status: str = "active"
    stock: int | None = None
    barcode: str = ""
    url: str = ""
    image_url: str = ""
    images: list[str] = []
    tags: list[str] = []
    attributes: dict[str, list[str]] = {}
    variants: list[VariantRecord] = []
    metadata: dict[str, Any] = {}
    created_at: datetime | None = None  # these three are always set on a record read from the database
    updated_at: datetime | None = None
    id: int = 0


pack = msgpack.Encoder().encode
_unpack_record = msgpack.Decoder(ProductRecord).decode


def decode_record(product_id: int, packed: bytes | memoryview) -> ProductRecord:
    record = _unpack_record(packed)
    record.id = product_id
    return record


class VariantPatch(TypedDict, total=False):
    sku: str
    options: dict[str, str]
    price: Decimal | None
    list_price: Decimal | None
    stock: int | None
    barcode: str
    image_url: str


class Patch(TypedDict, total=False):
    """Checked values for the fields that a write names. The others keep theirs."""

    sku: str
    name: str
    brand: str
    description: str
    categories: list[str]
    price: Decimal | None
    list_price: Decimal | None
    sold: int
    status: str
    stock: int | None
    barcode: str
    url: str
    image_url: str
    images: list[str]
    tags: list[str]
    attributes: dict[str, list[str]]
    variants: list[VariantPatch]  # the product's whole list
    metadata: dict[str, Any]
    created_at: datetime | None
    some_variants: list[VariantPatch]  # changes the variants that it names, and keeps the rest
    some_attributes: dict[str, list[str]]  # likewise; an empty list removes one
    packed_description: Raw  # for `description` in an import, where decoding it at each step would cost the most
