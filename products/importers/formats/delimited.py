"""CSV and TSV, with any usual separator."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from django.utils.translation import gettext

from config import limits
from config.errors import Refusal
from products.importers.formats.table import (
    HEADER_SEARCH_ROWS,
    Header,
    Recogniser,
    Rows,
    Table,
    check_length,
    distinct,
    find_header,
    rows_under,
)
from products.importers.formats.text import Source, bounded_lines
from products.importers.report import RowRefusal

_SEPARATORS = ",;\t|"

csv.field_size_limit(limits.IMPORT_CELL_CHARACTERS)


def read_delimited(source: Source, encoding: str, opening: str, recognise: Recogniser) -> Table:
    found: list[tuple[Header, str]] = []
    for separator in _SEPARATORS:
        first_rows: list[list[str]] = []
        with suppress(RowRefusal):  # the opening may end inside a cell
            first_rows.extend(islice(_grid(io.StringIO(opening, newline=""), separator), HEADER_SEARCH_ROWS))
        # With the wrong separator, a long description may fall into any number of pieces.
        narrow = (
            row if place == 0 or len(row) <= limits.IMPORT_COLUMNS else [] for place, row in enumerate(first_rows)
        )
        if header := find_header(narrow, recognise):
            found.append((header, separator))
    if not found:
        raise Refusal(gettext("The file has no header row that we can read. Start it with a row of column names."))
    header, separator = max(found, key=lambda candidate: candidate[0].merit)
    with suppress(csv.Error):  # reported with its row when the file is read
        check_length(source, encoding, lambda lines: csv.reader(lines, delimiter=separator, skipinitialspace=True))

    def rows() -> Rows:
        with source.open_text(encoding) as file:
            yield from rows_under(header, _grid(bounded_lines(file), separator), spills_are_errors=True)

    return Table("sheet", rows, distinct(header.names))


def _grid(text: Iterable[str], separator: str) -> Iterator[list[str]]:
    """Strict about quotes, since one left open would silently swallow the rows after it."""
    lines = iter(text)
    this_row: list[str] = []

    def remembered() -> Iterator[str]:
        for line in lines:
            this_row.append(line)
            yield line

    reader = csv.reader(remembered(), delimiter=separator, skipinitialspace=True, strict=True)
    number = 0
    while True:
        number += 1
        this_row.clear()
        try:
            yield next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if "limit" in str(error):
                message = gettext("A cell is over {limit:,} characters. Shorten it, or close its quote.").format(
                    limit=limits.IMPORT_CELL_CHARACTERS
                )
                raise RowRefusal(message, number) from None
            yield _mended(this_row, lines, separator, number)


def _mended(started: list[str], rest: Iterator[str], separator: str, number: int) -> list[str]:
    """Reads a row with spaces after a closing quote, or from a tab-separated feed, which quotes nothing."""
    if separator == "\t" and len(started) == 1 and not re.search(r'" +(\t|\s*$)', started[0]):
        return started[0].rstrip("\r\n").split("\t")
    padding = re.compile(rf'"[ \xa0]+(?=[{separator}\r\n]|$)')
    lines = (padding.sub('"', line) for line in chain(started, rest))
    try:
        return next(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        message = gettext('A quoted cell is not closed properly. End it with ", and write a " inside it as "".')
        raise RowRefusal(message, number) from None
