"""However a file was saved, it gives the same products or a message that names the cause."""

import json
import zipfile

import pytest
import xlsxwriter

from config import limits

CSV = 'sku,name,price,description\n007,Café crème,"1,299.50","Two\nlines, ""quoted"""\nB,Tea,3,\n'
ROWS = [["sku", "name", "price", "description"], ["007", "Café crème", 1299.5, 'Two\nlines, "quoted"'], ["B", "Tea", 3]]
OBJECTS = [json.dumps(dict(zip(ROWS[0], row, strict=False)), ensure_ascii=False) for row in ROWS[1:]]


def separated(mark):
    return f'sku{mark}name{mark}price{mark}description\n007{mark}Café crème{mark}1.299,50{mark}"Two\nlines, ""quoted"""\nB{mark}Tea{mark}3\n'  # noqa: E501


SAVED = {
    "bom": "\ufeff" + CSV,
    "crlf": CSV.replace("\n", "\r\n"),
    "cr": CSV.replace("\n", "\r"),
    "cp1252": CSV.encode("cp1252"),
    "utf-16": separated("\t").encode("utf-16"),
    "utf-16 without a bom": CSV.encode("utf-16-le"),
    "semicolons": "sep=;\n" + separated(";"),
    "pipes": separated("|"),
    "title and gaps": "Price list, May\n\n" + CSV.replace("\nB", "\n,,,\n\nsku,name,price,description\nB"),
    "stray spaces": CSV.replace("sku,name", " SKU , Name").replace(',"1,299.50",', ' , "1,299.50" ,'),
    "text guard": CSV.replace("007", '"=""007"""'),
    "workbook": ROWS,
    "workbook with a title and notes": {
        "Notes": [["Read me"]],
        "List": [[], ["", "May"], *(["", *row] for row in ROWS)],
    },
    "workbook continued": {"One": ROWS[:2], "Two": ROWS[::2], "Costs": [["sku", "price"], ["B", 1]]},
    "json lines": "\ufeff" + "\r\n\r\n".join(OBJECTS),
    "json lines in utf-16": "\n".join(OBJECTS).encode("utf-16"),
    "json lines with cr": "\r".join(OBJECTS),
    "json lines with comments and commas": "// May\n" + ",\n# next\n".join(OBJECTS),
    "headers after a hash": "# Price list\n" + CSV,
    "exponents": CSV.replace('"1,299.50"', "1.2995E+03").replace(",3,", ",3E+00,"),
    "json with a product on each line": '{"products": [\n' + ",\n".join(OBJECTS) + "\n]}",
    "json that starts its list at once": '{"products": [' + ",\n".join(OBJECTS) + "]}",
    "json": f"[\n{','.join(OBJECTS)}]",
}


@pytest.mark.parametrize("way", SAVED)
def test_the_same_products(other_shop, imported, way):
    products = imported(other_shop, SAVED[way]).values()
    assert [[p.sku, p.name, float(p.price), p.description] for p in products] == [ROWS[1], [*ROWS[2], ""]]


def test_a_workbook_whose_parts_are_named_as_on_windows(other_shop, imported, save):
    with zipfile.ZipFile(save(ROWS)) as book, zipfile.ZipFile(path := save(""), "w") as renamed:
        for name in book.namelist():
            renamed.writestr(name.replace("/", "\\").replace("sheet1", "Sheet1"), book.read(name))
    assert list(imported(other_shop, path)) == ["007", "B"]


def test_loosely_written_cells(shop, imported):
    sheet = (
        "sku,name,price,stock,sold,options,description\n"
        "A,Áo,Liên hệ báo giá,Liên hệ,Chưa có,Màu:Đỏ; trắng|Size:M,<details><summary>Vải</summary>Lụa</details>\n"
        "B,Mũ,5000,>10,3,,Cỡ <M> và <L>\n"
    )
    shirt, hat = imported(shop, sheet).values()
    assert (shirt.price, shirt.stock, shirt.sold, shirt.description) == (None, None, 0, "Vải\nLụa")
    assert (list(shirt.attributes), hat.stock, hat.description) == (["Màu", "Size"], 10, "Cỡ <M> và <L>")


def test_a_variants_stock_may_be_text_in_json(shop, imported):
    assert imported(shop, '{"sku": "A", "name": "Áo", "variants": [{"sku": "M", "stock": "5"}]}')["A"].stock == 5


def test_vietnamese_from_windows(shop, imported):
    assert imported(shop, "Ma\u0303,Tên\nA,Â\u0301m đun nươ\u0301c\n".encode("cp1258"))["A"].name == "Ấm đun nước"


def test_a_failed_formula_is_not_an_empty_cell(shop, load, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "lookup.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("B1", ["sku", "name", "price", "cost"])
        sheet.write_row("B2", ["A", "Tea"])
        for place in ("D2", "E2"):
            sheet.write_formula(place, "=NA()", None, "#N/A")
    assert [(error.row, error.column) for error in load(shop, tmp_path / "lookup.xlsx").errors] == [(2, "price")]


@pytest.mark.parametrize("date", ["2025-02-03", "03/02/2025", "3.2.25", "2025/02/03", "Feb 3, 2025", "45691"])
def test_dates_are_read_with_their_column(shop, imported, date):
    sheet = f'Mã (SKU),Name / Tên,Ngày tạo\nA,Tea,"{date}"\nB,Cup,31/01/2025\n'
    assert imported(shop, sheet)["A"].created_at.isoformat() == "2025-02-03T00:00:00+00:00"


def test_accents_that_begin_late_in_a_file(other_shop, imported):
    sheet = "sku,name,description\n" + "".join(f"{n},Tea,{'x' * 5000}\n" for n in range(60)) + "Z,Café,\n"
    assert imported(other_shop, sheet.encode("cp1252"))["Z"].name == "Café"


def test_cells_merged_down_belong_to_every_row(shop, imported, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "merged.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([["Tên", "Size"], ["", "S"], ["", "M"]], 2):
            sheet.write_row(number, 1, row)
        sheet.merge_range("B4:B5", "Áo")
    (product,) = imported(shop, tmp_path / "merged.xlsx").values()
    assert [variant.options for variant in product.variants] == [{"Size": "S"}, {"Size": "M"}]


@pytest.mark.parametrize(
    ("content", "row", "column", "cause"),
    [
        ("", None, None, "empty"),
        ("colour,weight\nred,1\n", None, None, "No column holds a SKU or a name"),
        ("sku,name,price\nA,Tea,1\nB,Tea, green,2\n", 3, None, "more cells"),
        ('sku,name\nA,"Tea\nB,"Cup"\n', 2, None, "not closed"),
        ("sku,Giá,name\nA,cheap,Tea\n", 2, "Giá", "not a price"),
        ("sku,name,qty\nA,Tea,lots\n", 2, "qty", "not a quantity"),
        ("sku,name,status\nA,Tea,maybe\n", 2, "status", "not a status"),
        ("sku,name,price,currency\nA,Tea,5,EUR\n", 2, "currency", "in EUR"),
        ("sku,name\n8.93E+12,Tea\n", 2, "sku", "rounded"),
        ("sku,title\nA,Tea\nB,\n", 3, "title", "needs a name"),
        ("sku,name\nA,T\0ea and plenty of other words\n", 2, "name", "NUL"),
        ('{"sku": "A", "name": "Tea"}\n{"sku": \n', 2, None, "not valid JSON"),
        ('{"sku": "A", "name": "Tea"}\n{"name": "Cup"}\n', 2, "sku", "no SKU"),
        ('{"sku": "A", "name": "\\ud800"}\n{"sku": "B", "name": "Cup"}', 1, None, "not valid JSON"),
        ('[{"sku": "A", "name": "Tea", "variants": [{"stock": "x"}]}]', 1, "variants[0].stock", "whole number"),
        ("<rss><item><id>1</id></rss>", None, None, "not valid XML"),
        ('<!DOCTYPE r [<!ENTITY a "aa">]><r>&a;</r>', None, None, "entities"),
        (b"PK\x03\x04broken", None, None, "not a workbook"),
        (b"\xd0\xcf\x11\xe0", None, None, "old .xls"),
    ],
)
def test_a_fault_is_placed_and_nothing_is_written(other_shop, load, catalogue, content, row, column, cause):
    (error,) = load(other_shop, content).errors
    assert (error.row, error.column) == (row, column)
    assert cause in error.message
    assert catalogue(other_shop) == {}


PAST_A_LIMIT = {
    "over 1,000,000 characters": "sku,name\nA," + "x" * 1_000_001,
    "1,001 columns": "sku,name," + ",".join(map(str, range(999))),
    "not valid JSON": "[" * 100_000,
    "nested more than": "<a>" * 1000,
    "HTML tags": "sku,name,description\nA,Tea," + "<b>" * 30_000,
    "too many cells": [["sku", "name"], *[[]] * 5000, [*[None] * 16_000, "stray"]],
}


@pytest.mark.parametrize("cause", PAST_A_LIMIT)
def test_past_a_limit(shop, load, cause):
    assert cause in load(shop, PAST_A_LIMIT[cause]).errors[0].message


def test_past_the_limits_of_size(shop, load, save, monkeypatch):
    with zipfile.ZipFile(bomb := save(""), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", " " * 3 * limits.MB)
    monkeypatch.setattr(limits, "IMPORT_UNPACKED_BYTES", 2 * limits.MB)
    monkeypatch.setattr(limits, "IMPORT_FILE_BYTES", limits.MB)
    monkeypatch.setattr(limits, "IMPORT_ROWS", 10)
    files = (bomb, "x" * (limits.MB + 1), "sku,name\n" + "A,Tea\n" * 11)
    for file, cause in zip(files, ("unpacks to over 2 MB", "over 1 MB", "more than 10 rows"), strict=True):
        assert cause in load(shop, file, skip_invalid=True).errors[0].message


@pytest.mark.parametrize(
    ("whole", "row"),
    [
        ("sku,name\n{}", 'A,"Green\ntea"\n'),
        ("{}", '{"sku": "A", "name": "Tea"}\n\n'),
        ("<rss>{}</rss>", "<item><id>A</id><title>Tea</title></item>"),
    ],
)
def test_too_many_rows_are_refused_before_any_is_read(shop, load, monkeypatch, whole, row):
    monkeypatch.setattr(limits, "IMPORT_ROWS", 10)
    assert load(shop, whole.format(row * 9)).errors == []
    report = load(shop, whole.format(row * 11))
    assert ("more than 10 rows" in report.errors[0].message, report.files) == (True, [])
