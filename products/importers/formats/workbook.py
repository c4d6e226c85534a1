"""Excel workbooks."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import partial
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from config import limits
from config.errors import Refusal, TooLarge
from products.importers.formats.table import Header, Recogniser, Rows, Table, distinct, find_header, rows_under
from products.importers.formats.text import Source

_FILLED_CELL = re.compile(rb"""[<:]c\s(?:[^<>]*?\s)?r=["']([A-Z]{1,9})([0-9]{1,12})["'][^<>]*(?<!/)>""")
_BROKEN_FORMULA = re.compile(rb"""<c r="([A-Z0-9]+)"[^<>]* t="e"[ >]""")
_CELL_BYTES = 32  # what the reader takes for each cell of a sheet's rectangle, empty ones too
_DAMAGED = "This is not a workbook that we can open. Save it again as .xlsx, without a password."


def read_workbook(source: Source, recognise: Recogniser) -> Table:
    try:
        notes = _inspect(source)
        with source.open() as file:
            book = CalamineWorkbook.from_filelike(file)
        shown = [
            book.get_sheet_by_name(sheet.name, load_merged_cells=True)
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise Refusal(_DAMAGED) from None
    headed = [(sheet, header) for sheet in shown if (header := find_header(_grid(sheet), recognise))]
    if not headed:
        raise Refusal("The workbook is empty. Fill in a header row and rows under it.")
    best = max((header for _, header in headed), key=lambda header: header.merit)
    # Sheets with the same columns continue the list. Any other may hold purchases or costs.
    chosen: list[tuple[CalamineSheet, Header]] = [(sheet, head) for sheet, head in headed if head.names == best.names]
    notes += [
        f"The sheet '{sheet.name}' has other columns than '{chosen[0][0].name}', and was not read."
        for sheet, header in headed
        if header.names != best.names
    ]

    def rows() -> Rows:
        for sheet, header in chosen:
            yield from rows_under(header, _grid(sheet), spills_are_errors=False)

    return Table("sheet", rows, distinct(best.names), notes, sum(sheet.height for sheet, _ in chosen))


def _grid(sheet: CalamineSheet) -> Iterator[list[Any]]:
    """Rows from the sheet's first. A cell merged down several rows is repeated in each."""
    if sheet.start is None:
        return
    merged_down: dict[int, list[tuple[int, int]]] = {}
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        if left == right and 0 <= left - sheet.start[1] < sheet.width:
            merged_down.setdefault(top, []).append((left - sheet.start[1], bottom))
    carried: dict[int, tuple[int, Any]] = {}
    for index, row in enumerate(sheet.iter_rows()):
        for column, (bottom, value) in carried.items():
            if index <= bottom:
                row[column] = value
        for column, bottom in merged_down.get(index, ()):
            carried[column] = bottom, row[column]
        yield row


def _inspect(source: Source) -> list[str]:
    """Refuses a workbook that would not fit in memory, before it is loaded. Returns notes for the merchant."""
    broken: list[bytes] = []
    with zipfile.ZipFile(source.path) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise Refusal("This is a zip file but not an .xlsx workbook. Unpack it, or save it as .xlsx or CSV.")
        if sum(part.file_size for part in archive.infolist()) > limits.IMPORT_UNPACKED_BYTES:
            raise TooLarge(f"The workbook unpacks to over {limits.IMPORT_UNPACKED_BYTES // limits.MB} MB. Use CSV.")
        area = 0
        for name in (name for name in archive.namelist() if "sheet" in name.lower()):
            columns, height = {b"A"}, 0
            with archive.open(name) as part:
                for block in iter(partial(part.read, limits.MB), b""):
                    if filled := _FILLED_CELL.findall(block):
                        letters, numbers = zip(*filled, strict=True)
                        columns.update(letters)
                        height = max(height, *map(int, set(numbers)))
                    broken = broken or (_BROKEN_FORMULA.findall(block) if b't="e"' in block else [])
            area += height * max(map(_column_number, columns))
            if area * _CELL_BYTES > limits.IMPORT_UNPACKED_BYTES:
                raise TooLarge("The sheets span too many cells. Delete stray cells far from the table, or use CSV.")
    return [f"Formulas that show an error, as in {broken[0].decode()}, were read as empty cells."] if broken else []


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
