"""Terms that stand for one word share an idf, so that a rare spelling or field does not win by its rarity."""

import re
from collections.abc import Sequence

from msgspec import Struct
from rapidfuzz.distance import Levenshtein

from config import limits
from search.dsl.context import Context
from search.dsl.fields import Field
from search.dsl.options import Illegal, shortened
from search.query.explanation import Explanation
from search.query.request import SearchRequest
from search.query.tree import AnyOf, DisMax, Exists, MatchNone, Query, Rarity, Term, either

_AUTO = re.compile(r"AUTO(?::(\d{1,4}),(\d{1,4}))?", re.IGNORECASE | re.ASCII)


class Fuzziness(Struct, frozen=True):
    lengths: tuple[int, ...]  # a word gets one edit for each of these that its length reaches
    prefix_length: int
    expansions: int
    transpositions: bool

    @classmethod
    def of(cls, given: str | int, prefix_length: int, expansions: int, transpositions: bool) -> "Fuzziness":
        if not 1 <= expansions <= limits.FUZZY_EXPANSIONS:
            raise Illegal(f"[max_expansions] must be from 1 to {limits.FUZZY_EXPANSIONS}.", "max_expansions")
        if str(given) in ("0", "1", "2"):
            return cls((0,) * int(given), prefix_length, expansions, transpositions)
        if auto := _AUTO.fullmatch(str(given)):
            return cls((int(auto[1] or 3), int(auto[2] or 6)), prefix_length, expansions, transpositions)
        raise Illegal(f"[fuzziness] must be 0, 1, 2, AUTO or AUTO:3,6, not [{shortened(str(given))}].", "fuzziness")


def fuzzy_term(context: Context, field: Field, term: str, fuzziness: Fuzziness, boost: float) -> Query:
    """The closest terms in the index, each boosted by its likeness, all with the commonest one's n."""
    if context.in_variants:
        raise Illegal("[fuzziness] is not supported inside [nested].", "fuzziness")
    skipped = len(field.prefix)
    allowed = sum(len(term) - skipped >= length for length in fuzziness.lengths)
    if not allowed:
        return Term(field.name, term, boost)
    start = term[: skipped + fuzziness.prefix_length]
    candidates = []
    for near, edits, count in context.catalogue.terms_near(field.name, term, allowed):
        if not fuzziness.transpositions:
            edits = Levenshtein.distance(term, near)
        if edits <= allowed and near.startswith(start):
            likeness = 1 - edits / max(1, min(len(term), len(near)) - skipped)
            candidates.append((-likeness, near, count))
    closest = sorted(candidates)[: fuzziness.expansions]
    context.spend_clauses(len(closest))
    if not closest:
        return MatchNone()
    if not context.scored:
        return AnyOf(field.name, tuple(near for _, near, _ in closest))
    rarity = Rarity(max(count for _, _, count in closest), *context.catalogue.count([Exists(field.name)]))
    return either(*(Term(field.name, near, boost * max(0.0, -unlike), rarity) for unlike, near, _ in closest))


def blended_terms(context: Context, words: Sequence[Sequence[Term]], tie_breaker: float) -> list[Query]:
    """One clause for each word, which is given as a term in each of the same fields."""
    if not context.scored:
        return [either(*terms) for terms in words]
    width = len(words[0])
    counts = context.catalogue.count([Exists(term.field) for term in words[0]] + [t for terms in words for t in terms])
    return [
        DisMax(_blend(context, terms, counts[place * width : (place + 1) * width], counts[:width]), tie_breaker)
        for place, terms in enumerate(words, 1)
    ]


def _blend(context: Context, terms: Sequence[Term], counts: list[int], totals: list[int]) -> tuple[Query, ...]:
    """Elasticsearch's rule: all take the largest n, plus one for each step down from the commonest field."""
    present = [(term, count, total) for term, count, total in zip(terms, counts, totals, strict=True) if count]
    steps = sorted({count for _, count, _ in present}, reverse=True)
    ceiling = max(counts) + len(steps)
    for term, _, total in present:
        if total < ceiling:  # n may not pass the token count of a sparse field that has the word
            ceiling = min(ceiling, round(total * _average_length(context, term)))
    return tuple(
        Term(term.field, term.term, term.boost, Rarity(min(steps[0] + steps.index(count), total, ceiling), total))
        for term, count, total in present
    ) or (MatchNone(),)


def _average_length(context: Context, term: Term) -> float:
    """A backend tells a field's avgdl only in an explanation."""
    [hit] = context.catalogue.search(SearchRequest(Term(term.field, term.term), size=1, explain=True)).hits
    unread: list[Explanation] = [hit.explanation] if hit.explanation else []
    while not unread[-1].description.startswith("avgdl"):
        unread.extend(reversed(unread.pop().details))
    return unread[-1].value
