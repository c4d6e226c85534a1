"""Google Merchant feeds, as XML or as a sheet: an item for each variant, joined by `item_group_id`."""

from datetime import datetime

from products.importers import cells
from products.importers.dates import DateColumn
from products.importers.layouts import plain
from products.importers.layouts.layout import Layout, Values


def _period(cell: object) -> list[datetime | None]:
    return [DateColumn()(end) for end in cells.text(cell).split("/")[:2]]


def _interpret(values: Values) -> None:
    values.update(zip(("sale_from", "sale_until"), values.get("sale_period", ()), strict=False))
    # A feed ends a sale by leaving the element out.
    if "price" in values:
        values.setdefault("sale_price", None)


GOOGLE = Layout(
    "google",
    ("id, image_link", "id, item_group_id", "id, availability, link", "id, sale_price_effective_date"),
    {
        **plain.COLUMNS,
        "sku": f"id, {plain.COLUMNS['sku']}",
        "summary": "summary, short description",
        "category": "product_type, category",
        "other_category": "google_product_category",
        "images": "additional_image_link",
        "sale_period": "sale_price_effective_date",
        "stock": f"{plain.COLUMNS['stock']}, quantity_to_sell_on_facebook",
        "option": "color, colour, size",
        "attribute": "material, pattern, gender, age_group",
    },
    {r"additionalimagelink.+": "images"},
    readers={"sale_period": _period},
    interpret=_interpret,
)
