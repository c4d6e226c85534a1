"""A row's values -> a product's fields. These rules are the same for every layout."""

import hashlib
from datetime import datetime, time, timedelta
from typing import Any

from django.utils import timezone
from django.utils.text import slugify

from products import validation
from products.importers.layouts.layout import Values
from products.records import CATEGORY_SEPARATOR

AS_READ = frozenset(
    ("name", "brand", "description", "price", "list_price", "stock", "barcode", "url", "image_url", "images", "tags")
) | {"attributes", "variants", "metadata", "sold", "created_at"}
# A row with any of these needs more than copying.
SETTLED = frozenset(
    ("sale_price", "regular_price", "in_stock", "untracked", "oversold", "status", "published", "summary", "image_url")
) | {"images", "subcategory", "other_category", "list_price"}


def settle(values: Values, fields: dict[str, Any], *, exact: bool) -> None:
    """`exact` is for files in our own shape, whose fields mean what they say."""
    _prices(values, fields, exact)
    _status_and_stock(values, fields)
    _pictures(values, fields, exact)
    if "summary" in values and not fields.get("description") and (values["summary"] or "description" in values):
        fields["description"] = values["summary"]
    if values.get("other_category") and not fields.get("categories"):
        fields["categories"] = values["other_category"]
    if levels := values.get("subcategory"):
        trails = [CATEGORY_SEPARATOR.join([top, *levels]) for top in fields.get("categories") or [""]]
        fields["categories"] = validation.several(validation.category_path, trails)


def _prices(values: Values, fields: dict[str, Any], exact: bool) -> None:
    """`price` becomes what the shopper pays now, and `list_price` the higher one that is struck out."""
    if "regular_price" in values:
        regular = values["regular_price"]
        if "price" in values and "list_price" not in values:
            fields["list_price"] = regular if values["price"] and regular != values["price"] else None
        if not values.get("price"):
            fields["price"] = regular
    if "sale_price" in values:
        usual, sale = fields.get("price") or values.get("list_price"), values["sale_price"]
        if sale and (not usual or sale < usual) and _sale_is_on(values):
            fields["price"] = sale
            if usual:
                fields["list_price"] = max(usual, fields.get("list_price") or 0)
        elif "price" in fields or usual:
            fields["price"] = usual or fields["price"]
            fields["list_price"] = values.get("list_price") if fields["price"] != values.get("list_price") else None
    if not exact and "list_price" in fields and (fields["list_price"] or 0) < (fields.get("price") or 0.0001):
        fields["list_price"] = None


def _sale_is_on(values: Values) -> bool:
    now = timezone.now()
    start: datetime | None = values.get("sale_from")
    end: datetime | None = values.get("sale_until")
    last_day = timedelta(days=end is not None and end.time() == time())
    return (start is None or start <= now) and (end is None or now - last_day <= end)


def _status_and_stock(values: Values, fields: dict[str, Any]) -> None:
    said = {values.get("status"), values.get("published")}
    if said & {"active", "inactive"}:
        fields["status"] = "inactive" if "inactive" in said else "active"
    available = False if "sold out" in said else True if "in stock" in said else values.get("in_stock")
    if values.get("untracked"):
        fields["stock"] = None
    elif available is False:
        fields["stock"] = 0
    elif not fields.get("stock") and (values.get("oversold") or (available and "stock" not in fields)):
        fields["stock"] = None


def _pictures(values: Values, fields: dict[str, Any], exact: bool) -> None:
    if isinstance(main := values.get("image_url"), list):
        fields["image_url"] = main[0] if main else ""
        if len(main) > 1:
            fields["images"] = [*main, *values.get("images", ())]
    if fields.get("images") and not exact:
        fields["images"] = list(dict.fromkeys(fields["images"]))


def derived_sku(values: Values, has_options: bool) -> str:
    """For a row without a SKU. It comes from what identifies a product, so a new price or stock keeps it."""
    own = "" if has_options else values.get("barcode") or values.get("url", "").partition("?")[0]
    identity = f"{values['name']}\n{values.get('brand', '')}".casefold() + own
    slug = slugify(values["name"][:60].lower().replace("đ", "d"))[:40].strip("-")
    return f"{slug or 'product'}-{hashlib.sha256(identity.encode()).hexdigest()[:10]}"
