"""Shelfrank's own exports, which are read back exactly: their text is never taken for HTML."""

from functools import partial
from typing import Any

from products import validation
from products.importers import cells
from products.importers.formats.table import Cells
from products.importers.layouts.layout import Layout, Values
from products.importers.rows import Role
from products.spreadsheets import COLUMNS, ESCAPED


def _unescaped(row: Cells) -> Cells:
    return {
        header: cell[1:] if isinstance(cell, str) and cell[:1] == "'" and cell[1:].startswith(ESCAPED) else cell
        for header, cell in row.items()
    }


def _exact(check: validation.Check, cell: Any) -> Any:
    return check(cell if isinstance(cell, list) else cells.text(cell))


def _lines(check: validation.Check, cell: Any) -> Any:
    return check(cell if isinstance(cell, list) else cells.text(cell).splitlines())


def _interpret(values: Values) -> None:
    if values.get("variant"):
        values["role"] = Role.VARIANT
        values["place"] = values["variant"]
    elif "variant" in values:
        values |= {"role": Role.PARENT, "variants": []}


_CHECKS = validation.PRODUCT_CHECKS
OWN = Layout(
    "shelfrank",
    ("sku, name, variant, variant_sku, options, metadata", "sku, name, variants, metadata, list_price, updated_at"),
    {name: name for name in (*COLUMNS, "variants")},
    readers={
        "name": partial(_exact, validation.title),
        "description": partial(_exact, validation.description),
        "brand": partial(_exact, validation.line),
        **{name: partial(_exact, validation.code) for name in ("sku", "variant_sku", "barcode")},
        **{name: partial(_exact, validation.link) for name in ("url", "image_url")},
        **{name: partial(_lines, _CHECKS[name]) for name in ("category", "images", "tags")},
        "variants": _CHECKS["variants"],
    },
    prepare=_unescaped,
    interpret=_interpret,
    decimal_mark=".",
)
