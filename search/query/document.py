"""A product as an index holds it. Stock levels are left out, so a hit can never show them."""

from typing import Any, TypeAlias

from msgspec import Struct

Price: TypeAlias = int | float | None  # None: "Contact us"


class Variant(Struct, gc=False, array_like=True):
    sku: str = ""
    options: dict[str, str] = {}
    price: Price = None
    list_price: Price = None
    in_stock: bool = True
    barcode: str = ""
    image_url: str = ""


class Document(Struct, gc=False, array_like=True):
    id: int
    tenant: str
    sku: str
    name: str
    brand: str = ""
    description: str = ""
    categories: list[str] = []
    price: Price = None  # the cheapest variant's
    list_price: Price = None
    sold: int = 0
    status: str = "active"
    in_stock: bool = True
    barcode: str = ""
    url: str = ""
    image_url: str = ""
    images: list[str] = []
    tags: list[str] = []
    attributes: dict[str, list[str]] = {}
    variants: list[Variant] = []
    metadata: dict[str, Any] = {}
    created_at: int = 0  # epoch milliseconds
    updated_at: int = 0
