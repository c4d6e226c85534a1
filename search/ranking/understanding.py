"""From what a shopper typed to a Reading: codes, corrections, other spellings, and how many words to require."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec.structs import replace

from config import limits
from config.errors import Refusal
from search.query.tree import Bool, MatchAll, Query
from search.ranking.config import DEFAULT_PROFILES
from search.ranking.relaxing import enough_hits, relaxed
from search.ranking.corrections import corrected
from search.ranking.matching import has_alternative, has_code, has_each, has_word, is_one_code
from search.ranking.prices import split_price
from search.ranking.reading import Alternative, Catalogue, Reading, Word
from search.ranking.synonyms import Thesaurus, words_of
from search.text.analysers import joined_code

_FUNCTION_WORDS = {
    "en": frozenset(["a", "an", "and", "by", "for", "in", "of", "on", "or", "the", "to", "with", "x"]),
    "vi": frozenset(["và", "của", "với", "dành", "các", "những", "for", "with", "x"]),
}
_COMPLETIONS = 6
_CORRECTED_WORDS = 4  # bounds the work that one query can ask for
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
    words, codes = _words_and_codes(text, _FUNCTION_WORDS[language])
    code = joined_code(text)
    unfinished = prefix and words and not typed[-1].isspace()
    tried = [*codes, *thesaurus.alternatives(words), *([] if verbatim else _respellings(words))]
    if unfinished:
        tried.append(Alternative(len(words) - 1, len(words), (words[-1].text,), "prefix"))
    own = [has_word(word.text) for word in words]
    size, coded, complete, *counts = catalogue.count(
        [MatchAll(), has_code(text, code), _all_of(words, own), *own, *map(has_alternative, tried)]
    )
    words = [replace(word, products=count) for word, count in zip(words, counts, strict=False)]
    alternatives = [
        replace(each, products=count) for each, count in zip(tried, counts[len(words) :], strict=True) if count
    ]
    scarce = complete < enough_hits(size) and not coded
    if scarce and not verbatim:
        words, alternatives = _repaired(catalogue, thesaurus, words, alternatives, codes)
    if alternatives and alternatives[-1].kind == "prefix":
        last = alternatives[-1]
        completions = catalogue.terms_starting("words", last.words[0], _COMPLETIONS)
        alternatives += (
            Alternative(last.start, last.end, (term,), "completion", count)
            for term, count in completions
            if term != last.words[0]
        )
    required = sum(not word.optional for word in words)
    reading = Reading(text, tuple(words), _affordable(alternatives), required, (), (code or text) if coded else "", price, size)
    # The default profile, so that which products match never depends on the weights that order them.
    return relaxed(reading, catalogue, DEFAULT_PROFILES[language]) if scarce and words and not is_one_code(text) else reading


def _words_and_codes(text: str, function_words: frozenset[str]) -> tuple[list[Word], list[Alternative]]:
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
    return len(code) >= 3 and (not code.isalpha() or (alone and chunk[1:-1].count("-") > 0))


def _respellings(words: Sequence[Word]) -> Iterator[Alternative]:
    """Each word split in two, and each pair of words joined."""
    for at, word in enumerate(words[:12]):
        if 5 <= len(word.text) <= 20 and word.text.isalpha() and (word.spelt == word.text or len(word.text) > 6):
            for cut in range(1, len(word.text) - 1):
                yield Alternative(at, at + 1, (word.text[:cut], word.text[cut:]), "spelling")
    for at, (first, second) in enumerate(pairwise(words[:12])):
        joined = first.text + second.text
        if joined.isalpha() and len(joined) > 3 and joined == first.spelt + second.spelt:
            yield Alternative(at, at + 2, (joined,), "spelling")


def _repaired(
    catalogue: Catalogue,
    thesaurus: Thesaurus,
    words: list[Word],
    alternatives: list[Alternative],
    codes: list[Alternative],
) -> tuple[list[Word], list[Alternative]]:
    """For a query that few products match as it was typed."""
    settled = {at for each in codes if not each.words[0].isalpha() for at in range(each.start, each.end)}
    settled |= {
        at
        for each in alternatives
        for at in range(each.start, each.end)
        if each.kind != "spelling" or each.products > 2
    }
    suspects = [at for at, word in enumerate(words) if word.text.isalpha() and not word.optional and at not in settled]
    suspects.sort(key=lambda at: words[at].products)
    unknown = [at for at in suspects if not words[at].products]
    changed = False
    for at in unknown[:_CORRECTED_WORDS]:
        if not any(each.start <= at < each.end for each in alternatives) and (word := corrected(catalogue, words, at)):
            words[at], changed = word, True
    for at in [at for at in suspects if at not in unknown][:2]:
        if word := corrected(catalogue, words, at):
            # Where the typed word finds something, it stays in front. Otherwise the shopper is told.
            if not catalogue.count([_all_of(words, has_each(words, alternatives))])[0]:
                word, words[at], changed = words[at], word, True
            alternatives.insert(0, Alternative(at, at + 1, (word.spelt,), "typo", word.products))
            break
    if changed:
        known_synonyms = {(each.start, each.words) for each in alternatives}
        alternatives[:0] = (
            each for each in thesaurus.alternatives(words) if (each.start, each.words) not in known_synonyms
        )
    return words, alternatives


def _affordable(alternatives: list[Alternative]) -> tuple[Alternative, ...]:
    kept, budget = [], _ALTERNATIVE_CHARACTERS
    for each in dict.fromkeys(alternatives):
        cost = (each.end - each.start) * sum(max(len(word), 20) for word in each.words)
        if cost <= budget:
            kept.append(each)
            budget -= cost
    return tuple(kept)


def _all_of(words: Sequence[Word], clauses: Sequence[Query]) -> Query:
    return Bool(filter=tuple([clause for word, clause in zip(words, clauses, strict=True) if not word.optional]))


