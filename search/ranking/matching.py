"""Which products have a word. Understanding a query counts these clauses, and ranking scores the same fields."""

from collections.abc import Sequence
from functools import lru_cache

from search.query.tree import AnyOf, Bool, Ids, Phrase, Prefix, Query, Term, either
from search.ranking.reading import Alternative, Reading, Word
from search.text.analysers import stem
from search.text.spelling import fold, normalise

LABEL_FIELDS = "brand.stem", "category.stem", "attributes.stem"
WORD_FIELDS = "name.stem", *LABEL_FIELDS, "description.stem"
_SHORTEST_CODE_PART = 2


@lru_cache(maxsize=10_000)
def word_terms(text: str) -> tuple[tuple[str, str], ...]:
    """Each field in which a word counts, with its term there."""
    root = stem(text)
    terms = tuple((field, root) for field in WORD_FIELDS)
    return (*terms, ("codes.parts", text)) if len(text) >= _SHORTEST_CODE_PART else terms


@lru_cache(maxsize=10_000)
def has_word(text: str) -> Query:
    return either(*[Term(field, term) for field, term in word_terms(text)])


def side_by_side(*texts: str) -> Query:
    return Phrase("name.stem", tuple(map(stem, texts)))


def has_alternative(alternative: Alternative) -> Query:
    texts = tuple(map(fold, alternative.words))
    if alternative.kind == "code":
        return either(
            Prefix("codes", texts[0]),
            Term("name.models", texts[0]) if texts[0].isdigit() else Prefix("name.models", texts[0]),
        )
    if alternative.kind == "prefix":
        return Prefix("words", texts[0])
    if len(texts) == 1:
        return has_word(texts[0])
    if alternative.kind == "spelling":
        return side_by_side(*texts)
    # Scattered over a description, the words of a phrase mean something else.
    labelled = (Bool(filter=tuple(Term(field, stem(text)) for text in texts)) for field in LABEL_FIELDS)
    return either(side_by_side(*texts), *labelled)


def has_each(words: Sequence[Word], alternatives: Sequence[Alternative]) -> list[Query]:
    """For each word, the products that have it or one of its alternatives."""
    clauses = [has_word(word.text) for word in words]
    for at in {at for alternative in alternatives for at in range(alternative.start, alternative.end)}:
        others = (other for other in alternatives if other.start <= at < other.end and other.kind != "completion")
        clauses[at] = either(clauses[at], *map(has_alternative, others))
    return clauses


def has_all(words: Sequence[Word], alternatives: Sequence[Alternative]) -> Query:
    clauses = zip(words, has_each(words, alternatives), strict=True)
    return Bool(filter=tuple([clause for word, clause in clauses if not word.optional]))


def word_filters(reading: Reading) -> list[Query]:
    return has_each(reading.words, reading.alternatives)


def admitted(reading: Reading) -> Query:
    """The products that have enough of the words, and the closest of those that do not."""
    if not reading.required:
        return Ids(reading.closest)
    needed = (has for word, has in zip(reading.words, word_filters(reading), strict=True) if not word.optional)
    enough = Bool(should=tuple(needed), minimum_should=reading.required)
    return either(enough, Ids(reading.closest)) if reading.closest else enough


def is_relaxed(reading: Reading) -> bool:
    return bool(reading.closest) or reading.required < sum(not word.optional for word in reading.words)


def has_code(text: str, code: str) -> Query:
    """A short number such as "1.5" is a size, unless it is a SKU as it stands."""
    exact = AnyOf("sku", (normalise(text),))
    return exact if code.isdigit() and code != text and len(code) < 6 else either(exact, Term("codes", code))


def is_one_code(text: str) -> bool:
    return " " not in text and any(map(str.isdigit, text))


def highlight_terms(reading: Reading) -> set[str]:
    """Terms of the STEMS analyser."""
    others = (word for alternative in reading.alternatives for word in alternative.words)
    return {*(stem(word.text) for word in reading.words), *(stem(fold(word)) for word in others)}
