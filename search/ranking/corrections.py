"""Repairs a word from the shop's own vocabulary, choosing by the company that it keeps in the query."""

from collections.abc import Sequence
from math import log, log1p
from typing import NamedTuple

from msgspec.structs import replace
from rapidfuzz.distance import Levenshtein

from search.query.tree import Bool, Query
from search.ranking.matching import has_word, side_by_side
from search.ranking.reading import Catalogue, Word
from search.text.analysers import stem
from search.text.spelling import fold
from search.text.telex import from_telex

_CANDIDATES = 6
_EDIT_COST = 5.0  # in units of log(products)
_USUAL_SLIP_COST = 3.5
_OTHER_START_COST = 2.0  # people seldom get the first letter wrong
_RARER = 10  # a word that the shop does have is only taken for a typo of one this much commoner
_KEYS = {
    key: (row, column + row / 2)
    for row, keys in enumerate(("qwertyuiop", "asdfghjkl", "zxcvbnm"))
    for column, key in enumerate(keys)
}


class _Candidate(NamedTuple):
    spelt: str
    cost: float
    products: int
    doubtful: bool  # as likely to be another word altogether, unless the rest of the query bears it out
    all_usual: bool = True


def corrected(catalogue: Catalogue, words: Sequence[Word], at: int) -> Word | None:
    """The likeliest word meant at this place, if there is a convincing one."""
    word = words[at]
    candidates = sorted(_candidates(catalogue, word), key=lambda each: each.cost - log(each.products))[:_CANDIDATES]
    if not candidates:
        return None
    company = tuple(
        has_word(other.text) for other in words if other.products and other is not word and not other.optional
    )
    before, after = [other.text for other in words[at - 1 : at] if at], [other.text for other in words[at + 1 : at + 2]]
    questions: list[Query] = []
    for text in (word.text, *(fold(candidate.spelt) for candidate in candidates)):
        pairs = [side_by_side(*before, text)] * len(before) + [side_by_side(text, *after)] * len(after)
        questions += (
            has_word(text),
            Bool(filter=(has_word(text), *company)),
            Bool(should=tuple(pairs), minimum_should=1),
        )
    _, _, paired_as_typed, *rest = catalogue.count(questions)
    counts, options = iter(rest), []
    for candidate, products, together, paired in zip(candidates, counts, counts, counts, strict=True):
        if word.products or word.spelt != word.text:
            convincing = paired > _RARER * paired_as_typed or not candidate.doubtful
        else:
            convincing = not candidate.doubtful or paired or (together if company else candidate.all_usual)
        if convincing:
            fit = log(candidate.products) + log1p(10 * together) + log1p(10 * paired) - candidate.cost
            options.append((fit, candidate.spelt, products))
    if not options:
        return None
    _, spelt, products = max(options)
    return replace(word, text=fold(spelt), spelt=spelt, products=products, corrected=True)


def _candidates(catalogue: Catalogue, word: Word) -> list[_Candidate]:
    text, found = word.text, []
    syllable = from_telex(text) if word.spelt == text else None
    if syllable and (products := catalogue.count([has_word(fold(syllable))])[0]):
        found.append(_Candidate(syllable, 0.0, products, doubtful=bool(word.products)))
    if len(text) < (4 if word.products else 3):
        return found
    most_edits = 1 if word.products or len(text) < 5 else 2 if len(text) < 9 else 3
    for edits in range(1, most_edits + 1):
        for near, distance, products in catalogue.terms_near("words", text, edits):
            if distance == edits and near.isalpha() and products >= _RARER * word.products and stem(near) != stem(text):
                slips = _usual_slips(text, near, edits)
                cost = (
                    _USUAL_SLIP_COST * slips + _EDIT_COST * (edits - slips) + _OTHER_START_COST * (text[0] != near[0])
                )
                # Two long words are seldom this alike by chance; two short ones often are.
                safe = len(text) + slips > 4 * edits + (2 if word.products else word.spelt != text)
                other_start = text[0] != near[0]
                if (word.products > _RARER and (other_start or not slips)) or (
                    not safe and edits - slips + other_start > 1
                ):
                    continue
                found.append(
                    _Candidate(
                        near, cost, products, doubtful=not safe or word.products > _RARER, all_usual=slips == edits
                    )
                )
        if any(each.products >= _RARER for each in found) or (found and edits > 1):
            break
    return found


def _usual_slips(typed: str, meant: str, edits: int) -> int:
    """How many of the edits are a swap, a doubled or dropped letter, a neighbouring key or one vowel for another."""
    if sorted(typed) == sorted(meant):
        return edits
    slips = 0
    for kind, at, other in Levenshtein.editops(typed, meant):
        if kind == "replace":
            slips += _neighbours(typed[at], meant[other]) or {typed[at], meant[other]} <= set("aeiouy")
        else:
            slips += kind == "insert" or any(
                _neighbours(typed[at], key) for key in typed[at - 1 : at] + typed[at + 1 : at + 2]
            )
    return min(slips, edits)


def _neighbours(key: str, other: str) -> bool:
    return (
        key in _KEYS and other in _KEYS and all(abs(a - b) <= 1 for a, b in zip(_KEYS[key], _KEYS[other], strict=True))
    )
