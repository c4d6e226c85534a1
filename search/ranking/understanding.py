"""From what a shopper typed to a Reading: its words, and the codes, synonyms and spellings that may stand for them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from msgspec.structs import replace

from config import limits
from config.errors import Refusal
from search.query.tree import Bool, MatchAll, Term
from search.ranking.config import DEFAULT_PROFILES
from search.ranking.matching import has_all, has_alternative, has_code, has_word, is_one_code
from search.ranking.prices import split_price
from search.ranking.reading import Alternative, Catalogue, Reading, Word
from search.ranking.relaxing import enough_hits, relaxed
from search.ranking.repairing import Repair
from search.ranking.synonyms import Thesaurus, words_of
from search.text.analysers import joined_code

_FUNCTION_WORDS = {
    "en": frozenset(["a", "an", "and", "by", "for", "in", "of", "on", "or", "the", "to", "with", "x"]),
    "vi": frozenset(["và", "của", "với", "dành", "các", "những", "for", "with", "x"]),
}
_COMPLETIONS = 6
_RESPELT_WORDS = 12
_FEW = 5  # times the hits that are enough
_ALTERNATIVE_CHARACTERS = 2000  # a word counts as at least 20, so this keeps both the tree and the cursor small


def check_length(text: str) -> None:
    if len(text) > limits.QUERY_CHARACTERS:
        raise Refusal(f"The query is over {limits.QUERY_CHARACTERS} characters. Shorten it.", "q", "too_long")
    if len(text.split()) > limits.QUERY_WORDS:
        raise Refusal(f"The query is over {limits.QUERY_WORDS} words. Shorten it.", "q", "too_long")


def understand(
    typed: str, catalogue: Catalogue, thesaurus: Thesaurus, language: str, currency: str, prefix: bool, verbatim: bool
) -> Reading:
    text = " ".join(typed.split())
    text, price = (text, None) if verbatim else split_price(text, currency)
    if not text:
        return Reading(price=price)
    words, codes = words_and_codes(text, language)
    code = joined_code(text)
    own = [has_word(word.text) for word in words]
    if is_one_code(text):
        size, coded, *counts = catalogue.count([MatchAll(), has_code(text, code), *own])
        if coded:  # it wins outright, so nothing else is worth trying
            return Reading(text, tuple(_counted(words, counts)), (), len(words), (), code or text, price, size)
    tried = [*codes, *_affordable(thesaurus.alternatives(words)), *([] if verbatim else _respellings(words))]
    if prefix and words and not typed[-1].isspace():
        tried.append(Alternative(len(words) - 1, len(words), (words[-1].text,), "prefix"))
    size, coded, complete, *counts = catalogue.count(
        [
            MatchAll(),
            has_code(text, code),
            has_all(words, tried[-1:] if prefix else ()),
            *own,
            *map(has_alternative, tried),
        ]
    )
    words = _counted(words, counts)
    alternatives = [
        replace(each, products=count) for each, count in zip(tried, counts[len(words) :], strict=True) if count
    ]
    enough = enough_hits(size, len(words))
    scarce = complete < enough and not coded
    if not verbatim and (scarce or (not coded and complete < _FEW * enough and _only_by_chance(catalogue, words))):
        repair = Repair(catalogue, words, alternatives)
        in_codes = {at for each in codes if not each.words[0].isalpha() for at in range(each.start, each.end)}
        if repair.run(in_codes, enough):
            known = {(each.start, each.words) for each in repair.alternatives}
            repair.alternatives[:0] = (
                each for each in thesaurus.alternatives(words) if (each.start, each.words) not in known
            )
        alternatives = repair.alternatives
    if alternatives and alternatives[-1].kind == "prefix":
        alternatives += _completions(catalogue, alternatives[-1])
    required = sum(not word.optional for word in words)
    reading = Reading(
        text, tuple(words), _affordable(alternatives), required, (), (code or text) if coded else "", price, size
    )
    if scarce and len(words) > 1 and not is_one_code(text):
        # By the default profile, so that which products match never depends on the weights that order them.
        return relaxed(reading, catalogue, DEFAULT_PROFILES[language])
    return reading


def _only_by_chance(catalogue: Catalogue, words: Sequence[Word]) -> bool:
    """Long descriptions hold nearly any few syllables, so a match among them does not rule out a typo."""
    named = Bool(filter=tuple(Term("words", word.text) for word in words if not word.optional))
    return len(words) > 1 and not catalogue.count([named])[0]


def _counted(words: Sequence[Word], counts: Sequence[int]) -> list[Word]:
    return [replace(word, products=count) for word, count in zip(words, counts, strict=False)]


def words_and_codes(text: str, language: str) -> tuple[list[Word], list[Alternative]]:
    function_words = _FUNCTION_WORDS[language]
    words: list[Word] = []
    codes = []
    for chunk in text.split(" "):
        start = len(words)
        words += words_of(chunk)
        if len(words) > start and not chunk.isalpha() and _looks_like_code(chunk, alone=chunk == text):
            codes.append(Alternative(start, len(words), (joined_code(chunk),), "code"))
    del words[limits.RANKED_WORDS :]
    if any(word.spelt not in function_words for word in words):
        words = [replace(word, optional=True) if word.spelt in function_words else word for word in words]
    return words, [code for code in codes if code.end <= len(words)]


def _looks_like_code(chunk: str, alone: bool) -> bool:
    code = joined_code(chunk)
    if code.isdigit():  # a short number is a size, and would match the start of many numeric SKUs
        return len(code) >= (5 if alone else 7)
    return len(code) >= 3 and (not code.isalpha() or (alone and "-" in chunk[1:-1]))


def _respellings(words: Sequence[Word]) -> Iterator[Alternative]:
    """Each word split in two, and each pair of words joined."""
    for at, word in enumerate(words[:_RESPELT_WORDS]):
        if word.text.isalpha() and (6 if word.spelt != word.text else 4) < len(word.text) <= 20:
            for cut in range(1, len(word.text) - 1):
                yield Alternative(at, at + 1, (word.text[:cut], word.text[cut:]), "spelling")
    for at, (first, second) in enumerate(pairwise(words[:_RESPELT_WORDS])):
        joined = first.text + second.text
        if joined.isalpha() and len(joined) > 3 and joined == first.spelt + second.spelt:
            yield Alternative(at, at + 2, (joined,), "spelling")


def _completions(catalogue: Catalogue, prefix: Alternative) -> list[Alternative]:
    found = catalogue.terms_starting("words", prefix.words[0], _COMPLETIONS)
    return [
        Alternative(prefix.start, prefix.end, (term,), "completion", count)
        for term, count in found
        if (term,) != prefix.words
    ]


def _affordable(alternatives: Iterable[Alternative]) -> tuple[Alternative, ...]:
    kept, budget = [], _ALTERNATIVE_CHARACTERS
    for each in dict.fromkeys(alternatives):
        cost = (each.end - each.start) * sum(max(len(word), 20) for word in each.words)
        if cost <= budget:
            kept.append(each)
            budget -= cost
    return tuple(kept)
