"""A product as plain data: what the repository reads and writes."""

from datetime import datetime
from decimal import Decimal
from typing import Any

from msgspec import Struct

CATEGORY_SEPARATOR = " > "


class VariantRecord(Struct, gc=False):
    sku: str = ""
    options: dict[str, str] = {}
    price: Decimal | None = None  # None: the product's own
    list_price: Decimal | None = None
    stock: int | None = None  # None: not tracked, so in stock
    barcode: str = ""
    image_url: str = ""


class ProductRecord(Struct, gc=False):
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
