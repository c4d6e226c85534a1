"""Importing an export changes nothing, rebuilds the catalogue elsewhere, and runs no formula."""

import csv
import io

import pytest
from msgspec.structs import replace

from config.errors import Refusal
from products.exporting import WRITERS, export
from products.repository import ProductRepository

AWKWARD = [
    {"sku": "007", "name": "=HYPERLINK(1)", "brand": "'t Hoekje", "price": 1.234, "barcode": "0012345678905"},
    {
        "sku": "'=A",
        "name": "<b>Bold</b> &amp; plain",
        "description": '- one\n\n  <p>two</p> "3";\t4 _x000D_ \x0b 5',
        "category": ["A > B, C", "D | E"],
        "tags": ["a, b", "+c"],
        "images": ["https://cdn.example/a,b.png?x=1&amp;y", "/b.png"],
        "attributes": {"Size": ["1,5", "M"]},
        "metadata": {"on": True, "n": [1, 2.5, None]},
        "price": 20,
        "list_price": 10,
        "status": "inactive",
    },
    {"sku": "1.5E+3", "name": "Total", "price": 0, "stock": 0, "created_at": "2020-02-03T04:05:06.789Z"},
    {"sku": "V", "name": "Twins", "price": 9, "stock": 3, "variants": [{}, {}, {"sku": "V", "options": {"A": "1"}}]},
    {"sku": "W", "name": "One", "variants": [{"price": 5, "stock": 0}]},
]


def exported(shop, file_format):
    export(shop, file_format, file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("file_format", WRITERS)
def test_an_export_imports_exactly(shop, other_shop, load, catalogue, file_format):
    ProductRepository(shop).upsert(AWKWARD)
    file = exported(shop, file_format)
    report = load(shop, file, replace=True)
    assert (report.errors, report.ignored_columns, report.unchanged, report.deleted) == ([], [], len(AWKWARD), 0)
    load(other_shop, file)
    ours, theirs = (
        {sku: replace(r, id=0, updated_at=None) for sku, r in catalogue(s).items()} for s in (shop, other_shop)
    )
    assert theirs == ours


def test_no_csv_cell_starts_a_formula_and_rows_are_in_sku_order(shop):
    ProductRepository(shop).upsert(AWKWARD)
    rows = list(csv.reader(io.StringIO(exported(shop, "csv").decode("utf-8-sig"))))
    assert [cell for row in rows for cell in row if cell.startswith(("=", "+", "-", "@"))] == []
    assert [row[0] for row in rows[1:4]] == ["''=A", "007", "1.5E+3"]


def test_text_too_long_for_excel_is_refused_and_not_cut(shop):
    ProductRepository(shop).upsert([{"sku": "A", "name": "A", "description": "x" * 40_000}])
    with pytest.raises(Refusal, match="A: description is too long for Excel"):
        exported(shop, "xlsx")
