"""What every format becomes: numbered rows of cells under headers."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, TypeAlias

from django.utils.translation import gettext

from config import limits
from config.errors import TooLarge
from products.importers import cells
from products.importers.formats.text import Source, bounded_lines
from products.importers.report import RowRefusal

Cells: TypeAlias = dict[str, Any]
# A row that cannot be read stands in its place as the refusal, so that the rest are still checked.
Rows: TypeAlias = Iterator[tuple[int, Cells | RowRefusal]]
Grid: TypeAlias = Iterable[Sequence[Any]]
# How many of these headers mean something.
Recogniser: TypeAlias = Callable[[Sequence[str]], int]

HEADER_SEARCH_ROWS = 50
_TOTAL = re.compile(r"\s*((grand |sub)?totals?|t[ổo]ng( c[ộo]ng| s[ốo])?|cộng)\s*:?\s*", re.IGNORECASE)
_WORD = re.compile(r"\b(?!vn[dđ]|usd)[^\W\d]{2}", re.IGNORECASE)


@dataclass
class Table:
    kind: str  # "sheet", "json" or "feed"
    rows: Callable[[], Rows]  # each call starts again
    headers: list[str] = field(default_factory=list)  # a sheet's; objects and feed items bring their own
    notes: list[str] = field(default_factory=list)
    size: int = 0  # in rows, where that is known before reading


@dataclass(frozen=True)
class Header:
    row: int
    names: list[str]
    merit: tuple[int, int]  # headers recognised, then cells filled


def check_row_count(count: int) -> None:
    if count > limits.IMPORT_ROWS:
        raise TooLarge(gettext("The file has more than {limit:,} rows. Split it.").format(limit=limits.IMPORT_ROWS))


def check_length(source: Source, encoding: str, rows_of: Callable[[Iterable[str]], Iterable[object]]) -> None:
    """Refuses text with too many rows before any is checked, which would take minutes. A row may span lines."""
    if source.count(b"\n") > limits.IMPORT_ROWS:
        with source.open_text(encoding) as file:
            check_row_count(sum(1 for _ in islice(rows_of(bounded_lines(file)), limits.IMPORT_ROWS + 1)))


def find_header(grid: Grid, recognise: Recogniser) -> Header | None:
    """The first of the opening rows that looks most like a header. Titles and notes may stand above it."""
    best = None
    for number, row in enumerate(islice(grid, HEADER_SEARCH_ROWS), 1):
        names = [" ".join(cells.text(cell).replace("\0", "").lstrip("\ufeff").split())[:200] for cell in row]
        while names and not names[-1]:
            names.pop()
        if len(names) > limits.IMPORT_COLUMNS:
            raise TooLarge(
                gettext("Row {number} has {count:,} columns. Keep {limit:,} at most.").format(
                    number=number, count=len(names), limit=limits.IMPORT_COLUMNS
                )
            )
        # One familiar word proves little: a product may well be called "Model".
        known = recognise(names)
        merit = (known if known > 1 else 0, sum(map(bool, names)) if known < 2 else 0)
        if names and (best is None or merit > best.merit):
            best = Header(number, names, merit)
    return best


def distinct(names: Sequence[str]) -> list[str]:
    taken: dict[str, None] = {}
    for place, name in enumerate(names, 1):
        taken[name if name and name not in taken else f"{name} (column {place})".strip()] = None
    return list(taken)


def rows_under(header: Header, grid: Grid, *, spills_are_errors: bool) -> Rows:
    names, width = distinct(header.names), len(header.names)
    for number, row in enumerate(islice(grid, header.row, None), header.row + 1):
        check_row_count(number)
        if all(map(cells.is_blank, row)) or (row[0] == header.names[0] and list(row[:width]) == header.names):
            continue
        if spills_are_errors and len(row) > width and not all(map(cells.is_blank, row[width:])):
            message = gettext(
                "This row has more cells than the header's {width}. Put quotes around text with a separator."
            ).format(width=width)
            yield number, RowRefusal(message, number)
        else:
            yield number, dict(zip(names, row if len(row) >= width else [*row, *[""] * width], strict=False))


def is_totals(row: Cells) -> bool:
    """A row that says "Total" and holds only figures. A product of the brand Total has a name too."""
    filled = (cell for cell in row.values() if cell)
    first = next(filled, None)
    return isinstance(first, str) and bool(_TOTAL.fullmatch(first)) and not any(_WORD.search(str(c)) for c in filled)
