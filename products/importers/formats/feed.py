"""XML product feeds: Google Merchant's RSS and Atom."""

import codecs
import re
from contextlib import suppress
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse
from django.utils.translation import gettext

from config import limits
from config.errors import Refusal, TooLarge
from products.importers.formats.table import Cells, Rows, Table, check_row_count
from products.importers.formats.text import Source

_ITEMS = ("item", "entry", "product")
_GOOGLE = "base.google.com"
_DECLARED = re.compile(r"""\s*<\?xml[^>]*encoding=["']((?:iso|windows|cp)[\w-]+)""", re.IGNORECASE)


def read_feed(source: Source, encoding: str, opening: str) -> Table:
    if encoding == source.code_page and (declared := _DECLARED.match(opening)):
        with suppress(LookupError):
            encoding = codecs.lookup(declared[1]).name
    check_row_count(max(source.count(f"</{tag}>".encode()) for tag in _ITEMS))

    def rows() -> Rows:
        with source.open_text(encoding) as file:
            file.read(len(opening) - len(opening.lstrip()))  # XML allows nothing before its declaration
            parents: list[Element] = []
            item, number = None, 0
            try:
                for event, element in iterparse(file, ("start", "end")):
                    if event == "start":
                        if item is None and _local(element).lower() in _ITEMS:
                            item = element
                        parents.append(element)
                        if len(parents) > limits.JSON_DEPTH:
                            raise TooLarge(
                                gettext("The XML is nested more than {limit} deep. Flatten it.").format(
                                    limit=limits.JSON_DEPTH
                                )
                            )
                        continue
                    parents.pop()
                    if item is not None and element is item:
                        number += 1
                        yield number, _cells(item)
                        item = None
                    if item is None and parents:
                        del parents[-1][:]
            except ParseError as error:
                raise Refusal(
                    gettext("The file is not valid XML ({error}). Correct it there.").format(error=error)
                ) from None
            except DefusedXmlException:
                raise Refusal(gettext("The XML declares entities of its own. Remove its DOCTYPE.")) from None
            if not number:
                raise Refusal(
                    gettext("The XML has no <item> or <entry>. Give a Google Merchant feed, or save it as CSV.")
                )

    return Table("feed", rows)


def _local(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _cells(item: Element) -> Cells:
    """A repeated element gives a list. Google's own elements override RSS's or Atom's of the same name."""
    own: dict[str, list[str]] = {}
    google: dict[str, list[str]] = {}
    for child in item:
        value = " ".join(child.itertext()).strip() or child.get("href", "")
        (google if _GOOGLE in child.tag else own).setdefault(_local(child), []).append(value)
    return {name: values[0] if len(set(values)) == 1 else values for name, values in (own | google).items()}
