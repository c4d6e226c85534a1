"""JSON and JSON Lines."""

from collections.abc import Iterable
from typing import Any

import msgspec
from django.utils.translation import gettext

from config import limits
from config.errors import Refusal, TooLarge
from products.importers.formats.table import Cells, Rows, Table
from products.importers.formats.text import Source, bounded_lines
from products.importers.report import RowRefusal

_WRAPPERS = ("products", "items", "data", "results", "records")
_BOM = b"\xef\xbb\xbf"
_decode = msgspec.json.Decoder().decode
_UNREADABLE = (msgspec.DecodeError, UnicodeError, RecursionError)


def read_json(source: Source, encoding: str, opening: str) -> Table:
    first, _, more = opening.strip().partition("\n")
    if first.startswith("{") and (more.lstrip().startswith("{") or (more and first.rstrip().endswith("}"))):
        return Table("json", lambda: _lines(source, encoding))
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
            return Table("json", lambda: _lines(source, encoding))
        raise Refusal(gettext("The file is not valid JSON ({error}). Correct it there.").format(error=error)) from None
    return Table("json", lambda: ((n, _object(item, n)) for n, item in enumerate(items, 1)), size=len(items))


def _items(document: bytes) -> list[Any]:
    """The products, not yet decoded, of a list, of an object that holds the list, or of one product."""
    whole = msgspec.json.decode(document, type=list[msgspec.Raw] | dict[str, msgspec.Raw])
    if isinstance(whole, list):
        return whole
    for name in _WRAPPERS:
        if name in whole and bytes(memoryview(whole[name])[:1]) == b"[":
            return msgspec.json.decode(whole[name], type=list[msgspec.Raw])
    return [document]


def _lines(source: Source, encoding: str) -> Rows:
    # The decoder takes UTF-8 as it is, which saves converting every line twice.
    with source.open() if encoding == "utf_8" else source.open_text(encoding) as file:
        lines: Iterable[Any] = bounded_lines(file)
        for number, line in enumerate(lines, 1):
            if text := (line.removeprefix(_BOM) if encoding == "utf_8" else line).strip():
                yield number, _object(text, number)


def _object(text: Any, number: int) -> Cells | RowRefusal:
    try:
        product = _decode(text)
    except _UNREADABLE as error:
        return RowRefusal(
            gettext("This is not valid JSON ({error}). Write each entry as one object.").format(error=error), number
        )
    return product if isinstance(product, dict) else RowRefusal(gettext("Write each entry as a JSON object."), number)
