"""Magento 2: a row for each product. A configurable one lists the simple products that are its variants."""

import re

from products import validation
from products.importers import cells
from products.importers.formats.table import Cells
from products.importers.layouts.layout import Layout, Values
from products.importers.rows import Role
from products.importers.wording import bare

_NOT_OPTIONS = ("price", "image", "default", "display")
_MEDIA = "/media/catalog/product"
_BEFORE_NAME = re.compile(r",(?=\w+=)")


def _pairs(text: str) -> dict[str, str]:
    pairs = (pair.partition("=") for pair in _BEFORE_NAME.split(text))
    return {name.strip(): value.strip().strip('"') for name, equals, value in pairs if equals}


def _unpack(row: Cells) -> Cells:
    """Each packed attribute becomes a column. One of them may be the cost, which must stay an unknown column."""
    packed = next((header for header in row if bare(header) == "additionalattributes"), "")
    return _pairs(cells.text(row.pop(packed, ""))) | row if packed else row


def _members(cell: object) -> dict[str, dict[str, str]]:
    """`sku=A,size=S|sku=B,size=M`"""
    members: dict[str, dict[str, str]] = {}
    for variation in map(_pairs, cells.text(cell).split("|")):
        if sku := cells.code(variation.pop("sku", "")):
            options = {cells.caption(name): value for name, value in variation.items() if name not in _NOT_OPTIONS}
            members.setdefault(sku, {}).update(validation.VARIANT_CHECKS["options"](options))
    return members


def _categories(cell: object) -> list[str]:
    # The first level is the store's root, which shoppers never see.
    trails = [re.split(r"(?<!\\)/", path) for path in cells.listed(cell, ",")]
    return cells.paths([">".join(trail[1:]).replace("\\/", "/") for trail in trails])


def _images(cell: object) -> list[str]:
    files = [name for name in cells.listed(cell, ",") if name != "no_selection"]
    return cells.links([name if "//" in name else f"{_MEDIA}/{name.lstrip('/')}" for name in files])


def _interpret(values: Values) -> None:
    kind = values.get("kind", "")
    values["untracked"] = values.get("manage_stock") == "0" and values.get("default_manage_stock") != "1"
    values["oversold"] = values.get("backorders") in ("1", "2") and values.get("default_backorders") != "1"
    if values.get("visibility") in ("notvisibleindividually", "1"):
        values["shown_alone"] = False
    if values.get("store_view"):
        values["role"] = Role.TRANSLATION
    elif kind == "configurable":
        values["role"] = Role.PARENT
    elif kind in ("grouped", "bundle"):
        members = (member.partition("=")[0] for member in values.get("grouped", ()))
        values |= {"role": Role.GROUP, "members": {member: {} for member in members}}
    if kind in ("configurable", "grouped", "bundle"):
        values["stock"] = None  # its own quantity is always 0


MAGENTO = Layout(
    "magento",
    ("sku, attribute_set_code", "sku, store_view_code", "sku, product_online", "sku, configurable_variations"),
    {
        "sku": "sku",
        "store_view": "store_view_code",
        "kind": "product_type",
        "category": "categories",
        "name": "name",
        "description": "description",
        "summary": "short_description",
        "brand": "brand, manufacturer",
        "status": "product_online, status",
        "visibility": "visibility",
        "regular_price": "price",
        "sale_price": "special_price",
        "sale_from": "special_price_from_date, special_from_date",
        "sale_until": "special_price_to_date, special_to_date",
        "image_url": "base_image, image, small_image, thumbnail_image",
        "images": "additional_images",
        "barcode": "gtin, ean, upc, barcode",
        "created_at": "created_at",
        "stock": "qty",
        "in_stock": "is_in_stock",
        "manage_stock": "manage_stock",
        "default_manage_stock": "use_config_manage_stock",
        "backorders": "allow_backorders",
        "default_backorders": "use_config_backorders",
        "members": "configurable_variations",
        "grouped": "associated_skus",
        "attribute": "color, colour, size, material, pattern, gender, style, activity, climate, fit, season",
    },
    readers={
        "category": _categories,
        "images": _images,
        "image_url": lambda cell: next(iter(_images(cell)), ""),
        "members": _members,
        "grouped": lambda cell: cells.listed(cell, ","),
    },
    prepare=_unpack,
    interpret=_interpret,
    day_first=False,
)
