"""Opens a file by what it holds."""

from django.utils.translation import gettext

from config import limits
from config.errors import Refusal, TooLarge
from products.importers.formats.delimited import read_delimited
from products.importers.formats.feed import read_feed
from products.importers.formats.objects import JSON_START, read_json
from products.importers.formats.table import Recogniser, Table
from products.importers.formats.text import Source
from products.importers.formats.workbook import read_workbook

_OPENING_CHARACTERS = 200_000


def check_size(size: int) -> None:
    if size > limits.IMPORT_FILE_BYTES:
        raise TooLarge(
            gettext("The file is over {limit:,} MB. Split it.").format(limit=limits.IMPORT_FILE_BYTES // limits.MB),
            "file",
        )


def open_table(source: Source, recognise: Recogniser) -> Table:
    check_size(source.path.stat().st_size)
    with source.open() as file:
        signature = file.read(4)
    if signature == b"PK\x03\x04":
        return read_workbook(source, recognise)
    if signature == b"\xd0\xcf\x11\xe0":
        raise Refusal(
            gettext("This is an old .xls workbook, or one with a password. Save it as .xlsx, without a password.")
        )
    if signature.startswith((b"\x1f\x8b", b"\xfd7zX", b"%PDF", b"\x89PNG", b"\xff\xd8")):
        raise Refusal(gettext("This is a compressed file, a PDF or a picture. Give a CSV, xlsx, JSON or XML file."))
    encoding = source.encoding()
    with source.open_text(encoding) as text:
        opening = text.read(_OPENING_CHARACTERS)
    start = opening.lstrip()[:1]
    if not start:
        raise Refusal(gettext("The file is empty. Give one with a header row and rows under it."))
    if start == "<":
        return read_feed(source, encoding, opening)
    if JSON_START.match(opening) or source.name.lower().endswith((".json", ".jsonl", ".ndjson")):
        return read_json(source, encoding, opening)
    return read_delimited(source, encoding, opening, recognise)
