"""A slow, obvious search over a list of products. It shares only the table of fields with the engine."""

import math
from collections import Counter
from functools import cache, cmp_to_key

from search.query import fields, tree
from search.query.request import SCORE, Buckets, Similarity, Stats, TermsFacet

MODIFIERS = {"none": float, "log1p": lambda value: math.log10(1 + value), "ln1p": math.log1p, "sqrt": math.sqrt}
COMBINERS = {
    "multiply": math.prod,
    "sum": sum,
    "max": max,
    "min": min,
    "avg": lambda values: sum(values) / len(values),
    "first": lambda values: values[0],
    "replace": lambda values: values[-1],
}


def keep_bits(number, bits):
    mantissa, exponent = math.frexp(number)
    return math.ldexp(math.floor(math.ldexp(mantissa, bits)), exponent - bits)


def stored_length(length):
    return length if length < 24 else 24 + keep_bits(length - 24, 4)


def phrase_frequency(text, phrase, slop):
    if not slop:
        return sum(tuple(text[at : at + len(phrase)]) == phrase for at in range(len(text)))
    # As in Lucene, for distinct words: the word that lags behind moves on until it passes another.
    queues = [[at - shift for at, term in enumerate(text) if term == word] for shift, word in enumerate(phrase)]
    frequency = 0
    while all(queues):
        last, *others = sorted(queues, key=lambda queue: queue[0])
        while last and last[0] <= others[0][0]:
            distance = others[-1][0] - last.pop(0)
        frequency += 1 / (1 + distance) if distance <= slop else 0
    return frequency


def within(value, query):
    above = query.low is None or value > query.low or (query.include_low and value == query.low)
    return above and (query.high is None or value < query.high or (query.include_high and value == query.high))


def order(sort):
    """A key for rows of sort values that end in the id. Missing values come last."""

    def compare(first, second):
        for one, other, descending in zip(first, second, [*(key.descending for key in sort), False], strict=True):
            if one != other:
                return 1 if one is None else -1 if other is None else 1 if (one > other) != descending else -1
        return 0

    return cmp_to_key(compare)


class Reference:
    """Rows are products by their id, or, in `variants`, variants by (id, position)."""

    def __init__(self, rows, has_variants=True):
        self.rows = rows
        self.values, self.scores = cache(self._values), cache(self._scores)
        if has_variants:
            self.variants = Reference(
                {
                    (id, at): (product, variant)
                    for id, product in rows.items()
                    for at, variant in enumerate(fields.variant_rows(product))
                },
                has_variants=False,
            )

    def _values(self, field):
        """The terms or numbers of each row that has some."""

        def of(row):
            if text := fields.TEXT_FIELDS.get(field):
                return text.analyser.terms(text.source(row))
            if keyword := fields.KEYWORD_FIELDS.get(field):
                return {keyword.normaliser(value) for value in keyword.values(row)} - {""}
            if field == fields.VARIANT_ATTRIBUTES:
                return set(fields.row_attributes(*row))
            number = fields.COLUMNS[field](row) if field in fields.COLUMNS else fields.VARIANT_COLUMNS[field](row[1])
            return [] if number is None else [number]

        return {id: values for id, row in self.rows.items() if (values := of(row))}

    def _having(self, field, test):
        return {id: 0 for id, values in self.values(field).items() if any(map(test, values))}

    def _scores(self, query, similarity=Similarity()):  # noqa: B008
        """The score of each row that matches."""

        def scores(clause):
            return self.scores(clause, similarity)

        match query:
            case tree.MatchAll():
                return dict.fromkeys(self.rows, 0)
            case tree.MatchNone():
                return {}
            case tree.Term():
                return self._words(query, (query.term,), similarity)
            case tree.Phrase():
                return self._words(query, query.terms, similarity)
            case tree.AnyOf():
                return self._having(query.field, lambda term: term in query.terms)
            case tree.Prefix():
                return self._having(query.field, lambda term: term.startswith(query.prefix))
            case tree.Range():
                return self._having(query.field, lambda value: within(value, query))
            case tree.Exists():
                return dict.fromkeys(self.values(query.field), 0)
            case tree.Ids():
                return {id: 0 for id in query.ids if id in self.rows}
            case tree.AnyVariant():
                return {id: 0 for id, _ in self.variants.scores(query.query)}
            case tree.Constant():
                return dict.fromkeys(scores(query.filter), query.score)
            case tree.RankFeature():
                values = self.values(query.field).items()
                return {id: query.boost * feature(query, keep_bits(value, 9)) for id, [value] in values if value > 0}
            case tree.DisMax():
                clauses = list(map(scores, query.queries))
                found = {id: [clause[id] for clause in clauses if id in clause] for id in set().union(*clauses)}
                return {
                    id: query.boost * (max(each) + query.tie_breaker * (sum(each) - max(each)))
                    for id, each in found.items()
                }
            case tree.Bool():
                must, should = list(map(scores, query.must)), list(map(scores, query.should))
                allowed = set(self.rows).intersection(*must, *map(scores, query.filter))
                matched = Counter(id for clause in should for id in clause)
                return {
                    id: query.boost * sum(clause.get(id, 0) for clause in must + should)
                    for id in allowed.difference(*map(scores, query.must_not))
                    if matched[id] >= query.minimum_should
                }
            case tree.FunctionScore():
                combine = COMBINERS[query.boost_mode]
                return {
                    id: query.boost * combine([score, self._factor(query, id)])
                    for id, score in scores(query.query).items()
                }
        raise NotImplementedError(query)

    def _words(self, query, words, similarity):
        texts, is_text = self.values(query.field), query.field in fields.TEXT_FIELDS
        holders = [{id for id, text in texts.items() if word in text} for word in words]
        rarity = getattr(query, "rarity", None)
        counts = [(rarity.matching, rarity.total)] if rarity else [(len(each), len(texts)) for each in holders]
        average_length = sum(map(len, texts.values())) / max(1, len(texts))
        scores = {}
        for id in set.intersection(*holders):
            if frequency := phrase_frequency(texts[id], words, getattr(query, "slop", 0)) if is_text else 1:
                length = stored_length(len(texts[id])) if is_text else 1
                scores[id] = query.boost * weight(similarity, counts, frequency, length / average_length)
        return scores

    def _factor(self, query, id):
        applied = [each for each in query.functions if not each.filter or id in self.scores(each.filter)]
        values = [each.weight * self._source(each.source, id) for each in applied]
        if not values:
            factor = 1
        elif query.score_mode == "avg":
            factor = sum(values) / sum(each.weight for each in applied)
        else:
            factor = COMBINERS[query.score_mode](values)
        return factor if query.max_boost is None else min(factor, query.max_boost)

    def _source(self, source, id):
        if source is None:
            return 1
        if isinstance(source, tree.FieldValue):
            [value] = self.values(source.field).get(id, [source.missing])
            return MODIFIERS[source.modifier](source.factor * value)
        [value] = self.values(source.field).get(id, [source.origin])
        distance = max(0, abs(value - source.origin) - source.offset) / source.scale
        if source.shape == "linear":
            return max(0, 1 - (1 - source.decay) * distance)
        return source.decay ** (distance**2 if source.shape == "gauss" else distance)

    def _product_values(self, field, condition):
        if not field.startswith("variants."):
            return self.values(field)
        values = {}
        for row in self.variants.scores(condition or tree.MatchAll()):
            values.setdefault(row[0], []).extend(self.variants.values(field).get(row, ()))
        return values

    def hits(self, request):
        """The score and the sort values of every hit, by id."""
        scores = self.scores(request.query, request.similarity)
        ids = scores.keys() & self.scores(request.post_filter or tree.MatchAll())

        def column(key):
            if key.field == SCORE:
                return scores
            choose = max if key.descending and key.field != "variants.price" else min
            return {
                id: choose(values) for id, values in self._product_values(key.field, key.variants).items() if values
            }

        columns = list(map(column, request.sort))
        return {id: (scores[id], *(each.get(id) for each in columns), id) for id in ids}

    def facet(self, request, facet):
        ids = self.scores(request.query, request.similarity).keys() & self.scores(facet.filter or tree.MatchAll())
        values = [each for id, each in self._product_values(facet.field, facet.variants).items() if id in ids]
        if not isinstance(facet, TermsFacet):
            numbers = [number for each in values for number in each]
            return Stats(len(numbers), min(numbers, default=None), max(numbers, default=None), sum(numbers))
        counts = Counter(value for each in values for value in set(each) if str(value).startswith(facet.prefix))
        ranked = sorted(counts.items(), key=lambda bucket: (-bucket[1], bucket[0]))
        return Buckets(ranked[: facet.size], sum(count for _, count in ranked[facet.size :]))


def weight(similarity, counts, frequency, relative_length):
    k1, b, diminishing = similarity.k1, similarity.b, (1 - 0.97**frequency) / 0.03
    match similarity.name:
        case "bm25":
            idf = sum(math.log(1 + (total - n + 0.5) / (n + 0.5)) for n, total in counts)
            return (k1 + 1) * idf * frequency / (frequency + k1 * (1 - b + b * relative_length))
        case "tf_idf":
            return diminishing * sum(math.log(max(1, total / (1 + n))) for n, total in counts)
    return {"count": frequency, "capped_count": min(frequency, 5) + 10, "diminishing": diminishing}[similarity.name]


def feature(query, value):
    if query.shape in ("log", "linear"):
        return math.log(query.pivot + value) if query.shape == "log" else value
    exponent = query.exponent if query.shape == "sigmoid" else 1
    return value**exponent / (value**exponent + query.pivot**exponent)
