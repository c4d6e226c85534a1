"""The default ranking: a Reading and a profile become a query tree."""

from collections.abc import Iterator
from itertools import pairwise, product

from search.query import similarity as formulas
from search.query.request import Similarity
from search.query.tree import (
    AnyOf,
    Bool,
    Constant,
    Decay,
    DisMax,
    FieldValue,
    Function,
    FunctionScore,
    MatchAll,
    MatchNone,
    Phrase,
    Query,
    Range,
    Rarity,
    Term,
    either,
    where,
)
from search.ranking.config import Profile
from search.ranking.matching import (
    admitted,
    has_alternative,
    has_code,
    is_one_code,
    is_relaxed,
    side_by_side,
    word_filters,
    word_terms,
)
from search.ranking.reading import Alternative, Reading
from search.text.analysers import FOLDED, PLAIN, stem
from search.text.names import QUALIFIERS
from search.text.spelling import fold, normalise

DAY = 86_400_000
SALES = FieldValue("sold", 0.1, "log1p")
OUT_OF_STOCK = Function(weight=0.5, filter=Range("in_stock", high=0), signal="stock")

_CODE_PART_WEIGHT = 0.3
_CODE_SCORE = 1000.0  # more than words can add up to
_ACCENT_FACTOR = 4.0  # another accent makes another word; another ending seldom does
_ALTERNATIVE_WEIGHTS = {"synonym": 0.7, "spelling": 0.8, "typo": 0.9, "completion": 0.8, "prefix": 0.3, "code": 0.6}
_ALTERNATIVE_SIGNALS = {"synonym": "synonym", "spelling": "correction", "typo": "correction", "code": "code"}
_ALL_WORDS_BONUS = 10.0  # part of the "diminishing" similarity's definition


def similarity_of(profile: Profile) -> Similarity:
    return Similarity(profile.similarity, profile.k1, profile.b)


def default_query(reading: Reading, profile: Profile, today: int) -> Query:
    """`today` is in epoch milliseconds. The result is the text score plus sales and freshness."""
    if reading.words:
        text = _TextScore(reading, profile)
        query, unit = _quoting(reading) if reading.code and is_one_code(reading.text) else text.query(), text.unit
    else:
        query, unit = MatchNone() if reading.text else Constant(MatchAll(), label="every product"), 1.0
    if reading.code:
        query = _with_code(query, reading)
    # Both are in units of an average word of the query, so they break near-ties whether its words are rare or common.
    functions = [Function(SALES, profile.sold_weight * unit, signal="sold")]
    if profile.freshness_weight:
        age = Decay("exp", "createdAt", today + DAY, profile.freshness_days * DAY, offset=DAY)
        functions.append(Function(age, profile.freshness_weight * unit, signal="freshness"))
    return FunctionScore(query, tuple(functions), "sum", "sum")


def _quoting(reading: Reading) -> Query:
    """Only names that quote a code come along with it, such as those of its spare parts."""
    texts = [word.text for word in reading.words]
    return side_by_side(*texts) if len(texts) > 1 else Term("name.stem", stem(texts[0]))


def _with_code(words: Query, reading: Reading) -> Query:
    text = reading.text
    return either(
        Constant(AnyOf("sku", (normalise(text),)), 2 * _CODE_SCORE, "code", "the SKU as typed", text),
        Constant(has_code(text, reading.code), _CODE_SCORE, "code", "a SKU or barcode", text),
        words,
    )


class _TextScore:
    def __init__(self, reading: Reading, profile: Profile) -> None:
        self._reading, self._profile = reading, profile
        self._weights = {
            "name.stem": profile.name_weight,
            "brand.stem": profile.brand_weight,
            "category.stem": profile.category_weight,
            "attributes.stem": profile.attribute_weight,
            "description.stem": profile.description_weight,
            "codes.parts": _CODE_PART_WEIGHT,
        }
        # A word has one idf in all its fields and spellings, so a rare field or a rare spelling gains nothing.
        counts = [word.products for word in reading.words]
        for each in reading.alternatives:
            for at in range(each.start, each.end):
                if each.kind != "synonym" or not reading.words[at].products:
                    counts[at] = max(counts[at], each.products)
        self._rarities = [Rarity(count, reading.catalogue_size) for count in counts]
        model = formulas.MODELS[profile.similarity]
        once = formulas.scale(similarity_of(profile)) * formulas.tf(model, profile.k1, profile.b, 1, 1, 1)
        self._worth = [once * formulas.idf(model, count, reading.catalogue_size) for count in counts]
        found = [worth for worth, count in zip(self._worth, counts, strict=True) if count]
        self.unit = sum(found) / len(found) if found else 1.0

    def query(self) -> Query:
        reading = self._reading
        needed = [self._word(at) for at, word in enumerate(reading.words) if not word.optional]
        optional = [self._word(at) for at, word in enumerate(reading.words) if word.optional]
        if reading.closest:
            words = Bool(should=tuple(needed), filter=(admitted(reading),))
        else:
            words = Bool(should=tuple(needed), minimum_should=reading.required)
        bonuses = [*optional, *self._pairs(), *self._coverage(len(needed))]
        if terms := [term for term in (*self._as_typed(), *self._placed()) if term.boost]:
            bonuses.append(either(*terms))
        return Bool(must=(words,), should=tuple(bonuses))

    def _terms(self, text: str, at: int, boost: float, signal: str) -> list[Term]:
        weights, rarity = self._weights, self._rarities[at]
        return [Term(field, term, boost * weights[field], rarity, signal) for field, term in word_terms(text)]

    def _word(self, at: int) -> Query:
        word = self._reading.words[at]
        own = either(*self._terms(word.text, at, word.share, "correction" if word.corrected else ""))
        others = [self._alternative(each, at) for each in self._reading.alternatives if each.start <= at < each.end]
        return DisMax((own, *others)) if others else own

    def _alternative(self, alternative: Alternative, at: int) -> Query:
        weight, signal = _ALTERNATIVE_WEIGHTS[alternative.kind], _ALTERNATIVE_SIGNALS.get(alternative.kind, "")
        weight *= self._reading.words[at].share
        if alternative.kind in ("code", "prefix"):
            start = alternative.words[0]
            return Constant(
                has_alternative(alternative), weight * self._worth[at], signal, f'starts with "{start}"', start
            )
        weight /= len(alternative.words)
        terms = [term for word in alternative.words for term in self._terms(fold(word), at, weight, signal)]
        accented = (word for word in alternative.words if not word.isascii())
        terms += (
            Term("name", word, weight * self._profile.exact_weight, self._rarities[at], signal) for word in accented
        )
        return where(either(*terms), has_alternative(alternative)) if len(alternative.words) > 1 else either(*terms)

    def _pairs(self) -> Iterator[Query]:
        weight, reading = self._profile.phrase_weight, self._reading
        spellings = [[stem(word.text)] if word.products else [] for word in reading.words]
        for each in reading.alternatives:
            if each.kind == "typo":
                spellings[each.start].append(stem(fold(each.words[0])))
        for firsts, seconds in pairwise(spellings) if weight else ():
            yield from (Phrase("name.stem", pair, weight, signal="phrase") for pair in product(firsts, seconds))

    def _as_typed(self) -> Iterator[Term]:
        profile, words = self._profile, self._reading.words
        # Where the shopper used accents at all, a word without them is meant that way.
        careful = any(word.spelt != word.text for word in words if not word.corrected)
        for word, rarity in zip(words, self._rarities, strict=True):
            if not word.text.isalpha():
                continue
            if word.spelt != word.text:
                weight, term = _ACCENT_FACTOR * profile.exact_weight, PLAIN.term(word.spelt)
                yield Term("name", term, weight * profile.name_weight, signal="exact")
                yield Term("labels", term, weight * profile.category_weight, rarity, "exact")
                yield Term("description", term, weight * profile.description_weight, rarity, "exact")
            else:
                field = "name" if careful else "name.folded"
                yield Term(field, FOLDED.term(word.spelt), profile.exact_weight * profile.name_weight, rarity, "exact")

    def _placed(self) -> Iterator[Term]:
        profile, words = self._profile, self._reading.words
        yield from self._first_word()
        for at, (word, rarity) in enumerate(zip(words, self._rarities, strict=True)):
            if not word.optional:
                root = stem(word.text)
                yield Term("name.lead", root, profile.lead_weight, rarity, "first_word")
                yield Term("name.last", root, profile.last_word_weight, rarity, "head")
                # A shopper who types "case for phone" expects the phone after "for".
                if not any(earlier.spelt in QUALIFIERS for earlier in words[:at]):
                    yield Term("name.head", root, profile.head_weight, rarity, "head")

    def _first_word(self) -> Iterator[Term]:
        first, weight, rarity = self._reading.words[0], self._profile.first_word_weight, self._rarities[0]
        if 0 < self._worth[0] < self.unit:  # a product's type is a common word, and no less telling for that
            weight *= self.unit / self._worth[0]
        others = [each.words[0] for each in self._reading.alternatives if each.kind == "completion" and not each.start]
        if first.spelt != first.text and not others:
            yield Term("name.opening", PLAIN.term(first.spelt), weight, rarity, "first_word")
        else:
            for root in dict.fromkeys(map(stem, (first.text, *others))):
                yield Term("name.first", root, weight, rarity, "first_word")

    def _coverage(self, needed: int) -> Iterator[Query]:
        reading = self._reading
        diminishing = self._profile.similarity == "diminishing"
        if not is_relaxed(reading) and not diminishing:
            return
        clauses = [
            (word, has) for word, has in zip(reading.words, word_filters(reading), strict=True) if not word.optional
        ]
        if diminishing:
            every = Bool(filter=tuple(has for _, has in clauses))
            yield Constant(every, _ALL_WORDS_BONUS * needed, "coverage", "has every word", reading.text)
        else:
            for word, has in clauses:
                yield Constant(
                    has,
                    self._profile.coverage_weight * self.unit * word.share,
                    "coverage",
                    f'has "{word.spelt}"',
                    word.spelt,
                )
