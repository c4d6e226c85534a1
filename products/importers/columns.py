"""One file's columns: the target of each, from its layout and the merchant's choices, and the reader of its cells."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any, NamedTuple

from django.utils.translation import gettext

from config import limits
from config.errors import Refusal, TooLarge
from products import validation
from products.importers import cells, targets
from products.importers.dates import DateColumn
from products.importers.formats.table import Cells, Table
from products.importers.layouts.layout import Layout
from products.importers.layouts.own import OWN
from products.importers.layouts.plain import PLAIN
from products.importers.prices import Currency, PriceColumn
from products.importers.wording import bare

_REPETITIVE = ("brand", "category", "status", "published", "currency", "in_stock")
# In a file of stock or prices alone, an empty cell is one that the merchant did not fill in.
_KEPT_WHEN_BLANK = ("price", "regular_price", "stock")
_LISTS = ("category", "images", "image_url", "tags", "attribute")
# A sheet may use these headers for something else, and a product is sound without them.
_DISPENSABLE = ("attribute", "attributes", "option", "options", "tags", "variants", "metadata", "image_url", "images")
_FORMULA_ERRORS = ("#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#ERROR!")


class Column(NamedTuple):
    target: str  # empty: not imported
    slot: str  # where its value goes: the target, with a name or a number where there may be several
    read: Callable[[Any], Any]


_IGNORED = Column("", "", str)
NOT_SAID = object()


class Columns(dict[str, Column]):
    """Header -> column. JSON objects and feed items may bring new headers at any row."""

    def __init__(
        self, table: Table, layout: Layout, chosen: Mapping[str, str], placed: Mapping[str, str], currency: Currency
    ) -> None:
        self._table, self._layout, self._placed, self._currency = table, layout, placed, currency
        self._chosen = {bare(header): target for header, target in chosen.items()}

    def assign(self, headers: Sequence[str]) -> None:
        """Of the headers that claim one target, the best gets it."""
        meanings = {header: self._meaning(header) for header in headers}
        self.update(dict.fromkeys(headers, _IGNORED))
        for header in sorted(headers, key=lambda header: meanings[header][1]):
            self[header] = self._column(header, *meanings[header])
        if self._table.kind == "sheet" and not self.has("name"):
            for header, column in self.items():
                if column.target in _KEPT_WHEN_BLANK:
                    self[header] = column._replace(read=partial(_unless_blank, column.read))

    def has(self, *wanted: str) -> bool:
        return any(column.target in wanted for column in self.values())

    def header_of(self, target: str | None) -> str | None:
        return next((header for header, column in self.items() if column.target == target), target)

    def __missing__(self, header: str) -> Column:
        if len(self) >= limits.IMPORT_COLUMNS:
            raise TooLarge(
                gettext("The file has more than {limit:,} different fields. Remove some.").format(
                    limit=limits.IMPORT_COLUMNS
                )
            )
        self[header] = self._column(header, *self._meaning(header))
        return self[header]

    def _meaning(self, header: str) -> tuple[str, int]:
        if (chosen := self._chosen.get(bare(header))) is not None:
            return chosen, -2
        if header in self._placed:
            return self._placed[header], -1
        return self._layout.meaning(header)

    def _column(self, header: str, target: str, rank: int) -> Column:
        gathers = target in targets.GATHERED or target in self._layout.gathers
        chosen_list = rank == -2 and target in ("category", "tags")
        if not target or (self.has(target) and not gathers and not chosen_list):
            return _IGNORED
        slot = target
        if target in ("attribute", "option"):
            slot = f"{target}:{cells.caption(header.removeprefix('g:'))}"
        read = self._reader(header, target.partition(":")[0])
        if self._table.kind == "feed" and target not in _LISTS:
            read = partial(_first, read)
        if self._table.kind == "sheet" and self._layout is not OWN:
            read = partial(_from_sheet, read, cells.Doubtful if target in _DISPENSABLE else Refusal)
        return Column(target, slot, _remembering(read) if target in _REPETITIVE else read)

    def _reader(self, header: str, target: str) -> Callable[[Any], Any]:
        if target in self._layout.readers:
            return self._layout.readers[target]
        if target in targets.PRICES:
            return self._price_reader(header)
        if target in targets.DATES:
            return DateColumn(partial(self._cells_of, targets.DATES), self._layout.day_first)
        if target == "currency":
            return lambda cell: self._currency.check(cells.label(cell))
        if target == "variants":
            return partial(self._variants, header, self._price_reader(header))
        if target == "category" and self._table.kind != "sheet":
            return lambda cell: cells.paths(cell if isinstance(cell, list) else [cell])
        return targets.READERS.get(target, cells.keyword)

    def _price_reader(self, header: str) -> PriceColumn:
        return PriceColumn(self._currency, header, partial(self._cells_of, targets.PRICES), self._layout.decimal_mark)

    def _cells_of(self, wanted: Sequence[str]) -> Iterator[object]:
        headers = [header for header, column in self.items() if column.target in wanted]
        # The reading that counts reports a damaged file.
        with suppress(Refusal):
            for _, row in self._table.rows():
                if isinstance(row, dict):
                    yield from map(row.get, headers)

    def _variants(self, header: str, read_price: PriceColumn, cell: object) -> Any:
        """A list of objects, whose unknown fields are left out like any unknown column."""
        listed = targets.structured(cell)
        if isinstance(listed, list):
            listed = [self._variant(header, read_price, item) if isinstance(item, dict) else item for item in listed]
        return validation.PRODUCT_CHECKS["variants"](listed)

    def _variant(self, header: str, read_price: PriceColumn, given: Cells) -> Cells:
        variant: Cells = {}
        for name, value in given.items():
            field = name if name in validation.VARIANT_CHECKS else PLAIN.meaning(name)[0]
            if field == "option":
                variant["options"] = {**validation.VARIANT_CHECKS["options"](variant.get("options")), name: value}
            elif field in validation.VARIANT_CHECKS and (field == name or field not in given) and name != "id":
                if field in targets.PRICES:
                    value = read_price(value)
                elif field == "stock" and isinstance(value, str):
                    with suppress(Refusal):  # the variant's own check reports it, with its place
                        value = cells.stock(value)
                variant[field] = value
            elif len(self) < limits.IMPORT_COLUMNS:
                self[f"{header}.{name}"] = _IGNORED
        return variant


def _first(read: Callable[[Any], Any], cell: object) -> Any:
    return read(cell[0] if isinstance(cell, list) else cell)


def _from_sheet(read: Callable[[Any], Any], fault: type[Refusal], cell: object) -> Any:
    if cell in _FORMULA_ERRORS:
        raise fault(
            gettext("This cell's formula has failed ({cell}). Correct it, or clear the cell.").format(cell=cell)
        )
    try:
        return read(cell)
    except Refusal as refusal:
        raise (refusal if fault is Refusal else fault(refusal.message)) from None


def _unless_blank(read: Callable[[Any], Any], cell: object) -> Any:
    return NOT_SAID if cells.is_blank(cell) else read(cell)


def _remembering(read: Callable[[Any], Any]) -> Callable[[Any], Any]:
    cached = lru_cache(maxsize=20_000)(read)
    return lambda cell: cached(cell) if type(cell) is str and len(cell) < 500 else read(cell)
