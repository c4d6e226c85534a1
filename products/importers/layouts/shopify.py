"""Shopify: a row for each variant or picture, under the product's handle. Sapo has the same shape, in Vietnamese."""

from products.importers import cells
from products.importers.layouts.layout import Layout, Values
from products.importers.rows import OFFER_FIELDS, Role

_NO_OPTION = ("default title", "default", "")


def _interpret(values: Values) -> None:
    values["untracked"] = values.get("tracker") == ""
    values["oversold"] = values.get("policy") in ("continue", "true")
    chosen = [values.get(f"option_value:{place}") for place in "123"]
    sells = any(chosen) or values.get("variant_sku") or any(values.get(name) is not None for name in OFFER_FIELDS[:3])
    values["role"] = Role.VARIANT if sells else Role.PARENT if values.get("name") else Role.IMAGES
    if (chosen[0] or "").lower() in _NO_OPTION and not any(chosen[1:]):
        values["option_value:1"], values["place"] = "", "only"


SHOPIFY = Layout(
    "shopify",
    (
        "url handle",
        *(f"handle, {other}" for other in ("title", "variant sku", "variant price", "option1 value", "image src")),
        *(f"handle, {other}" for other in ("variant inventory qty", "status", "published", "tags")),
        "đường dẫn/alias, tên sản phẩm",
    ),
    {
        "sku": "handle, url handle, đường dẫn/alias",
        "name": "title, tên sản phẩm",
        "description": "body, body html, description, mô tả sản phẩm, nội dung",
        "brand": "vendor, nhãn hiệu",
        "category": "type, custom product type, product category, standardized product type, loại, loại sản phẩm",
        "other_category": "google shopping / google product category",
        "tags": "tags",
        "status": "status",
        "published": "published, published on online store, hiển thị",
        "variant_sku": "variant sku, sku, mã, mã sku",
        "price": "variant price, price, giá",
        "list_price": "variant compare at price, compare-at price, giá so sánh",
        "stock": "variant inventory qty, inventory quantity, available, available (not editable), on hand (new), "
        "on hand, on hand (current), số lượng",
        "tracker": "variant inventory tracker, inventory tracker, quản lý kho",
        "policy": "variant inventory policy, continue selling when out of stock",
        "barcode": "variant barcode, barcode, variant barcodes",
        "images": "image src, product image url, ảnh đại diện",
        "image_url": "variant image, variant image url, ảnh phiên bản",
    },
    {
        r"option([123])name|thuoctinh([123])(?:option[123]name)?": r"option_name:\1\2",
        r"option([123])value|giatrithuoctinh([123])(?:option[123]value)?": r"option_value:\1\2",
    },
    readers={
        "category": lambda cell: cells.paths([cell] if cells.keyword(cell) != "uncategorized" else []),
        "stock": lambda cell: 0 if cells.keyword(cell) == "notstocked" else cells.stock(cell),
        "tags": lambda cell: cells.listed(cell, ","),
    },
    interpret=_interpret,
    gathers=("category",),
)
