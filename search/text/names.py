"""The part of a product's name that says what it is, as against what it fits or comes with."""

import re
import unicodedata

_LEADING_NOTES = re.compile(r"(?:\W*?[\[(【{][^\])】}]*[\])】}])*\W*")
_FIRST_WORD = re.compile(r"[^\W\d_][^\W\d_]*|\d+")
_QUALIFIER = re.compile(r"\s(?:for|with|fits|compatible|cho|dành|kèm|tặng|tương thích)\s", re.IGNORECASE)


def _without_notes(name: str) -> str:
    """Sellers put offers first, in brackets."""
    name = unicodedata.normalize("NFC", name)
    if name[:1].isalnum():
        return name
    return _LEADING_NOTES.sub("", name, 1) or name


def first_word_of(name: str) -> str:
    first = _FIRST_WORD.search(_without_notes(name))
    return first[0] if first else ""


def head_of(name: str) -> str:
    return _QUALIFIER.split(_without_notes(name), 1)[0]
