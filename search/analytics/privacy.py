"""A query as it is stored: one spelling for all the ways to type it, and nothing personal."""

import re
import unicodedata

from config import limits
from search.analytics.models import QUERY_CHARACTERS
from search.text.spelling import normalise

MASK = "•••"

_UNSTORABLE = re.compile("[\x00-\x1f\ud800-\udfff]")
_EMAIL = r"(?<![^ ])[^ @]+@[^\W\d_][^ ]*|(?<![^ ])[^ @]+@[^ ]+\.[^\W\d_]{2}[^ ]*"
# Barcodes and numeric SKUs have 7 to 9, 12 or 13 digits, and a merchandiser needs to see those.
_PHONE = r"""(?<!\d)(?:
      \+[ (]*\d(?:[ .()-]{0,2}\d){7,14}
    | \(?(?:0|84)[1-9](?:[ .()-]{0,2}\d){8,9}
    | (?:1[ .-]?)?\(?[2-9]\d\d[ .)-]{0,2}[2-9]\d\d[ .-]?\d{4}
    | \d{4}(?:[ -]?\d{4}){3}  # a payment card
)(?!\d)"""
_PERSONAL = re.compile(f"{_EMAIL}|{_PHONE}", re.VERBOSE)
_SUSPECT = re.compile(r"@|\d{3}|\d\d\D\d\d")  # spares most queries the slower pattern


def storable_query(typed: str) -> str:
    text = unicodedata.normalize("NFKC", _UNSTORABLE.sub(" ", typed[: limits.QUERY_CHARACTERS]))
    text = " ".join(normalise(text).split())
    if _SUSPECT.search(text):
        text = _PERSONAL.sub(MASK, text)
    return text[:QUERY_CHARACTERS]
