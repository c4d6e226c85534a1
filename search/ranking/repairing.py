"""Mends the words of a query that few products match as it was typed."""

from msgspec.structs import replace

from search.ranking.corrections import corrected
from search.ranking.matching import has_all, has_word
from search.ranking.reading import Alternative, Catalogue, Word

_UNKNOWN_WORDS, _KNOWN_WORDS = 4, 2  # bound the work that one query can ask for
_SHORTEST_HALF = 4


class Repair:
    """Changes `words` in place."""

    def __init__(self, catalogue: Catalogue, words: list[Word], alternatives: list[Alternative]) -> None:
        self._catalogue, self._words, self.alternatives = catalogue, words, alternatives

    def run(self, in_codes: set[int], enough: int) -> bool:
        """Says whether any word was replaced. No typo is allowed in a code."""
        words = self._words
        # A synonym or a completion shows that the word was meant.
        settled = in_codes | {
            at for each in self.alternatives if each.kind != "spelling" for at in range(each.start, each.end)
        }
        suspects = [
            word for at, word in enumerate(words) if word.text.isalpha() and not word.optional and at not in settled
        ]
        suspects.sort(key=lambda word: word.products)
        for word in [word for word in suspects if not word.products][:_UNKNOWN_WORDS]:
            self._mend_unknown(self._place(word))
        if any(word.corrected for word in words) and not self._in_telex() and self._hits() >= enough:
            return True
        for word in [word for word in suspects if word.products][:_KNOWN_WORDS]:
            self._mend_known(self._place(word))
        return any(word.corrected for word in words)

    def _in_telex(self) -> bool:
        """Only Telex is corrected into accents, and whoever typed one word in it typed them all so."""
        return any(word.corrected and not word.spelt.isascii() for word in self._words)

    def _hits(self) -> int:
        return self._catalogue.count([has_all(self._words, self.alternatives)])[0]

    def _place(self, word: Word) -> int:
        return next(at for at, other in enumerate(self._words) if other is word)

    def _mend_unknown(self, at: int) -> None:
        word = self._words[at]
        if any(each.start <= at < each.end and len(each.words[0]) > 1 for each in self.alternatives):
            return  # the shop writes it split or joined; a single letter in front is likelier a stray key
        if better := corrected(self._catalogue, self._words, at):
            self._words[at] = better
        elif cuts := range(_SHORTEST_HALF, min(len(word.text), 30) - _SHORTEST_HALF + 1):
            counts = iter(
                self._catalogue.count([has_word(half) for cut in cuts for half in (word.text[:cut], word.text[cut:])])
            )
            rarer_half, cut = max(
                (min(first, second), cut) for cut, first, second in zip(cuts, counts, counts, strict=True)
            )
            if rarer_half:
                self._split(at, cut)

    def _split(self, at: int, cut: int) -> None:
        word = self._words[at]
        halves = word.text[:cut], word.text[cut:]
        first, second = self._catalogue.count(list(map(has_word, halves)))
        spelt = (word.spelt[:cut], word.spelt[cut:]) if len(word.spelt) == len(word.text) else halves
        self._words[at : at + 1] = (
            Word(word.typed, halves[0], spelt[0], first, True),
            Word("", halves[1], spelt[1], second, True),
        )
        self.alternatives = [
            each if each.end <= at else replace(each, start=each.start + 1, end=each.end + 1)
            for each in self.alternatives
        ]

    def _mend_known(self, at: int) -> None:
        word = corrected(self._catalogue, self._words, at)
        if word:
            # Where the typed word finds something, it stays in front. Otherwise the shopper is told.
            if (self._in_telex() and not word.spelt.isascii()) or not self._hits():
                word, self._words[at] = self._words[at], word
            self.alternatives.insert(0, Alternative(at, at + 1, (word.spelt,), "typo", word.products))
