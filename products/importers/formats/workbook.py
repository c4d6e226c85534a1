"""Excel workbooks."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import partial
from typing import IO, Any
from urllib.parse import urljoin

from defusedxml.ElementTree import fromstring
from django.utils.translation import gettext
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from config import limits
from config.errors import Refusal, TooLarge
from products.importers.formats.table import Recogniser, Rows, Table, distinct, find_header, rows_under
from products.importers.formats.text import Source

_FILLED_CELL = re.compile(rb"""[<:]c\s(?:[^<>]*?\s)?r=["']([A-Z]{1,9})([0-9]{1,12})["'][^<>]*(?<!/)>""")
_FAILED_FORMULA = re.compile(rb"""<c r="([A-Z]+)([0-9]+)"[^<>]* t="e"[ >]""")
_CELL_BYTES = 32  # what the reader takes for each cell of a sheet's rectangle, empty ones too

# Row -> columns, both from 0.
Places = dict[int, list[int]]


def read_workbook(source: Source, recognise: Recogniser) -> Table:
    try:
        with zipfile.ZipFile(source.path) as archive:
            failed = _inspect(archive)
        with source.open() as file:
            book = CalamineWorkbook.from_filelike(file)
        grids = {
            about.name: partial(_grid, sheet, failed.get(about.name, {}))
            for about in book.sheets_metadata
            if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
            for sheet in [book.get_sheet_by_name(about.name, load_merged_cells=True)]
        }
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, KeyError, SyntaxError, ValueError):
        message = gettext("This is not a workbook that we can open. Save it again as .xlsx, without a password.")
        raise Refusal(message) from None
    headers = {name: header for name, grid in grids.items() if (header := find_header(grid(), recognise))}
    if not headers:
        raise Refusal(gettext("The workbook is empty. Fill in a header row and rows under it."))
    main = max(headers, key=lambda name: headers[name].merit)
    # Sheets with the same columns continue the list. Any other may hold purchases or costs.
    chosen = [name for name, header in headers.items() if header.names == headers[main].names]
    notes = [
        gettext("The sheet '{name}' has other columns than '{main}', and was not read.").format(name=name, main=main)
        for name in headers
        if name not in chosen
    ]

    def rows() -> Rows:
        for name in chosen:
            yield from rows_under(headers[name], grids[name](), spills_are_errors=False)

    return Table(
        "sheet", rows, distinct(headers[main].names), notes, sum(grids[name].args[0].height for name in chosen)
    )


def _grid(sheet: CalamineSheet, failed: Places) -> Iterator[list[Any]]:
    """Rows from the sheet's first. A cell merged down several rows is repeated in each."""
    if sheet.start is None:
        return
    first = sheet.start[1]
    merged_down: dict[int, list[tuple[int, int]]] = {}
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        if left == right and 0 <= left - first < sheet.width:
            merged_down.setdefault(top, []).append((left - first, bottom))
    carried: dict[int, tuple[int, Any]] = {}
    for index, row in enumerate(sheet.iter_rows()):
        for column in failed.get(index, ()):
            if 0 <= column - first < len(row):
                row[column - first] = "#ERROR!"
        for column, (bottom, value) in carried.items():
            if index <= bottom:
                row[column] = value
        for column, bottom in merged_down.get(index, ()):
            carried[column] = bottom, row[column]
        yield row


def _inspect(archive: zipfile.ZipFile) -> dict[str, Places]:
    """Refuses a workbook that would not fit in memory, before it is loaded.

    Returns each sheet's failed formulas, which the reader would pass off as empty cells.
    """
    # Some programs name the parts as Windows would, which Excel and the reader both accept.
    parts = {name.replace("\\", "/").lower(): name for name in archive.namelist()}
    if "xl/workbook.xml" not in parts:
        raise Refusal(gettext("This is a zip file but not an .xlsx workbook. Unpack it, or save it as .xlsx or CSV."))
    if sum(part.file_size for part in archive.infolist()) > limits.IMPORT_UNPACKED_BYTES:
        raise TooLarge(
            gettext("The workbook unpacks to over {limit} MB. Use CSV.").format(
                limit=limits.IMPORT_UNPACKED_BYTES // limits.MB
            )
        )
    failed: dict[str, Places] = {}
    area = 0
    for sheet, path in _sheet_paths(archive, parts).items():
        columns, height, places = {b"A"}, 0, failed.setdefault(sheet, {})
        with archive.open(path) as part:
            for block in _overlapping_blocks(part):
                if filled := _FILLED_CELL.findall(block):
                    letters, numbers = zip(*filled, strict=True)
                    columns.update(letters)
                    height = max(height, *map(int, set(numbers)))
                for letter, number in _FAILED_FORMULA.findall(block) if b't="e"' in block else ():
                    places.setdefault(int(number) - 1, []).append(_column_number(letter) - 1)
        area += height * max(map(_column_number, columns))
        if area * _CELL_BYTES > limits.IMPORT_UNPACKED_BYTES:
            raise TooLarge(
                gettext("The sheets span too many cells. Delete stray cells far from the table, or use CSV.")
            )
    return failed


def _sheet_paths(archive: zipfile.ZipFile, parts: dict[str, str]) -> dict[str, str]:
    relations = fromstring(archive.read(parts["xl/_rels/workbook.xml.rels"]))
    paths = {relation.get("Id"): urljoin("/xl/", relation.get("Target"))[1:] for relation in relations}
    return {
        sheet.get("name"): parts[paths[value].lower()]
        for sheet in fromstring(archive.read(parts["xl/workbook.xml"])).iterfind(".//{*}sheet")
        for attribute, value in sheet.items()
        if attribute.endswith("}id")
    }


def _overlapping_blocks(part: IO[bytes]) -> Iterator[bytes]:
    """So that no tag is seen only in halves."""
    tail = b""
    while block := part.read(limits.MB):
        yield tail + block
        tail = block[-200:]


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
