"""Finds a shop's synonyms in a query. They pass through the query's analyser, so no reindex is needed."""

from collections.abc import Iterable, Iterator, Sequence

from search.ranking.reading import Alternative, Word
from search.text.analysers import WORDS, stem
from search.text.spelling import fold, normalise


def words_of(text: str) -> list[Word]:
    pieces = [(piece, WORDS.term(piece)) for piece in WORDS.pieces(text)]
    return [
        Word(piece, term, term if piece.isascii() or not term.isalpha() else normalise(piece))
        for piece, term in pieces
        if term
    ]


class Thesaurus:
    def __init__(self, sets: Iterable[tuple[Sequence[str], bool]]) -> None:
        # By the stems of a term: its own words, and the words of each term that it also finds.
        self._entries: dict[tuple[str, ...], list[tuple[list[Word], list[tuple[str, ...]]]]] = {}
        for terms, one_way in sets:
            phrases = list(map(words_of, terms))
            spellings = [tuple(word.spelt for word in phrase) for phrase in phrases if phrase]
            for phrase in filter(None, phrases[:1] if one_way else phrases):
                self._entries.setdefault(tuple(stem(word.text) for word in phrase), []).append((phrase, spellings))
        self._lengths = sorted({len(key) for key in self._entries}, reverse=True)

    def alternatives(self, words: Sequence[Word]) -> Iterator[Alternative]:
        stems = tuple(stem(word.text) for word in words) if self._lengths else ()
        for length in self._lengths:
            for start in range(len(words) - length + 1):
                key, typed = stems[start : start + length], words[start : start + length]
                for phrase, spellings in self._entries.get(key, ()):
                    if not any(map(_accents_clash, typed, phrase)):
                        others = (other for other in spellings if tuple(stem(fold(word)) for word in other) != key)
                        yield from (Alternative(start, start + length, other, "synonym") for other in others)


def _accents_clash(typed: Word, saved: Word) -> bool:
    return typed.spelt != typed.text and saved.spelt != saved.text and typed.spelt != saved.spelt
