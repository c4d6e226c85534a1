"""Orders a query's matches and takes one page of them."""

from bisect import bisect_left
from typing import NamedTuple, cast

import numpy as np

from search.engine.facets import chosen_variants
from search.engine.kernels.base import bits_of
from search.engine.kernels.top import top
from search.engine.kernels.values import extreme_terms
from search.engine.kernels.variants import lowest_values
from search.engine.layout import Array
from search.engine.plans.base import Plan
from search.engine.pruning import contenders
from search.engine.space import Candidates, Space
from search.query.request import SCORE, SearchRequest, SortKey, SortValue

_BY_ID, _BY_SCORE = (SortKey("id"),), (SortKey(SCORE, descending=True),)
_SHALLOW = 100


class Page(NamedTuple):
    documents: Array
    scores: list[float]
    sort_values: list[list[SortValue]]  # a row for each key


def take_page(request: SearchRequest, space: Space, plan: Plan, matches: Candidates) -> Page:
    sort = request.sort or _BY_ID
    after = _after(request, sort, space)
    size = min(request.offset + request.size, matches.count)
    if sort == _BY_SCORE and None not in after:
        matches, best = contenders(space, plan, matches, size, cast(list[float], after))
        rows = [best]
    else:
        rows = [_key_values(key, space, plan, matches) for key in sort]
    keys = rows[0][np.newaxis] if len(rows) == 1 else np.stack(rows)
    signs = np.array([-1.0 if key.descending else 1.0 for key in sort])
    skipped = 0
    if request.offset > _SHALLOW and not after:
        skipped, after = _start_near(request.offset, keys[0], signs)
    places = top(space.table, matches.documents, keys, signs, np.array(after, np.float64), size - skipped)
    places = places[request.offset - skipped :]
    documents = matches.documents[places]
    values = [_shown(key, space, row[places].tolist()) for key, row in zip(request.sort, rows, strict=False)]
    scores = next((row[places] for key, row in zip(sort, rows, strict=True) if key.field == SCORE), None)
    if scores is None:
        hits = Candidates(bits_of(documents, len(space.live)))
        scores = plan.score(hits)[np.searchsorted(hits.documents, documents)]
    return Page(documents, scores.tolist(), values)


def _start_near(offset: int, leading: Array, signs: Array) -> tuple[int, list[SortValue]]:
    """How many matches the first key alone puts before the offset, and a place just after them. Spares a large heap."""
    ascending = np.fmin(leading * signs[0], np.inf)  # NaN sorts last
    first = np.partition(ascending, offset)[offset]
    return int(np.count_nonzero(ascending < first)), [first * signs[0], *(-np.inf * signs[1:]), -np.inf]


def _key_values(key: SortKey, space: Space, plan: Plan, matches: Candidates) -> Array:
    if key.field == SCORE:
        return plan.score(matches)
    if key.field in space.columns:
        return space.values(key.field, matches.documents)
    if key.field in space.fields:
        terms = space.vocabulary(key.field)
        return extreme_terms(space.table, terms.field, terms.spans, terms.merged, key.descending, matches.documents)
    variants, chosen = space.variants, chosen_variants(space, matches.bits, key.variants)
    return lowest_values(space.table, variants.table, variants.columns[key.field], chosen, matches.bits, matches.ranks)


def _after(request: SearchRequest, sort: tuple[SortKey, ...], space: Space) -> list[SortValue]:
    if request.after is None:
        return []
    after = list(request.after if request.sort else request.after * 2)
    for at, key in enumerate(sort):
        if isinstance(term := after[at], str):
            terms = space.vocabulary(key.field)
            number = bisect_left(terms, term)
            after[at] = number if number < len(terms) and terms[number] == term else number - 0.5
    return after


def _shown(key: SortKey, space: Space, values: list[float]) -> list[SortValue]:
    if key.field in space.fields:
        terms = space.vocabulary(key.field)
        return [terms[int(value)] if value == value else None for value in values]
    return [value if value == value else None for value in values]
