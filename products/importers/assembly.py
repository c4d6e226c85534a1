"""The rows of one product, from any number of files -> one patch."""

from collections.abc import Callable, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any, cast

from django.utils.translation import gettext

from config import limits
from config.errors import Refusal
from products.importers.reading import FileReader
from products.importers.report import Report
from products.importers.rows import OFFER_FIELDS, Role, Row
from products.importers.targets import attribute_values
from products.merging import unmatched
from products.records import Patch, ProductRecord, VariantPatch

Fields = dict[str, Any]


class Fault(Refusal):
    """A product that its rows, each sound in itself, cannot make."""

    def __init__(self, row: Row, target: str | None, message: str) -> None:
        super().__init__(message, target)
        self.row = row


class Assembler:
    def __init__(self, readers: Sequence[FileReader], report: Report, rows_of: Callable[[str], list[Row]]) -> None:
        self._readers, self._report, self._rows_of = readers, report, rows_of

    def patch(self, sku: str, rows: list[Row], old: ProductRecord | None) -> Patch:
        if len(rows) == 1 and _is_ordinary(rows[0]) and not (old and old.variants):
            fields = cast(Fields, rows[0].fields)
        else:
            # Shopee names the options in one file and gives their values in another.
            names = next((row.option_names for row in rows if any(row.option_names)), None) or _option_names(old)
            fields = {}
            for _, group in groupby((row for row in rows if row.role != Role.CHANGE), attrgetter("file")):
                _join(fields, self._from_one_file(sku, list(group), names, old))
            if changes := [_variant(row) for row in rows if row.role == Role.CHANGE]:
                _join(fields, {"some_variants": changes})
        fields["sku"] = sku
        return cast(Patch, fields)

    def _from_one_file(self, sku: str, rows: list[Row], names: list[str], old: ProductRecord | None) -> Fields:
        rows = [row for row in rows if row.role != Role.TRANSLATION] or rows[-1:]
        unnamed = self._readers[rows[0].file].layout.unnamed_option
        for row in rows:
            own_names = row.option_names if any(row.option_names) else names
            row.options = row.options | {
                (own_names[place] if place < len(own_names) else "") or f"{unnamed} {place + 1}": value
                for place, value in enumerate(row.option_values)
                if value
            }
        heads, offers = self._sorted_out(sku, rows)
        if heads:
            self._warn_of_repeats(heads)
            head = heads[-1]
            if head.role == Role.GROUP:
                return self._group(head)
            offers += self._members(head)
        if not offers:
            return self._without_variants(heads[-1] if heads else rows[0], rows, old)
        return self._with_variants(heads[-1] if heads else None, self._distinct(offers), rows, old)

    def _sorted_out(self, sku: str, rows: list[Row]) -> tuple[list[Row], list[Row]]:
        """The rows that describe the product, and those that are its variants."""
        singles = [row for row in rows if row.role in (Role.SINGLE, Role.TRANSLATION)]
        if any(row.role == Role.VARIANT for row in rows):
            first_is_variant = self._readers[rows[0].file].layout.first_row_is_variant
            promoted = [row for row in singles if first_is_variant or row.options]
            for row in promoted:
                row.code = row.code or sku
        else:
            promoted = singles if len({tuple(row.options.items()) for row in singles if row.options}) > 1 else []
        for row in promoted:
            row.role = Role.VARIANT
        heads = [row for row in rows if row.role not in (Role.VARIANT, Role.IMAGES)]
        return heads, [row for row in rows if row.role == Role.VARIANT]

    def _members(self, head: Row) -> list[Row]:
        members = []
        for code, options in head.members.items():
            found = [row for row in self._rows_of(code) if row.role == Role.SINGLE]
            member = found[-1] if found else Row(head.file, head.number, {})
            member.code, member.options = code, options
            members.append(member)
        return members

    def _group(self, head: Row) -> Fields:
        fields = _pictured(dict(head.fields), [])
        if prices := [price for member in self._members(head) if (price := member.fields.get("price"))]:
            fields["price"] = min(prices)
        return fields

    def _distinct(self, offers: list[Row]) -> list[Row]:
        kept: dict[object, Row] = {}
        for row in offers:
            identity = row.place or (tuple(row.options.items()), row.unit, None if row.option_values else row.code)
            if identity in kept:
                self._warn_of_repeats([kept[identity], row])
            kept[identity] = row
        if len(kept) > limits.VARIANTS:
            raise Fault(
                offers[-1],
                "sku",
                gettext("This product has {count:,} variants. Keep {limit:,} at most.").format(
                    count=len(kept), limit=limits.VARIANTS
                ),
            )
        if len({row.unit for row in kept.values()}) > 1:
            for row in filter(attrgetter("unit"), kept.values()):
                row.options = row.options | {"Đơn vị": row.unit}
        return list(kept.values())

    def _without_variants(self, head: Row, rows: list[Row], old: ProductRecord | None) -> Fields:
        fields = _pictured(dict(head.fields), [row for row in rows if row.role == Role.IMAGES and row is not head])
        if self._readers[head.file].exact:
            fields = dict(head.fields)
        if not head.shown_alone:
            fields["status"] = "inactive"
        if old and old.variants and "variants" not in fields:
            return self._beside_stored_variants(head, fields, old)
        if head.options:
            chosen = {name: attribute_values(value) for name, value in head.options.items()}
            fields["some_attributes"] = fields.get("some_attributes", {}) | chosen
        return fields

    def _beside_stored_variants(self, head: Row, fields: Fields, old: ProductRecord) -> Fields:
        """A lone row for a product that has variants. Its price and stock are one variant's, if it is clear whose."""
        if head.role != Role.SINGLE:
            return _shared(fields) | _only(fields, ("image_url",))
        if not (offer := _only(fields, OFFER_FIELDS[:4])):
            return fields
        identity: Fields
        for identity in ({"options": head.options}, {"sku": old.sku}):
            if all(identity.values()) and not unmatched(old.variants, [cast(VariantPatch, identity)]):
                break
        else:
            if len(old.variants) > 1:
                message = gettext(
                    "This product's variants keep their own prices and stock. Give each one's SKU to change them."
                )
                self._report.warn(self._readers[head.file].problem(head.number, None, message))
                return fields
            identity = {"sku": old.variants[0].sku, "options": old.variants[0].options}
        return _shared(fields) | _only(fields, ("image_url",)) | {"some_variants": [identity | offer]}

    def _with_variants(self, head: Row | None, offers: list[Row], rows: list[Row], old: ProductRecord | None) -> Fields:
        named = next((row for row in offers if "name" in row.fields), None)
        if old and not any("name" in row.fields for row in rows):
            return (_shared(head.fields) if head else {}) | self._changes(offers, old)
        lead = head or named or offers[0]
        # Without a row of its own, the product is shown if any variant is. Shopify says so on the first row only.
        assumed = "active" if head else lead.fields.get("status")
        live = [row for row in offers if row.fields.get("status", assumed) != "inactive"]
        if head and "variants" in head.fields:  # our own export, which states the product's price and stock
            return dict(head.fields) | {"variants": list(map(_variant, live))}
        fields = _shared(lead.fields) | _only(lead.fields, ("image_url", "barcode") if head else ())
        if head and not all(row.fields.get("price") is not None for row in offers):
            fields |= _only(head.fields, ("price", "list_price"))
        if not head:
            fields |= _from_variants(lead, offers, live)
        fields = _pictured(fields, [row for row in rows if row is not lead and (not head or row.role == Role.IMAGES)])
        variants = list(map(_variant, live or offers))
        if head and not live and fields.get("status") != "inactive":
            variants = [variant | {"stock": 0} for variant in variants]
        if not fields.get("image_url") and (pictured := [v["image_url"] for v in variants if v.get("image_url")]):
            fields["image_url"] = pictured[0]
        if len(variants) == 1 and not variants[0].get("sku") and not variants[0].get("options"):
            return fields | _only(variants[0], OFFER_FIELDS[:4]) | {"variants": []}
        return fields | {"variants": variants}

    def _changes(self, offers: list[Row], old: ProductRecord) -> Fields:
        """Rows without a name change the variants that they address, and leave the others."""
        changes = list(map(_variant, offers))
        fields = _shared(offers[0].fields) if offers[0].option_values or offers[0].place else {}
        if not old.variants and len(changes) == 1 and not changes[0].get("options"):
            return fields | _only(changes[0], OFFER_FIELDS[:4])
        if missing := unmatched(old.variants, changes):
            message = gettext(
                "The product {sku} has no such variant. Correct it, or import the whole product with its name."
            ).format(sku=old.sku)
            raise Fault(offers[missing[0]], "variant_sku", message)
        return fields | {"some_variants": changes}

    def _warn_of_repeats(self, rows: Sequence[Row]) -> None:
        for row in rows[:-1]:
            message = gettext("Row {number} repeats this one's SKU, and is used instead.").format(
                number=rows[-1].number
            )
            self._report.warn(self._readers[row.file].problem(row.number, None, message))


def _is_ordinary(row: Row) -> bool:
    plain = not (row.options or row.option_values or "images" in row.fields)
    return plain and row.role == Role.SINGLE and row.shown_alone


def _option_names(old: ProductRecord | None) -> list[str]:
    return list(old.variants[0].options) if old and old.variants else []


def _only(fields: Any, names: Sequence[str]) -> Fields:
    return {name: fields[name] for name in names if name in fields}


def _shared(fields: Any) -> Fields:
    return {name: value for name, value in fields.items() if name not in OFFER_FIELDS}


def _variant(row: Row) -> VariantPatch:
    variant = _only(row.fields, OFFER_FIELDS)
    if row.code is not None:
        variant["sku"] = row.code
    if row.options or row.place:
        variant["options"] = row.options
    return cast(VariantPatch, variant)


def _from_variants(lead: Row, offers: list[Row], live: list[Row]) -> Fields:
    """What a product without a row of its own takes from all of its variants, not only the first."""
    fields: Fields = {}
    if any("status" in row.fields for row in offers):
        fields["status"] = "active" if live else "inactive"
    if len({row.fields["name"] for row in offers if "name" in row.fields}) > 1:
        name = lead.fields["name"]
        # "Tee - Red - M" is a variant of "Tee".
        for value in 2 * [value.casefold() for value in lead.options.values()]:
            stem = name.rstrip(")")[: -len(value)]
            if name.rstrip(")").casefold().endswith(value) and stem[-1:] in tuple(" -/,("):
                name = stem.rstrip(" -–/,(|") or name
        fields["name"] = name
    return fields


def _pictured(fields: Fields, more: list[Row]) -> Fields:
    """Gathers the pictures of further rows. The first is the main one, unless a column names another."""
    if "images" in fields:
        gathered = [*fields["images"], *(image for row in more for image in row.fields.get("images", ()))]
        fields["images"] = list(dict.fromkeys(gathered))[: limits.LIST_ITEMS]
        if not fields.get("image_url") and (gathered or "image_url" not in fields):
            fields["image_url"] = next(iter(gathered), "")
    return fields


def _join(fields: Fields, later: Fields) -> None:
    """A later file overrides an earlier one, field by field."""
    if "some_variants" in later:
        later["some_variants"] = fields.get("some_variants", []) + later["some_variants"]
    if "some_attributes" in later:
        later["some_attributes"] = fields.get("some_attributes", {}) | later["some_attributes"]
    fields |= later
