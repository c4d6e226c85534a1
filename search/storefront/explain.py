"""A score in plain words and bars, each of which opens to its formula. The admin shows the same rendering."""

from collections import defaultdict
from typing import NamedTuple

from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from search.query.explanation import Explanation, Part, breakdown
from search.ranking.reading import Reading
from search.storefront.rendering import render
from search.text.analysers import WORDS, stem

_PLACES = {
    "name": gettext_lazy("the name"),
    "brand": gettext_lazy("the brand"),
    "category": gettext_lazy("the category"),
    "attributes": gettext_lazy("the details"),
    "description": gettext_lazy("the description"),
}
_WORD_SENTENCES = {
    "text": gettext_lazy("Matched %(words)s in %(place)s"),
    "phrase": gettext_lazy("Matched %(words)s as a phrase in %(place)s"),
    "exact": gettext_lazy("Has %(words)s in the exact form searched for"),
    "first_word": gettext_lazy("The name has %(words)s at or near its start"),
    "head": gettext_lazy("The main part of the name has %(words)s"),
    "synonym": gettext_lazy("Matched the synonym %(words)s in %(place)s"),
    "correction": gettext_lazy("Matched the close spelling %(words)s in %(place)s"),
    "code": gettext_lazy("Matched the product code %(words)s"),
}
_SENTENCES = {
    "text": gettext_lazy("Matches the search"),
    "phrase": gettext_lazy("The words stand together"),
    "exact": gettext_lazy("Matches exactly as typed"),
    "first_word": gettext_lazy("The name starts as the search does"),
    "head": gettext_lazy("Matched in the main part of the name"),
    "coverage": gettext_lazy("How many of the words it has"),
    "synonym": gettext_lazy("Matched a synonym"),
    "correction": gettext_lazy("Matched a close spelling"),
    "code": gettext_lazy("Matched a product code"),
    "sold": gettext_lazy("Other shoppers bought it"),
    "freshness": gettext_lazy("Added recently"),
    "stock": gettext_lazy("Out of stock"),
    "rule": gettext_lazy("Moved by one of the shop's rules"),
}
_SYMBOLS = {
    "boost": gettext_lazy("The weight of this kind of match"),
    "idf": gettext_lazy("How rare the word is in this shop"),
    "n": gettext_lazy("Products that have the word"),
    "N": gettext_lazy("Products in all"),
    "tf": gettext_lazy("How much of the field the word takes up"),
    "freq": gettext_lazy("Times that it occurs"),
    "k1": gettext_lazy("How soon repeats stop counting"),
    "b": gettext_lazy("How much a long field is held back"),
    "dl": gettext_lazy("Words in this field"),
    "avgdl": gettext_lazy("Words in this field, on average"),
}


class Reason(NamedTuple):
    signal: str
    sentence: str
    value: float
    parts: list[Part]


def reasons(explanation: Explanation, spellings: dict[str, str] | None = None) -> list[Reason]:
    """The score's parts, one for each signal and field, largest first. `spellings` turns terms back into words."""
    groups: dict[tuple[str, str], list[Part]] = defaultdict(list)
    for part in breakdown(explanation):
        field = "" if part.signal == "exact" else part.source.field.partition(".")[0]
        groups[part.signal, field].append(part)
    found = [
        Reason(signal, _sentence(signal, field, parts, spellings or {}), sum(part.value for part in parts), parts)
        for (signal, field), parts in groups.items()
    ]
    return sorted(found, key=lambda reason: -reason.value)


def spellings_of(reading: Reading, name: str = "") -> dict[str, str]:
    """Each term as the product's name, or else the shopper, spelt it: "áo" for "ao", "batteries" for "batteri"."""
    words = [(WORDS.term(piece), piece.lower()) for piece in WORDS.pieces(name)]
    words += [(word.text, word.spelt if word.corrected else word.typed) for word in reading.words]
    words += [(text, text) for alternative in reading.alternatives for text in alternative.words]
    return {stem(text): shown for text, shown in reversed(words)}


def explanation_html(
    explanation: Explanation, scale: float | None = None, spellings: dict[str, str] | None = None
) -> SafeString:
    """`scale` is the score that a full bar stands for."""
    return _draw("explain/reasons", explanation, reasons(explanation, spellings), scale)


def score_bar_html(explanation: Explanation, scale: float | None = None) -> SafeString:
    return _draw("explain/stack", explanation, reasons(explanation), scale)


def formula_html(explanation: Explanation) -> SafeString:
    return SafeString(render("explain/formula", nodes=[explanation], symbols=_SYMBOLS))


def _draw(template: str, explanation: Explanation, found: list[Reason], scale: float | None) -> SafeString:
    full = max(scale or 0.0, sum(reason.value for reason in found if reason.value > 0)) or 1.0
    return SafeString(render(template, score=explanation.value, reasons=found, full=full, symbols=_SYMBOLS))


def _sentence(signal: str, field: str, parts: list[Part], spellings: dict[str, str]) -> str:
    if signal == "exact":
        spellings = {}  # these terms are whole words already
    texts = (" ".join(spellings.get(term, term) for term in part.source.text.split()) for part in parts)
    words = ", ".join(f"“{text}”" for text in dict.fromkeys(texts) if text)
    if not words or signal not in _WORD_SENTENCES:
        return str(_SENTENCES.get(signal, signal))
    return _WORD_SENTENCES[signal] % {"words": words, "place": _PLACES.get(field) or _("the product's codes")}
