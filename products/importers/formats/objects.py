"""JSON and JSON Lines."""

import re
from collections.abc import Iterable
from typing import Any

import msgspec
from django.utils.translation import gettext

from config import limits
from config.errors import Refusal, TooLarge
from products.importers.formats.table import Cells, Rows, Table, check_length
from products.importers.formats.text import Source, bounded_lines
from products.importers.report import RowRefusal

_WRAPPERS = ("products", "items", "data", "results", "records")
_BOM = b"\xef\xbb\xbf"
_COMMENTS = r"\s*+(?:(?://|#)[^\r\n]*+\s*+)*+"
JSON_START = re.compile(_COMMENTS + r"(\{|\[\s*[\[\]{])")  # a sheet's title may start with a bracket too
_FIRST_LINE = re.compile(_COMMENTS + r"(\{[^\r\n]*+)" + _COMMENTS + r"(.)")
_decode = msgspec.json.Decoder().decode
_UNREADABLE = (msgspec.DecodeError, UnicodeError, RecursionError)


def read_json(source: Source, encoding: str, opening: str) -> Table:
    if _holds_lines(opening):
        return _read_lines(source, encoding, opening)
    if source.path.stat().st_size > limits.IMPORT_UNPACKED_BYTES:
        raise TooLarge(
            gettext("One JSON document may be {limit} MB. Use JSON Lines.").format(
                limit=limits.IMPORT_UNPACKED_BYTES // limits.MB
            )
        )
    try:
        document = source.path.read_bytes().removeprefix(_BOM)
        items = _items(document if encoding == "utf_8" else document.decode(encoding).encode())
    except _UNREADABLE as error:
        if source.name.lower().endswith((".jsonl", ".ndjson")):
            return _read_lines(source, encoding, opening)
        raise Refusal(gettext("The file is not valid JSON ({error}). Correct it there.").format(error=error)) from None
    return Table("json", lambda: ((n, _object(item, n)) for n, item in enumerate(items, 1)), size=len(items))


def _holds_lines(opening: str) -> bool:
    """Whether a first object is followed by more, and is not a document that opens its list."""
    if not (match := _FIRST_LINE.match(opening)):
        return False
    first = match[1].rstrip()
    if match[2] == "{" and first.count("[") <= first.count("]"):
        return True
    return isinstance(_object(first, 1), dict)


def _items(document: bytes) -> list[Any]:
    """The products, not yet decoded, of a list, of an object that holds the list, or of one product."""
    whole = msgspec.json.decode(document, type=list[msgspec.Raw] | dict[str, msgspec.Raw])
    if isinstance(whole, list):
        return whole
    for name in _WRAPPERS:
        if name in whole and bytes(memoryview(whole[name])[:1]) == b"[":
            return msgspec.json.decode(whole[name], type=list[msgspec.Raw])
    return [document]


def _read_lines(source: Source, encoding: str, opening: str) -> Table:
    check_length(source, encoding, lambda lines: filter(str.strip, lines))
    # The decoder takes UTF-8 as it is, which saves converting every line twice. Only text splits at a lone CR.
    as_bytes = encoding == "utf_8" and not re.search(r"\r[^\n]", opening)

    def rows() -> Rows:
        with source.open() if as_bytes else source.open_text(encoding) as file:
            lines: Iterable[Any] = bounded_lines(file)
            for number, line in enumerate(lines, 1):
                text = (line if as_bytes else line.encode()).removeprefix(_BOM).strip().removesuffix(b",")
                if text and not text.startswith((b"//", b"#")):
                    yield number, _object(text, number)

    return Table("json", rows)


def _object(text: Any, number: int) -> Cells | RowRefusal:
    try:
        product = _decode(text)
    except _UNREADABLE as error:
        return RowRefusal(
            gettext("This is not valid JSON ({error}). Write each entry as one object.").format(error=error), number
        )
    return product if isinstance(product, dict) else RowRefusal(gettext("Write each entry as a JSON object."), number)
