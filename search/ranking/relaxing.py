"""What to show when too few products have every word.

Words are given up only if no product has them all, at most two and never half of them. Beyond that, just the few
closest products are let in, so that totals, facets and price sorts do not fill with all that shares one word.
"""

from itertools import pairwise
from operator import attrgetter

from msgspec.structs import replace

from search.query.request import SearchRequest
from search.query.tree import Bool, Query, Term, either, where
from search.ranking.config import Profile
from search.ranking.default import default_query, similarity_of
from search.ranking.matching import has_alternative, side_by_side, word_filters
from search.ranking.reading import Catalogue, Reading, Word
from search.text.analysers import PLAIN, stem

CLOSEST = 10
_PRODUCTS_PER_EXPECTED_HIT = 1000
_MOST_GIVEN_UP = 2
_TELLING_WORDS = 4
_WORDS_OF_A_TITLE = 10


def enough_hits(catalogue_size: int, words: int) -> int:
    """In a small shop, or for a pasted title, a single full match is a good answer."""
    if words >= _WORDS_OF_A_TITLE:
        return 1
    return max(1, min(CLOSEST, catalogue_size // _PRODUCTS_PER_EXPECTED_HIT))


def relaxed(reading: Reading, catalogue: Catalogue, profile: Profile) -> Reading:
    needed = [has for word, has in zip(reading.words, word_filters(reading), strict=True) if not word.optional]
    replaceable = {at for each in reading.alternatives for at in range(each.start, each.end)}
    known = sum(not word.optional and bool(word.products or at in replaceable) for at, word in enumerate(reading.words))
    if known < 2:
        return replace(reading, required=known or len(needed))
    for required in range(known, max(known // 2, known - _MOST_GIVEN_UP - 1), -1):
        [count] = catalogue.count([Bool(should=tuple(needed), minimum_should=required)])
        if count:
            break
    reading = replace(reading, required=required)
    if required == known and count >= enough_hits(reading.catalogue_size, known):
        return reading
    reading = replace(reading, words=_with_compounds(reading.words, catalogue))
    closest = _closest(reading, catalogue, profile)
    return replace(reading, closest=closest, required=required if count or not closest else 0)


def _closest(reading: Reading, catalogue: Catalogue, profile: Profile) -> tuple[int, ...]:
    """A product that has half of the words has one of the rarer half, so no other needs to be scored."""
    words = sorted((word for word in reading.words if word.products and not word.optional), key=attrgetter("products"))
    named = [clause for word in words[: min(_TELLING_WORDS, len(words) // 2 + 1)] for clause in _names_it(word)]
    named += (has_alternative(each) for each in reading.alternatives if each.kind != "completion")
    query = where(default_query(replace(reading, required=1), profile, 0), either(*named))
    hits = catalogue.search(SearchRequest(query, CLOSEST, similarity=similarity_of(profile))).hits
    return tuple(hit.document.id for hit in hits)


def _with_compounds(words: tuple[Word, ...], catalogue: Catalogue) -> tuple[Word, ...]:
    """Keeps the two syllables of "phụ kiện" from outweighing "golf", when a product cannot have all three."""
    pairs = list(pairwise(words))
    counts = catalogue.count([side_by_side(first.text, second.text) for first, second in pairs])
    bonds = [
        min(1.0, count / max(1, min(first.products, second.products))) if count > 1 else 0.0
        for count, (first, second) in zip(counts, pairs, strict=True)
    ]
    shares: dict[int, float] = {}
    for at in sorted(range(len(pairs)), key=lambda at: -bonds[at]):
        if at not in shares and at + 1 not in shares:
            shares[at] = shares[at + 1] = 1 - bonds[at] / 2
    return tuple(replace(word, share=shares.get(at, 1.0)) for at, word in enumerate(words))


def _names_it(word: Word) -> list[Query]:
    """A word in the description, or with other accents, is too little to go on by itself."""
    if word.spelt != word.text:
        return [Term(field, PLAIN.term(word.spelt)) for field in ("name", "labels")]
    return [Term(field, stem(word.text)) for field in ("name.stem", "brand.stem", "category.stem")]
