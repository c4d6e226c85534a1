"""The parts of a product's name that say what it is, as against what it fits or comes with.

Vietnamese puts the product's type first ("Áo thun nam"), and English last ("Men's cotton shirt").
"""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

QUALIFIERS = "for", "with", "fits", "compatible", "cho", "dành", "kèm", "tặng"

_LEAD_WORDS = 4
_LEADING_NOTES = re.compile(r"(?:[\[(【{][^\])】}]{0,80}[\])】}]|\W)*")
_WORD = re.compile(r"[^\W\d_]+|\d+")
_QUALIFIER = re.compile(rf" (?:{'|'.join(QUALIFIERS)}) ")
_DETAIL = re.compile(r"(?<!\d) (?:in|by) |[(,|]")


class NameParts(NamedTuple):
    first: str  # the first word
    lead: str  # the first few
    head: str  # all that comes before "for" and the like
    last: str  # the head's last word, leaving out a colour or a pack size after it


@lru_cache(maxsize=512)  # several fields take a part of the same name
def parts_of(name: str) -> NameParts:
    name = unicodedata.normalize("NFC", name).lower()
    if not name[:1].isalnum():  # sellers put offers first, in brackets
        name = _LEADING_NOTES.sub("", name, 1) or name
    head = _QUALIFIER.split(name, 1)[0]
    lead = head.split(None, _LEAD_WORDS)[:_LEAD_WORDS]
    first = _WORD.search(head)
    # In "Brand - Product - Colour" the longest piece is the product.
    core = max(_DETAIL.split(head, 1)[0].split(" - "), key=len)
    return NameParts(
        first[0] if first else "", " ".join(lead), head, core.rpartition(" ")[2] or core.rstrip().rpartition(" ")[2]
    )
