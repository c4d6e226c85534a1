"""A ranking for suggestions, which are asked for on every key. It reads only names and labels, and counts nothing."""

from collections.abc import Sequence
from itertools import pairwise

from search.query.tree import Bool, Constant, Function, FunctionScore, Phrase, Prefix, Query, Term, either
from search.ranking.config import Profile
from search.ranking.default import OUT_OF_STOCK, SALES
from search.ranking.reading import Word
from search.text.analysers import PLAIN, stem

_WORD_WORTH = 4.0  # about what BM25 gives a word, for one that is unfinished and so has no idf
_SHORTEST_WHOLE_WORD = 3  # the "l" of "40L" is not what a shopper who has typed "l" is after


def brief_query(words: Sequence[Word], profile: Profile, unfinished: bool) -> Query:
    """Products whose name, brand, category or attributes have every word as typed."""
    whole = words[:-1] if unfinished else words
    needed: list[Query] = [Term("words", word.text) for word in whole if not word.optional]
    roots = [stem(word.text) for word in whole]
    terms = [Term("name.stem", root, profile.name_weight) for root in roots]
    terms += (Term("name.head", root, profile.head_weight) for root in roots)
    terms += (Term("name", PLAIN.term(word.spelt), profile.name_weight) for word in whole if word.spelt != word.text)
    terms += (Term("name.first", root, profile.first_word_weight) for root in roots[:1])
    bonuses: list[Query] = [either(*[term for term in terms if term.boost])] if terms else []
    pairs = pairwise(stem(word.text) for word in words)
    bonuses += (Phrase("name.stem", pair, profile.phrase_weight) for pair in pairs)
    if unfinished:
        needed.append(Prefix("words", words[-1].text))
        bonuses += _begun(words[-1], profile, alone=not whole)
    sales = Function(SALES, profile.sold_weight * _WORD_WORTH)
    text = FunctionScore(Bool(filter=tuple(needed), should=tuple(bonuses)), (sales,), "sum", "sum")
    return FunctionScore(text, (OUT_OF_STOCK,))


def _begun(word: Word, profile: Profile, alone: bool) -> list[Query]:
    root = stem(word.text)
    weights: dict[Query, float] = {
        Prefix("name.head", root): profile.name_weight,
        Prefix("name.first" if alone else "name.lead", root): profile.first_word_weight,
    }
    if word.spelt != word.text:
        weights[Prefix("name", word.spelt)] = 2 * profile.name_weight
    if len(word.text) >= _SHORTEST_WHOLE_WORD:
        weights[Term("name.stem", root)] = profile.exact_weight
        weights[Prefix("name.last", root)] = profile.last_word_weight
    return [Constant(has, weight * _WORD_WORTH) for has, weight in weights.items() if weight]
