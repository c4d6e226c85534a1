"""Repairs a word from the shop's own vocabulary, choosing by the company that it keeps in the query."""

import re
from collections.abc import Sequence
from itertools import groupby
from math import log, log1p
from typing import NamedTuple

from msgspec.structs import replace
from rapidfuzz.distance import Levenshtein

from search.query.tree import Bool, Query, either
from search.ranking.matching import has_word, side_by_side
from search.ranking.reading import Catalogue, Word
from search.text.analysers import stem
from search.text.spelling import fold
from search.text.telex import from_telex

_CANDIDATES = 6
_COMPANY = 4  # words on each side
_EDIT_COST = 5.0  # in units of log(products)
_USUAL_SLIP_COST = 3.5
_OTHER_START_COST = 2.0  # people seldom get the first letter wrong
_RARER = 10  # a word that the shop does have is only taken for a typo of one this much commoner
_BETTER_COMPANY = 4  # or of one that is this much more often found with the query's other words
_SOUNDS = (
    (re.compile("ph"), "f"),
    (re.compile("z|c(?=[eiy])"), "s"),
    (re.compile("[cq]"), "k"),
    (re.compile(r"\B[aeiouy]"), ""),
)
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
    around = words[max(0, at - _COMPANY) : at + 1 + _COMPANY]
    company = tuple(
        has_word(other.text) for other in around if other.products and other is not word and not other.optional
    )
    before, after = [other.text for other in words[at - 1 : at] if at], [other.text for other in words[at + 1 : at + 2]]
    questions: list[Query] = []
    for text in (word.text, *(fold(candidate.spelt) for candidate in candidates)):
        pairs = [side_by_side(*before, text)] * len(before) + [side_by_side(text, *after)] * len(after)
        questions += Bool(filter=(has_word(text), *company)), either(*pairs)
    together_as_typed, paired_as_typed, *rest = catalogue.count(questions)
    counts, options = iter(rest), []
    for candidate, together, paired in zip(candidates, counts, counts, strict=True):
        if word.spelt != word.text:
            borne_out = paired > _RARER * paired_as_typed
        elif word.products:
            better_company = bool(company) and together >= _BETTER_COMPANY * (together_as_typed + 1)
            borne_out = paired > _RARER * paired_as_typed or better_company
        else:
            borne_out = bool(paired or (together if company else candidate.all_usual))
        if borne_out or not candidate.doubtful:
            fit = log(candidate.products) + log1p(10 * together) + log1p(10 * paired) - candidate.cost
            options.append((fit, candidate.spelt))
    if not options:
        return None
    _, spelt = max(options)
    [products] = catalogue.count([has_word(fold(spelt))])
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
        nearby = catalogue.terms_near("words", text, edits)
        as_typed = word.products
        if as_typed and word.spelt == text:
            # "celling" has the stem of "cell", which does not make it a word of the shop.
            forms = text, f"{text}s", text.removesuffix("s")
            as_typed = max(1, sum(products for near, _, products in nearby if near in forms))
        for near, distance, products in nearby:
            if distance == edits and near.isalpha() and products >= _RARER * as_typed and stem(near) != stem(text):
                slips = _usual_slips(text, near, edits)
                other_start = text[0] != near[0]
                cost = _USUAL_SLIP_COST * slips + _EDIT_COST * (edits - slips) + _OTHER_START_COST * other_start
                # Two long words are seldom this alike by chance; two short ones often are.
                safe = len(text) + slips > 4 * edits + (2 if word.products else word.spelt != text)
                established = as_typed > _RARER and (other_start or not slips)
                if not established and (safe or edits - slips + other_start <= 1):
                    doubtful = not safe or word.products > _RARER or as_typed != word.products
                    found.append(_Candidate(near, cost, products, doubtful, all_usual=slips == edits))
        if any(each.products >= _RARER for each in found) or (found and edits > 1):
            break
    return found


def _usual_slips(typed: str, meant: str, edits: int) -> int:
    """How many of the edits are a swap, a doubled or dropped letter, a neighbouring key or a spelling by ear."""
    if sorted(typed) == sorted(meant) or _sound(typed) == _sound(meant):
        return edits
    slips = 0
    for edit in Levenshtein.editops(typed, meant):
        kind, at, other = edit.tag, edit.src_pos, edit.dest_pos
        if kind == "replace":
            slips += _neighbours(typed[at], meant[other]) or {typed[at], meant[other]} <= set("aeiouy")
        else:
            slips += kind == "insert" or any(
                _neighbours(typed[at], key) for key in typed[at - 1 : at] + typed[at + 1 : at + 2]
            )
    return min(slips, edits)


def _sound(word: str) -> list[str]:
    """Its consonants as they are heard, which "vaccum" and "vacuum" share."""
    for letters, sound in _SOUNDS:
        word = letters.sub(sound, word)
    return [letter for letter, _ in groupby(word)]


def _neighbours(key: str, other: str) -> bool:
    return (
        key in _KEYS and other in _KEYS and all(abs(a - b) <= 1 for a, b in zip(_KEYS[key], _KEYS[other], strict=True))
    )
