"""A shopper's search, from its parameters to one page."""

from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from time import perf_counter
from typing import NamedTuple

from msgspec.structs import replace

from config import limits
from config.errors import Refusal
from search.backends.contract import SnapshotGone
from search.query.request import SCORE, Hit, SearchRequest, SearchResult, SortKey
from search.query.tree import AnyOf, Bool, Ids, where
from search.ranking.config import RankingConfig
from search.ranking.reading import Reading
from search.relevance.live import live_config, profile_at
from search.repository import SearchRepository
from search.shopper.cursor import Cursor, seal, unseal
from search.shopper.facets import FacetPlan
from search.shopper.hits import product_hits
from search.shopper.notices import corrected_query, dropped_words
from search.shopper.planning import all_of, plan_search
from search.shopper.types import Plan, SearchPage, SearchParams
from tenants.models import Shop

_BY_SCORE = SortKey(SCORE, descending=True)
_SORTS = {
    "relevance": (_BY_SCORE,),
    "best_selling": (SortKey("sold", descending=True),),
    "newest": (SortKey("createdAt", descending=True),),
}
_REFILLS = 4  # each four times the size of the last


class _PinnedHit(NamedTuple):
    position: int
    hit: Hit


def search(
    shop: Shop, params: SearchParams, config: RankingConfig | None = None, reading: Reading | None = None
) -> SearchPage:
    started = perf_counter()
    if params.offset + params.size > limits.RESULT_WINDOW:
        raise Refusal(f"Pages reach only the first {limits.RESULT_WINDOW} hits. Narrow the search.", "page")
    config, present = config or live_config(shop), SearchRepository(shop)
    if params.cursor is None:
        page = _page(present, present, params, config, reading, None)
    else:
        cursor = unseal(params.cursor, shop, params)
        if cursor.profile_version != config.version:
            config = replace(config, profile=profile_at(shop, cursor.profile_version), version=cursor.profile_version)
        page = _later_page(present, params, config, cursor)
    page.took_ms = round((perf_counter() - started) * 1000, 2)
    return page


def _later_page(present: SearchRepository, params: SearchParams, config: RankingConfig, cursor: Cursor) -> SearchPage:
    if cursor.snapshot != present.keep():
        with suppress(SnapshotGone):
            return _page(
                SearchRepository(present.shop, cursor.snapshot), present, params, config, cursor.reading, cursor
            )
    return _page(present, present, params, config, cursor.reading, cursor)


def _page(
    view: SearchRepository,
    present: SearchRepository,
    params: SearchParams,
    config: RankingConfig,
    reading: Reading | None,
    cursor: Cursor | None,
) -> SearchPage:
    now = cursor.started_at if cursor else datetime.now(UTC)
    query_id = cursor.query_id if cursor else params.query_id
    plan = plan_search(view, params, config, reading, now)
    facets = FacetPlan(params, plan, config)
    pins = _pinned_hits(view, plan, params)
    position = cursor.position if cursor else params.offset
    pins_shown = cursor.pins_shown if cursor else sum(pin.position <= position for pin in pins)
    unpinned = [Bool(must_not=(Ids(tuple(pin.hit.document.id for pin in pins)),))] if pins else []
    request = SearchRequest(
        plan.query,
        size=params.size and params.size + 1,  # the extra hit says whether a page follows
        offset=0 if cursor else position - pins_shown,
        sort=_sort_keys(params, plan),
        after=cursor.after if cursor else None,
        post_filter=all_of([*plan.filters.values(), *unpinned]),
        facets=facets.requests,
        similarity=plan.similarity,
        explain=params.explain,
        descriptions=params.descriptions,
    )
    if view is present:
        result = view.search(request)
    else:
        result = _still_offered(view, present, replace(request, facets=()))
        result.facets = present.search(replace(request, size=0)).facets if request.facets else []
    organic = deque(result.hits)
    pins_shown += max(0, request.offset - result.total)
    waiting = deque(pins[pins_shown:])
    hits: list[Hit] = []
    after = request.after
    while len(hits) < params.size and (organic or waiting):
        if waiting and (not organic or waiting[0].position <= position + len(hits) + 1):
            pinned, pins_shown = waiting.popleft().hit, pins_shown + 1
            hits += [pinned] if view is present else _offered(present, [pinned])
        else:
            hits.append(organic.popleft())
            after = hits[-1].sort
    next_cursor = None
    if hits and (organic or waiting):
        following = Cursor(
            view.keep(), config.version, now, query_id, plan.reading, position + len(hits), pins_shown, after
        )
        next_cursor = seal(following, view.shop, params)
    total = result.total + len(pins)
    return SearchPage(
        total,
        product_hits(hits, plan, params),
        facets.answers(result.facets),
        next_cursor,
        position,
        corrected_query(plan.reading, hits),
        dropped_words(view, plan) if total else [],
        plan,
        query_id,
        0.0,
    )


def _sort_keys(params: SearchParams, plan: Plan) -> tuple[SortKey, ...]:
    if params.sort in _SORTS:
        return _SORTS[params.sort]
    variants = all_of(plan.variant_conditions.values())
    return (SortKey("variants.price" if variants else "price", params.sort == "price_desc", variants),)


def _pinned_hits(view: SearchRepository, plan: Plan, params: SearchParams) -> list[_PinnedHit]:
    """The pinned products that pass the filters. Those that share a position follow one another."""
    if not plan.pins:
        return []
    query = where(plan.query, AnyOf("_id", tuple(pin.sku for pin in plan.pins)), *plan.filters.values())
    found = view.search(SearchRequest(query, len(plan.pins), similarity=plan.similarity, explain=params.explain)).hits
    by_sku = {hit.document.sku: hit for hit in found}
    pinned: list[_PinnedHit] = []
    for pin in plan.pins:
        if pin.sku in by_sku:
            pinned.append(_PinnedHit(max(pin.position, pinned[-1].position + 1 if pinned else 1), by_sku[pin.sku]))
    return pinned


def _offered(present: SearchRepository, hits: Sequence[Hit]) -> list[Hit]:
    ids = Ids(tuple(hit.document.id for hit in hits))
    if present.count([ids]) == [len(hits)]:
        return list(hits)
    active = {hit.document.id for hit in present.search(SearchRequest(ids, len(hits))).hits}
    return [hit for hit in hits if hit.document.id in active]


def _still_offered(view: SearchRepository, present: SearchRepository, request: SearchRequest) -> SearchResult:
    """An old snapshot's hits, with later ones in the place of those that have been withdrawn."""
    wanted, hits = request.size, list[Hit]()
    for _ in range(_REFILLS):
        result = view.search(request)
        hits += _offered(present, result.hits)
        if len(hits) >= wanted or len(result.hits) < request.size:
            return replace(result, hits=hits)
        request = replace(request, size=min(4 * request.size, limits.RESULT_WINDOW), after=result.hits[-1].sort)
    raise SnapshotGone("Too little of the snapshot is still on offer.")
