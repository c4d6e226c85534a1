"""A shop's catalogue as JSON Lines, CSV or xlsx, ordered by SKU. Importing any of them changes nothing."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from decimal import Decimal
from typing import IO, Any

import xlsxwriter
from msgspec import json

from config.errors import Refusal
from products.batches import batches
from products.importers.applying import finish_import
from products.records import ProductRecord
from products.repository import ProductRepository
from products.spreadsheets import COLUMNS, as_text
from products.wire import product_json, variant_json
from tenants.models import Shop

_XLSX_CELL_CHARACTERS = 32_767
_XLSX_ROWS = 1_048_576
_encode = json.Encoder(decimal_format="number").encode


def export(shop: Shop, file_format: str, file: IO[bytes]) -> None:
    # A killed import may have left half of itself in the rows.
    finish_import(shop)
    repository = ProductRepository(shop)
    found = (repository.by_sku(batch) for batch in batches(sorted(repository.skus())))
    WRITERS[file_format]((records[sku] for records in found for sku in sorted(records)), file)


def _write_jsonl(products: Iterable[ProductRecord], file: IO[bytes]) -> None:
    file.writelines(_encode(product_json(product)) + b"\n" for product in products)


def _cell(value: object) -> object:
    if isinstance(value, list):
        return "\n".join(value)
    if isinstance(value, dict):
        return _encode(value).decode() if value else ""
    if isinstance(value, datetime):
        return value.isoformat()
    return "" if value is None else value


def _rows(products: Iterable[ProductRecord]) -> Iterator[list[Any]]:
    yield list(COLUMNS)
    for product in products:
        rows = [product_json(product)]
        for number, variant in enumerate(product.variants, 1):
            rows.append(variant_json(variant) | {"sku": product.sku, "variant": number, "variant_sku": variant.sku})
        yield from ([_cell(row.get(column)) for column in COLUMNS] for row in rows)


def write_csv(rows: Iterable[Iterable[object]], file: IO[bytes]) -> None:
    # Without the byte-order mark, Excel reads UTF-8 as the local code page.
    text = io.TextIOWrapper(file, "utf-8-sig", newline="")
    csv.writer(text).writerows(map(as_text, row) for row in rows)
    text.detach()


def _write_xlsx(products: Iterable[ProductRecord], file: IO[bytes]) -> None:
    with xlsxwriter.Workbook(file, {"constant_memory": True, "use_zip64": True}) as book:
        sheet, as_typed = book.add_worksheet("Products"), book.add_format({"num_format": "@"})
        sheet.freeze_panes(1, 1)
        sheet.set_column(0, len(COLUMNS) - 1, 18)
        for number, row in enumerate(_rows(products)):
            if number == _XLSX_ROWS:
                raise Refusal(f"A worksheet holds {_XLSX_ROWS:,} rows, and this is more. Export as CSV or JSON Lines.")
            for place, cell in enumerate(row):
                if isinstance(cell, int | Decimal):
                    sheet.write_number(number, place, cell)
                elif len(cell) >= _XLSX_CELL_CHARACTERS:
                    raise Refusal(f"{row[0]}: {COLUMNS[place]} is too long for Excel. Export as CSV or JSON Lines.")
                elif cell:
                    # A typed cell needs no guard, but a leading apostrophe must not be taken for one.
                    sheet.write_string(number, place, as_text(cell) if cell[0] == "'" else cell, as_typed)


WRITERS: dict[str, Callable[[Iterable[ProductRecord], IO[bytes]], None]] = {
    "jsonl": _write_jsonl,
    "csv": lambda products, file: write_csv(_rows(products), file),
    "xlsx": _write_xlsx,
}
