"""Text to terms. No term spans white space, so an indexer may analyse each distinct chunk once."""

import re
import threading
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

import Stemmer

from search.text.spelling import fold, normalise

VERSION = 1  # raise it when any analyser's output changes; indexes then rebuild themselves

_MARKS = "\u0300-\u036f"
_IDEOGRAPHS = "\u3040-\u309f\u3400-\u9fff"
_LETTER = rf"[^\W\d_{_IDEOGRAPHS}]"
_RUN = rf"[^\W{_IDEOGRAPHS}]+(?:[{_MARKS}]+[^\W{_IDEOGRAPHS}]*)*"
# Unicode's word boundaries, as Elasticsearch's standard tokenizer applies them to Latin text.
_JOINER = rf"(?<=[^\W\d_]|[{_MARKS}])['’.:](?={_LETTER})|(?<=\d)[.,;'’](?=\d)"
_TOKEN = re.compile(rf"{_RUN}(?:(?:{_JOINER}){_RUN})*|[{_IDEOGRAPHS}]")
# A shopper's word is all letters or one number, so that "500ml" is "500 ml" and "3/4" stays whole.
_WORD = re.compile(
    rf"\d{{1,2}}[/⁄]\d{{1,2}}(?![\d/])|[¼-¾⅛-⅞]|\d+(?:[.,]\d+)*"
    rf"|{_LETTER}+(?:(?:[{_MARKS}]+|['’](?={_LETTER})){_LETTER}*)*|[{_IDEOGRAPHS}]"
)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:([.,])\d{3})(?:\1\d{3})*")
_NOT_CODE = re.compile(r"[\W_]+")

SAME_WORD = {
    spelling: usual
    for usual, spellings in {
        "in": "inch inches",
        "ft": "foot feet",
        "lb": "lbs pound pounds",
        "oz": "ounce ounces",
        "gal": "gallon gallons",
        "qt": "quart quarts",
        "yd": "yard yards",
        "sq": "square",
        "cu": "cubic",
        "volt": "v",
        "watt": "w",
        "amp": "ampere amperes",
        "l": "liter liters litre litres",
        "ml": "milliliter milliliters millilitre millilitres",
        "g": "gr gram grams",
        "kg": "kilo kilos kilogram kilograms",
        "mm": "millimeter millimeters millimetre millimetres",
        "cm": "centimeter centimeters centimetre centimetres",
        "hp": "horsepower",
        **{
            str(number): word
            for number, word in enumerate(["two", "three", "four", "five", "six", "seven", "eight", "nine"], 2)
        },
        # Plurals that a stemmer cannot undo.
        "women": "woman",
        "child": "children",
        "mouse": "mice",
        "tooth": "teeth",
        "shelf": "shelves",
        "knife": "knives",
        "leaf": "leaves",
        "scarf": "scarves",
    }.items()
    for spelling in spellings.split()
}

_stemmers = threading.local()  # a Snowball stemmer has state


class Token(NamedTuple):
    term: str
    start: int
    end: int


class Analyser:
    """Finds pieces with a pattern and turns each into one term."""

    def __init__(self, name: str, pattern: re.Pattern[str], term: Callable[[str], str]) -> None:
        self.name = name
        self._pattern = pattern
        self.pieces: Callable[[str], list[str]] = pattern.findall
        self.term = lru_cache(maxsize=10_000)(term)
        self.chunk_terms = lru_cache(maxsize=10_000)(lambda chunk: tuple(self.terms(chunk)))

    def terms(self, text: str) -> list[str]:
        return [term for term in map(self.term, self.pieces(text)) if term]

    def tokens(self, text: str) -> Iterator[Token]:
        for match in self._pattern.finditer(text):
            if term := self.term(match[0]):
                yield Token(term, *match.span())


def _word(piece: str) -> str:
    word = fold(normalise(piece))
    if word.isalpha():
        return word
    if _THOUSANDS.fullmatch(word):
        return word.replace(",", "").replace(".", "")
    return word.replace(",", ".").replace("⁄", "/").replace("'", "").replace(" ", "")


@lru_cache(maxsize=10_000)
def stem(word: str) -> str:
    """English rules leave Vietnamese syllables alone, so one stemmer serves every shop."""
    word = SAME_WORD.get(word, word)
    if len(word) < 4 or not word.isalpha():
        return word
    if not hasattr(_stemmers, "english"):
        _stemmers.english = Stemmer.Stemmer("english", 0)
    return str(_stemmers.english.stemWord(word))


def joined_code(text: str) -> str:
    """A SKU, barcode or model number without its case and separators."""
    return _NOT_CODE.sub("", fold(normalise(text)))


def _model_number(chunk: str) -> str:
    code = joined_code(chunk)
    return code if len(code) > 2 and not code.isalpha() and not code.isdigit() else ""


PLAIN = Analyser("plain", _TOKEN, normalise)
FOLDED = Analyser("folded", _TOKEN, lambda piece: fold(normalise(piece)).replace(" ", ""))
WORDS = Analyser("words", _WORD, _word)
STEMS = Analyser("stems", _WORD, lambda piece: stem(_word(piece)))
MODEL_NUMBERS = Analyser("model_numbers", re.compile(r"(?<!\w)\w+(?:(?:[-./]|(?<=\d),(?=\d))\w+)*"), _model_number)
