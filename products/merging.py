"""A stored product + a patch -> the product to store."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from msgspec import msgpack
from msgspec.structs import replace

from config import limits
from products.records import Patch, ProductRecord, VariantPatch, VariantRecord, pack


def merged(old: ProductRecord | None, patch: Patch, now: datetime) -> ProductRecord:
    """Returns `old` itself when the patch changes nothing. A new product's patch must have a name."""
    fields: dict[str, Any] = dict(patch)
    fields["created_at"] = patch.get("created_at") or (old.created_at if old else now)
    if "packed_description" in patch:
        fields["description"] = msgpack.decode(fields.pop("packed_description"))
    if "variants" in patch or "some_variants" in patch:
        fields.pop("some_variants", None)
        fields["variants"] = _variants(old.variants if old else [], patch)
        if not old or fields["variants"] != old.variants:
            fields = _summary(fields["variants"]) | fields
    if "some_attributes" in patch:
        attributes = patch.get("attributes", old.attributes if old else {}) | fields.pop("some_attributes")
        fields["attributes"] = {name: values for name, values in attributes.items() if values}
    return stamped(old, replace(old, **fields) if old else ProductRecord(**fields), now)


def stamped(old: ProductRecord | None, new: ProductRecord, now: datetime) -> ProductRecord:
    if old:
        new.id, new.updated_at = old.id, old.updated_at
        # To Python, 1 and True are equal; to a reader of the metadata they are not.
        if new == old and (not new.metadata or pack(new.metadata) == pack(old.metadata)):
            return old
    new.updated_at = now
    return new


def _summary(variants: Sequence[VariantRecord]) -> dict[str, Any]:
    """What the product's own price and stock become, unless the patch states them."""
    if not variants:
        return {}
    stocks = [variant.stock for variant in variants if variant.stock is not None]
    summary: dict[str, Any] = {"stock": min(sum(stocks), limits.QUANTITY) if len(stocks) == len(variants) else None}
    # A variant with no price of its own reads the product's, which must then stay.
    if all(variant.price is not None for variant in variants):
        summary["price"] = min((variant.price for variant in variants if variant.price), default=variants[0].price)
        list_prices = {variant.list_price for variant in variants}
        summary["list_price"] = list_prices.pop() if len(list_prices) == 1 else None
    return summary


def unmatched(variants: Sequence[VariantRecord], changes: Sequence[VariantPatch]) -> list[int]:
    """The places of the changes that name none of the variants."""
    places = _places(variants)
    return [place for place, change in enumerate(changes) if not _matches(places, change)]


def _variants(old: list[VariantRecord], patch: Patch) -> list[VariantRecord]:
    variants = _listed(old, patch["variants"]) if "variants" in patch else list(old)
    if "some_variants" in patch:
        places = _places(variants)
        for change in patch["some_variants"]:
            for place in _matches(places, change):
                variants[place] = replace(variants[place], **change)
    return variants


def _listed(old: list[VariantRecord], listed: list[VariantPatch]) -> list[VariantRecord]:
    """Each listed variant keeps the fields that it leaves out, if it is plainly one of the old ones."""
    places = _places(old)
    variants = []
    for change in listed:
        found = _matches(places, change)
        variants.append(replace(old[found[0]], **change) if len(found) == 1 else VariantRecord(**change))
    return variants


def _places(variants: Sequence[VariantRecord]) -> dict[object, list[int]]:
    places: dict[object, list[int]] = {}
    for place, variant in enumerate(variants):
        places.setdefault(frozenset(variant.options.items()), []).append(place)
        if variant.sku:
            places.setdefault(variant.sku, []).append(place)
    return places


def _matches(places: dict[object, list[int]], change: VariantPatch) -> list[int]:
    """Options come first, since SKUs may be absent or repeat."""
    options, sku = change.get("options"), change.get("sku")
    by_options = places.get(frozenset((options or {}).items()), []) if options or not sku else []
    by_sku = places.get(sku, [])
    return [place for place in by_options if place in by_sku] or by_options or by_sku
