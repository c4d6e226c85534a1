"""Shopee's mass-update files. Sales, basic and media information join by the product's id."""

import re

from products.importers import cells
from products.importers.formats.table import Cells
from products.importers.layouts.layout import Layout, Values
from products.importers.rows import Role


def _data_only(row: Cells) -> Cells | None:
    """The rows under the keys hold metadata, labels and instructions. A product's id has digits in it."""
    first = next((cells.text(cell).strip() for header, cell in row.items() if "product_id" in header.lower()), "")
    return row if re.fullmatch(r"'?[0-9][0-9.,E+]*", first) else None


def _category(cell: object) -> list[str]:
    """`100104 - Women Clothes/Dresses`"""
    return cells.paths([re.sub(r"^\s*[0-9]+\s*(-|$)", "", cells.text(cell)).replace("/", ">")])


def _interpret(values: Values) -> None:
    if not {"price", "stock", "variation"} & values.keys():
        values["role"] = Role.PARENT
        return
    values["role"] = Role.VARIANT
    # Shopee allows two tiers of options, and joins their values with a comma. "1,5 kg" is one value.
    for place, value in enumerate(re.split(r"(?<![0-9]),|,(?![0-9])", values.get("variation", ""), maxsplit=1), 1):
        values[f"option_value:{place}"] = value.strip()
    if not values.get("variation"):
        values["variant_sku"] = values.get("variant_sku") or values.get("product_code", "")


SHOPEE = Layout(
    "shopee",
    ("et_title_product_id",),
    {
        "sku": "et_title_product_id",
        "name": "et_title_product_name",
        "description": "et_title_product_description",
        "category": "et_title_product_category",
        "product_code": "et_title_parent_sku",
        "variation": "et_title_variation_name",
        "variant_sku": "et_title_variation_sku",
        "price": "et_title_variation_price",
        "stock": "et_title_variation_stock",
        "barcode": "ps_gtin_code",
        "images": "ps_item_cover_image",
    },
    {r"psitemimage[0-9]+": "images", r"ettitlevariation([12])": r"option_name:\1", r"ettitlevariationstock.+": "stock"},
    readers={"category": _category, "variation": cells.label, "product_code": cells.code},
    prepare=_data_only,
    interpret=_interpret,
    unnamed_option="Phân loại",
    gathers=("stock",),  # a column for each warehouse
)
