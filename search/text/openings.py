"""Finds where a term could stand in a text from its first two letters, so that most words need no analysis."""

from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from search.text.analysers import SAME_WORD, stem
from search.text.spelling import fold, normalise

_ODD = 1  # stands for a character that only an analyser can judge
_TABLED = 0x2000  # characters, up to the end of the Vietnamese letters


@cache
def _plain_characters() -> NDArray[np.uint8]:
    plain = [fold(normalise(chr(code))) for code in range(_TABLED)]
    table = np.array([ord(each) if len(each) == 1 and each.isascii() else _ODD for each in [*plain, ""]], np.uint8)
    table[(table == ord("'")) | (table == ord(" "))] = _ODD  # some analysers drop apostrophes
    table[ord(" ")] = ord(" ")
    return table


def _plain(text: str) -> NDArray[Any]:
    return _plain_characters().take(np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32), mode="clip")


@cache
def _other_spellings() -> dict[str, list[str]]:
    spellings: dict[str, list[str]] = {}
    for spelling in SAME_WORD:
        spellings.setdefault(stem(spelling), []).append(spelling)
    return spellings


@lru_cache(maxsize=10_000)
def _openings(term: str) -> list[bytes]:
    """A code or a number may be written with separators, so only its first character is sure."""
    words = [term, *_other_spellings().get(term, ())]
    if term[1:] == "ie":  # the only stems that change a second letter, as "tying" becomes "tie"
        words.append(term[0] + "y")
    return [_plain(word[: 2 if word.isalpha() else 1]).tobytes() for word in words if word]


def chunks_opening_like(text: str, terms: Iterable[str]) -> Iterable[tuple[int, int]]:
    """The start and end of every chunk between spaces from which an analyser could take one of the terms."""
    wanted = np.zeros((128, 128), np.bool_)
    for term in terms:
        for opening in _openings(term):
            wanted[tuple(opening)] = True
    plain = _plain(f" {text} ")
    is_letter = plain - ord("a") < 26
    starts = np.flatnonzero(~(is_letter[:-2] & is_letter[1:-1]))
    wanted[_ODD] = True
    found = starts[wanted[plain[1:][starts], plain[2:][starts]]]
    spaces = np.flatnonzero(plain == ord(" "))
    following = spaces.searchsorted(found, "right")
    return dict(zip(spaces[following - 1].tolist(), (spaces[following] - 1).tolist(), strict=True)).items()
