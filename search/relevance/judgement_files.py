"""Judgements in files: a row for each grade (query, sku, grade), or an object for each query with its `ratings`."""

import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from django.utils.translation import gettext as _

from config import limits
from config.api import encode_json
from config.errors import Refusal
from products.exporting import write_csv
from products.importers import cells
from products.importers.formats import open_table
from products.importers.formats.table import Cells
from products.importers.wording import header_key
from products.spreadsheets import ESCAPED
from search.relevance.checks import check_count
from search.relevance.evaluation import Judgements
from search.relevance.files import at_line, list_source
from search.relevance.judgements import checked_judgement
from tenants.models import Shop

_COLUMNS = {
    header_key(header): column
    for column, headers in {
        "query": ("query", "search", "search term", "query text", "từ khóa"),
        "sku": ("sku", "product", "product id", "docid", "mã sản phẩm"),
        "grade": ("grade", "rating", "relevance", "điểm"),
        "ratings": ("ratings",),
    }.items()
    for header in headers
}
_WHOLE_NUMBER = re.compile(r"'?\+?([0-9]{1,9})(?:[.,]0+)?")


def read_judgements(shop: Shop, path: Path) -> dict[str, dict[str, int]]:
    """Where a file grades a product twice for one query, the later grade stands."""
    table = open_table(list_source(shop, path), _known_columns)
    judgements: dict[str, dict[str, int]] = {}
    for number, row in table.rows():
        with at_line(number):
            if isinstance(row, Refusal):
                raise row
            for query, sku, grade in _grades(row, escaped=table.kind == "sheet"):
                judgements.setdefault(query, {})[sku] = grade
            check_count(len(judgements), limits.JUDGED_QUERIES, "queries")
    if not judgements:
        raise Refusal(_("The file has no judgements. Give rows of query, sku and grade."), "file")
    check_count(sum(map(len, judgements.values())), limits.JUDGEMENTS, "judgements")
    return judgements


def as_json_lines(judgements: Judgements) -> bytes:
    return b"".join(encode_json({"query": query, "ratings": grades}) + b"\n" for query, grades in judgements.items())


def as_csv(judgements: Judgements) -> bytes:
    file = io.BytesIO()
    rows = ((query, sku, grade) for query, grades in judgements.items() for sku, grade in grades.items())
    write_csv([("query", "sku", "grade"), *rows], file)
    return file.getvalue()


def _known_columns(headers: Sequence[str]) -> int:
    return len({_COLUMNS.get(header_key(header)) for header in headers} - {None})


def _grades(row: Cells, *, escaped: bool) -> Iterator[tuple[str, str, int]]:
    known = {_COLUMNS.get(header_key(header)): cell for header, cell in reversed(row.items())}
    ratings = {cells.text(known["sku"]): known["grade"]} if {"sku", "grade"} <= known.keys() else known.get("ratings")
    if "query" not in known or not isinstance(ratings, dict):
        example = '{"query": "mug", "ratings": {"A4": 3}}'
        raise Refusal(
            _("Give columns named query, sku and grade, or objects such as %(example)s.") % {"example": example}
        )
    query = _unescaped(cells.text(known["query"])) if escaped else cells.text(known["query"])
    for sku, grade in ratings.items():
        digits = _WHOLE_NUMBER.fullmatch(cells.text(grade).strip())
        yield checked_judgement(query, cells.key(sku) if escaped else sku, int(digits[1]) if digits else -1)


def _unescaped(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(ESCAPED) else cell
