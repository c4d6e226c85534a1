"""What a column can mean, and how its cells are read. A layout may add targets that only it understands."""

import re
from collections.abc import Callable
from typing import Any

import msgspec
from django.utils.translation import gettext_lazy as _

from config.errors import Refusal
from products import validation
from products.importers import cells
from products.validation import quoted

# The targets that a merchant may choose.
LABELS = {
    "sku": _("SKU"),
    "name": _("Name"),
    "brand": _("Brand"),
    "description": _("Description"),
    "summary": _("Description, if the main one is empty"),
    "category": _("Category"),
    "subcategory": _("Subcategory"),
    "price": _("Price"),
    "sale_price": _("Sale price"),
    "regular_price": _("Price before any sale"),
    "list_price": _("List price"),
    "currency": _("Currency"),
    "stock": _("Quantity in stock"),
    "in_stock": _("In stock (yes or no)"),
    "status": _("Status"),
    "sold": _("Number sold"),
    "barcode": _("Barcode"),
    "url": _("Link"),
    "image_url": _("Main picture"),
    "images": _("Pictures"),
    "tags": _("Tags"),
    "attribute": _("An attribute, named by the header"),
    "option": _("A variant option, named by the header"),
    "options": _("Variant options (Size:M|Colour:Red)"),
    "parent": _("SKU of the parent product"),
    "variant_sku": _("Variant SKU"),
    "created_at": _("Date added"),
}

PRICES = ("price", "sale_price", "regular_price", "list_price")
DATES = ("created_at", "sale_from", "sale_until")
# Any number of columns may have these.
GATHERED = ("images", "subcategory", "attribute", "option")


def check_mapping(mapping: object) -> dict[str, str]:
    """A merchant's own choices: header -> target, or "" to leave the column out."""
    if not isinstance(mapping, dict):
        raise Refusal("Give an object from headers to fields.", "mapping")
    for header, target in mapping.items():
        if not isinstance(target, str) or (target and target not in LABELS):
            choices = ", ".join(LABELS)
            raise Refusal(f"{quoted(header)} cannot be mapped to {quoted(target)}. Choose from: {choices}.", "mapping")
    return {validation.line(header): target for header, target in mapping.items()}


def attribute_values(cell: object) -> list[str]:
    """`S, M, L` is three values, and `2,5 cm` is one."""
    one_number = isinstance(cell, str) and re.fullmatch(r"[^,]*[0-9],[0-9][^,]*", cell)
    return cells.listed(cell, r"|;\n" if one_number else r",|;\n")


def structured(cell: object) -> Any:
    """JSON's own lists and objects, or the same written in a cell."""
    if not isinstance(cell, str):
        return cell
    try:
        return msgspec.json.decode(cell.strip() or "null")
    except (msgspec.DecodeError, RecursionError):
        raise Refusal(f"{quoted(cell)} is not valid JSON. Check its quotes and brackets.") from None


def _named(check: validation.Check) -> validation.Check:
    def read(cell: object) -> Any:
        is_pairs = isinstance(cell, str) and not cell.lstrip().startswith("{")
        return check(cells.named_values(cell) if is_pairs else structured(cell))

    return read


def _other_category(cell: object) -> list[str]:
    return [path for path in cells.paths([cell]) if not path.isdigit()]  # a bare id means nothing to a shopper


READERS: dict[str, Callable[[Any], Any]] = {
    "sku": cells.key,
    "parent": cells.key,
    "variant_sku": cells.code,
    "name": cells.name,
    "brand": cells.label,
    "description": cells.description,
    "summary": cells.description,
    "category": cells.paths,
    "other_category": _other_category,
    "subcategory": lambda cell: cells.paths([cell]),
    "stock": cells.stock,
    "in_stock": cells.in_stock,
    "status": cells.status,
    "published": cells.status,
    "sold": cells.sold,
    "barcode": cells.barcode,
    "url": cells.link,
    "image_url": cells.links,
    "images": cells.links,
    "tags": lambda cell: cells.listed(cell, r",|;\n"),
    "attribute": attribute_values,
    "option": cells.label,
    "option_name": cells.label,
    "option_value": cells.description,
    "unit": cells.label,
    "options": _named(validation.VARIANT_CHECKS["options"]),
    "attributes": _named(validation.PRODUCT_CHECKS["attributes"]),
    "metadata": lambda cell: validation.PRODUCT_CHECKS["metadata"](structured(cell)),
    "updated_at": lambda read_only: None,
}
