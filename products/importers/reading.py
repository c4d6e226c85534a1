"""One file -> checked rows, each under the SKU of its product."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any, cast
from urllib.parse import urljoin

from django.utils.translation import gettext

from config import limits
from config.errors import Refusal, TooLarge
from products import validation
from products.importers import cells
from products.importers.columns import NOT_SAID, Columns
from products.importers.fields import AS_READ, SETTLED, derived_sku, settle
from products.importers.formats import open_table
from products.importers.formats.table import Cells, Rows, check_row_count, is_totals
from products.importers.formats.text import Source
from products.importers.layouts import detect, known_headers
from products.importers.layouts.layout import Values
from products.importers.layouts.own import OWN
from products.importers.layouts.plain import PLAIN
from products.importers.prices import Currency
from products.importers.report import ColumnReport, FileReport, Problem, Report, RowRefusal
from products.importers.rows import Role, Row
from products.records import Patch
from tenants.models import Shop

_SAMPLE_ROWS = 200
_EXAMPLES = 3
_KEYS = ("sku", "parent", "variant_sku", "id")
# A row with nothing else is a product as it stands.
_ORDINARY = AS_READ - SETTLED - {"url"} | {"sku", "category"}


class FileReader:
    def __init__(
        self, index: int, source: Source, shop: Shop, report: Report, mappings: Mapping[str, Mapping[str, str]]
    ) -> None:
        """`mappings` holds the merchant's choices by layout."""
        self.index, self.source, self._shop, self._report = index, source, shop, report
        self.table = open_table(source, known_headers)
        check_row_count(self.table.size)
        self._sample = self._first_rows()
        self.layout, placed = detect(self.table.kind, self._headers(), self._sample)
        self._prepare = self.layout.prepare if self.table.kind == "sheet" else None
        if self._prepare:
            self._sample = [row for row in map(self._prepare, self._sample) if row]
        self.columns = Columns(self.table, self.layout, mappings[self.layout.name], placed, Currency(shop.currency))
        self.columns.assign(self._headers())
        self.exact = self.layout is OWN or self.table.kind == "json"
        self.aliases: dict[str, str] = {}  # another name by which rows refer to a product -> its SKU
        self.failed: set[str] = set()
        self.lost_a_key = False  # some faulty row could be any product's
        self._rows_read = 0
        self._warned: set[str] = set()

    def rows(self) -> Iterator[tuple[str, Row]]:
        if self.columns and not self.columns.has(*_KEYS, "name"):
            found = ", ".join(islice(self.columns, 12))
            raise Refusal(
                gettext("No column holds a SKU or a name. Rename or map one of these: {found}.").format(found=found)
            )
        is_home_made = self.layout is PLAIN and not self.exact and self.columns.has("name")
        if is_home_made and not self.columns.has("price", "sale_price", "regular_price"):
            self.table.notes.append(gettext("No column was recognised as the price. If one holds it, map that column."))
        for note in self.table.notes:
            self._report.warn(self.problem(None, None, note))
        for number, row in self._counted(self.table.rows()):
            if isinstance(row, RowRefusal):
                self._report.error(self.problem(number, row.field, row.message))
                self.lost_a_key = True
            elif not self.exact and is_totals(row):
                self._report.warn(
                    self.problem(number, None, gettext("This looks like a row of totals, and was left out."))
                )
            elif (prepared := self._prepare(row) if self._prepare else row) is not None:
                values, sound = self._values(number, prepared)
                try:
                    key, checked = self._row(number, values)
                except Refusal as refusal:
                    if sound:
                        self._report.error(self.problem(number, self.columns.header_of(refusal.field), refusal.message))
                    self.lost_a_key = True
                    continue
                if sound:
                    yield key, checked
                else:
                    self.failed.add(key)

    def share_read(self) -> float:
        return self._rows_read / self.table.size if self.table.size else self.source.share_read()

    def problem(self, row: int | None, column: str | None, message: str) -> Problem:
        return Problem(self.source.name, row, column, message)

    def summary(self) -> FileReport:
        columns = []
        for header, column in self.columns.items():
            filled = (row[header] for row in self._sample if not cells.is_blank(row.get(header)))
            examples = [_example(cell) for cell in islice(filled, _EXAMPLES)]
            columns.append(ColumnReport(_example(header, 200), column.target, examples))
        return FileReport(self.source.name, self.layout.name, self._rows_read, columns)

    def _first_rows(self) -> list[Cells]:
        sample: list[Cells] = []
        with suppress(RowRefusal):  # reported when the file is read in earnest
            sample.extend(row for _, row in islice(self.table.rows(), _SAMPLE_ROWS) if isinstance(row, dict))
        return sample

    def _headers(self) -> list[str]:
        headers = list(dict.fromkeys(header for row in self._sample for header in row)) or self.table.headers
        if len(headers) > limits.IMPORT_COLUMNS:
            raise TooLarge(
                gettext("The file has {count:,} columns. Keep {limit:,} at most.").format(
                    count=len(headers), limit=limits.IMPORT_COLUMNS
                )
            )
        return headers

    def _counted(self, rows: Rows) -> Rows:
        for row in rows:
            self._rows_read += 1
            check_row_count(self._rows_read)
            yield row

    def _warn_once(self, topic: str, number: int, column: str | None, message: str) -> None:
        if topic not in self._warned:
            self._warned.add(topic)
            self._report.warn(
                self.problem(
                    number, column, gettext("{message} Later rows like it are not listed.").format(message=message)
                )
            )

    def _values(self, number: int, row: Cells) -> tuple[Values, bool]:
        """Also says whether every cell could be read."""
        values: Values = {}
        sound, columns = True, self.columns
        for header, cell in row.items():
            _, slot, read = columns[header]
            if not slot:
                continue
            try:
                value = read(cell)
            except cells.Doubtful as doubt:
                self._warn_once(
                    header, number, header, gettext("{message} It was left out.").format(message=doubt.message)
                )
            except Refusal as refusal:
                self._report.error(self.problem(number, header + (refusal.field or ""), refusal.message))
                self.lost_a_key |= slot in _KEYS
                sound = False
            else:
                if value is not NOT_SAID:
                    values[slot] = _gathered(values[slot], value) if slot in values else value
        return values, sound

    def _row(self, number: int, values: Values) -> tuple[str, Row]:
        if self.layout.interpret:
            self.layout.interpret(values)
        fields = {name: value for name, value in values.items() if name in AS_READ}
        for name in ("name", "sold", "created_at"):
            if name in fields and fields[name] in (None, ""):
                del fields[name]
        if "category" in values:
            fields["categories"] = values["category"]
        row = Row(self.index, number, cast(Patch, fields))
        if values.keys() <= _ORDINARY and values.get("sku"):
            return values["sku"], row
        settle(values, fields, exact=self.exact)
        if not self.exact:
            self._complete_links(number, fields)
        self._describe(row, values)
        return validation.code(self._key(row, values)), row

    def _describe(self, row: Row, values: Values) -> None:
        row.role = values.get("role", Role.SINGLE)
        row.place, row.unit = values.get("place", ""), values.get("unit", "")
        row.members, row.shown_alone = values.get("members") or {}, values.get("shown_alone", True)
        options, attributes = dict(values.get("options", ())), {}
        for slot, value in values.items():
            if ":" in slot:
                target, _, name = slot.partition(":")
                if target == "attribute" or (target == "option" and not value):
                    attributes[name] = value or []
                elif target == "option":
                    options[name] = value
                elif target in ("option_name", "option_value") and name.isdigit() and 0 < int(name) < 10:
                    tiers = row.option_names if target == "option_name" else row.option_values
                    tiers += [""] * (int(name) - len(tiers))
                    tiers[int(name) - 1] = validation.line(value)
        row.options = validation.VARIANT_CHECKS["options"](options) if options else {}
        if not any(row.option_values):
            row.option_values = []
        if attributes:
            row.fields["some_attributes"] = attributes

    def _key(self, row: Row, values: Values) -> str:
        sku, parent, variant_sku = values.get("sku", ""), values.get("parent"), values.get("variant_sku")
        # Some sheets give a product's own row its own SKU as the parent.
        if parent and (parent != sku or row.options or row.role == Role.VARIANT):
            row.role, row.code = Role.VARIANT, variant_sku or sku
            return str(parent)
        if variant_sku and row.role == Role.SINGLE and (sku or "name" in row.fields):
            row.role = Role.VARIANT
        row.code = variant_sku
        if sku and values.get("alias"):
            self.aliases[values["alias"]] = sku
        if key := sku or (variant_sku if row.role == Role.SINGLE else ""):
            return str(key)
        if "name" not in row.fields or (self.table.kind == "json" and self.columns.has("sku")):
            raise Refusal(gettext("This row has no SKU. Give it one, or remove the row."), "sku")
        self._warn_once("sku", row.number, None, gettext("This row has no SKU, so one was made from its name."))
        return derived_sku(values, bool(row.options or row.option_values or variant_sku))

    def _complete_links(self, number: int, fields: dict[str, Any]) -> None:
        """A link without a host is on the shop's own site, which its product link template names."""

        def complete(link: str) -> str:
            if not link.startswith("/"):
                return link
            if not self._shop.product_url_template:
                message = gettext(
                    "'{value}' names no site. Set the shop's product link template, and import again."
                ).format(value=link[:80])
                self._warn_once("site", number, None, message)
            return urljoin(self._shop.product_url_template.partition("{")[0], link)

        for name in fields.keys() & {"url", "image_url"}:
            fields[name] = complete(fields[name])
        if "images" in fields:
            fields["images"] = [complete(link) for link in fields["images"][: limits.LIST_ITEMS]]


def _gathered(earlier: Any, later: Any) -> Any:
    """Lists and quantities from several columns add up."""
    return (
        earlier + later
        if earlier and later and not isinstance(earlier, str)
        else earlier or (earlier if later is None else later)
    )


def _example(cell: object, length: int = 80) -> str:
    text = validation.quoted(cell) if isinstance(cell, list | dict) else cells.text(cell)
    return " ".join(text[:length].replace("\0", "").split())
