"""What a shopper is told when the search that ran is not quite the one typed."""

from collections.abc import Sequence

from msgspec.structs import replace

from search.query.request import Hit
from search.query.tree import Bool
from search.ranking.matching import admitted, is_relaxed, word_filters
from search.ranking.reading import Reading, Word
from search.repository import SearchRepository
from search.shopper.types import Plan
from search.text.analysers import WORDS
from search.text.spelling import normalise


def corrected_query(reading: Reading, hits: Sequence[Hit]) -> str | None:
    words = list(reading.words)
    for each in reading.alternatives:
        if each.kind == "spelling" and len(each.words) == 2 and not words[each.start].products:
            words[each.start] = replace(words[each.start], spelt=" ".join(each.words), corrected=True)
    if not any(word.corrected for word in words):
        return None
    pieces, rest = [], reading.text
    for word in words:
        before, _, rest = rest.partition(word.typed) if word.typed else (" ", "", rest)
        pieces += [before, _as_the_shop_spells(word, hits) if word.corrected else word.typed]
    return "".join([*pieces, rest, f" {reading.price.text}" if reading.price else ""])


def _as_the_shop_spells(word: Word, hits: Sequence[Hit]) -> str:
    """Corrections are made without accents, so the first hits supply them."""
    for hit in hits[:3] if word.spelt == word.text else ():
        for piece in WORDS.pieces(hit.document.name):
            if WORDS.term(piece) == word.text:
                return normalise(piece)
    return word.spelt


def dropped_words(repository: SearchRepository, plan: Plan) -> list[str]:
    reading = plan.reading
    if not is_relaxed(reading):
        return []
    needed = [(word, has) for word, has in zip(reading.words, word_filters(reading), strict=True) if not word.optional]
    lacking = repository.count([Bool(must_not=(has,)) for _, has in needed], admitted(reading))
    return list(
        dict.fromkeys(
            word.spelt if word.corrected else word.typed
            for (word, _), count in zip(needed, lacking, strict=True)
            if count
        )
    )
