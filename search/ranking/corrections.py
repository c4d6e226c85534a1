"""Repairs a word from the shop's own vocabulary, choosing by the company that it keeps in the query."""

from collections.abc import Sequence
from math import log, log1p
from typing import NamedTuple

from msgspec.structs import replace

from search.query.tree import Bool, Query
from search.ranking.matching import has_word, side_by_side
from search.ranking.reading import Catalogue, Word
from search.text.analysers import stem
from search.text.spelling import fold
from search.text.telex import from_telex

_CANDIDATES = 8
_EDIT_COST = 5.0  # in units of log(products)
_OTHER_START_COST = 2.0  # people seldom get the first letter wrong
_RARER = 20  # a word that the shop does have is only taken for a typo of one this much commoner


class _Candidate(NamedTuple):
    spelt: str
    cost: float
    products: int


def corrected(catalogue: Catalogue, words: Sequence[Word], at: int) -> Word | None:
    """The likeliest word meant at this place. One that the shop has is replaced only if that fits its neighbours."""
    word = words[at]
    candidates = sorted(_candidates(catalogue, word), key=lambda each: each.cost - log(each.products))[:_CANDIDATES]
    if not candidates:
        return None
    company = tuple(
        has_word(other.text) for other in words if other.products and other is not word and not other.optional
    )
    before, after = [other.text for other in words[at - 1 : at] if at], [other.text for other in words[at + 1 : at + 2]]
    questions: list[Query] = []
    for candidate in candidates:
        text = fold(candidate.spelt)
        pairs = [side_by_side(*before, text)] * len(before) + [side_by_side(text, *after)] * len(after)
        questions += (
            has_word(text),
            Bool(filter=(has_word(text), *company)),
            Bool(should=tuple(pairs), minimum_should=1),
        )
    counts, options = iter(catalogue.count(questions)), []
    for candidate, products, together, paired in zip(candidates, counts, counts, counts, strict=True):
        if not word.products or (together and paired):
            fit = 0.5 * log(candidate.products) + log1p(10 * together) + log1p(10 * paired) - candidate.cost
            options.append((fit, candidate.spelt, products))
    if not options:
        return None
    _, spelt, products = max(options)
    return replace(word, text=fold(spelt), spelt=spelt, products=products, corrected=True)


def _candidates(catalogue: Catalogue, word: Word) -> list[_Candidate]:
    text, found = word.text, []
    syllable = from_telex(text) if word.spelt == text else None
    if syllable and (products := catalogue.count([has_word(fold(syllable))])[0]):
        found.append(_Candidate(syllable, 0.0, products))
    if len(text) < (4 if word.products else 3):
        return found
    for edits in (1, 2) if len(text) >= 6 and not word.products else (1,):
        for near, distance, products in catalogue.terms_near("words", text, edits):
            if distance == edits and near.isalpha() and products >= _RARER * word.products and stem(near) != stem(text):
                found.append(_Candidate(near, _cost(text, near, distance), products))
        if any(each.products >= _RARER for each in found):
            break
    return found


def _cost(typed: str, meant: str, edits: int) -> float:
    # A swap, a doubled letter and a dropped one are the usual slips.
    usual = set(typed) == set(meant) or len(meant) == len(typed) + edits
    return _EDIT_COST * edits - 1.5 * usual + _OTHER_START_COST * (typed[0] != meant[0])
