"""Runs one batch of InstantSearch's searches."""

import math
from itertools import islice
from typing import Any, get_args

from django.http import QueryDict
from msgspec.structs import replace

from config import limits
from config.errors import Forbidden, NotFound
from search.analytics.recording import new_query_id, record_search
from search.instantsearch import facets, hits
from search.instantsearch.conditions import conditions
from search.instantsearch.filtering import filtered
from search.instantsearch.protocol import Search
from search.ranking.reading import Reading
from search.relevance.live import live_config
from search.shopper.params import parse_params
from search.shopper.search import search as shopper_search
from search.shopper.types import SearchPage, SearchParams, Sort
from tenants.models import Shop

SEARCHED_FACET_VALUES = 20_000  # a facet's search box looks through this many of the commonest


def sort_of(shop: Shop, index_name: str) -> Sort:
    """An index is the shop in one order: `SLUG`, or `SLUG_price_asc` and so on."""
    indexes: dict[str, Sort] = {shop.slug: "relevance", **{f"{shop.slug}_{sort}": sort for sort in get_args(Sort)}}
    if index_name not in indexes:
        raise NotFound(f"This key has no such index. Use one of {', '.join(indexes)}.", "indexName")
    return indexes[index_name]


class Batch:
    """The widgets repeat one text under several filters. It is understood once, and counted once."""

    def __init__(self, shop: Shop, typist: str) -> None:
        self._shop = shop
        self._typist = typist
        self._config = live_config(shop)
        self._readings: dict[tuple[str, bool, bool], Reading] = {}
        self._query_ids: dict[str, str] = {}

    def answer(self, searches: list[Search]) -> list[dict[str, Any]]:
        # Everything is read before anything runs, so that a refused batch records nothing.
        planned = [(search, self._params(search)) for search in searches]
        return [
            self._facet_values(search, params) if search.type == "facet" else self._products(search, params)
            for search, params in planned
        ]

    def _params(self, search: Search) -> SearchParams:
        text = QueryDict(mutable=True)
        text["q"] = search.query
        params = replace(
            parse_params(text),
            sort=sort_of(self._shop, search.index_name),
            prefix=search.query_type != "prefixNone" and not search.query[-1:].isspace(),
            verbatim=search.typo_tolerance in (False, "false"),
            facets=facets.our_facets(_facet_names(search)),
            descriptions="description" in hits.snippet_lengths(search),
            category_facet_size=SEARCHED_FACET_VALUES,  # all levels come in one list, and are cut afterwards
        )
        groups = conditions(search)
        if not self._shop.show_sold and any(condition.attribute == "sold" for group in groups for condition in group):
            raise Forbidden("This shop hides its sales. Remove the filter on sold.", "filters")
        return filtered(params, groups, self._config)

    def _run(self, params: SearchParams) -> SearchPage:
        text = params.q, params.prefix, params.verbatim
        page = shopper_search(self._shop, params, self._config, self._readings.get(text))
        self._readings[text] = page.plan.reading
        return page

    def _products(self, search: Search, params: SearchParams) -> dict[str, Any]:
        size = search.hits_per_page
        offset = min(search.page * size, limits.RESULT_WINDOW)
        room = min(size, limits.RESULT_WINDOW - offset)
        page = self._run(replace(params, offset=offset, size=room, facet_size=max(search.max_values_per_facet, 1)))
        result = {
            "hits": hits.hits(self._shop, page.hits, search, page.plan.reading),
            "nbHits": page.total,
            "page": search.page,
            "nbPages": math.ceil(min(page.total, limits.RESULT_WINDOW) / size) if size else 0,
            "hitsPerPage": size,
            "query": search.query,
            "index": search.index_name,
            "processingTimeMS": round(page.took_ms),
            "exhaustiveNbHits": True,
            "exhaustiveFacetsCount": True,
            "correctedQuery": page.corrected_query,
            "droppedWords": page.dropped_words,
            **facets.their_facets(_facet_names(search), page.facets, search.max_values_per_facet),
        }
        if search.analytics and size and not search.page and params.q not in self._query_ids:
            typist = search.user_token[:200] or self._typist
            query_id = record_search(self._shop, params.q, page.total, page.took_ms, "instantsearch", typist)
            self._query_ids[params.q] = query_id
        if search.click_analytics:
            result["queryID"] = self._query_ids.get(params.q) or new_query_id()
        return result

    def _facet_values(self, search: Search, params: SearchParams) -> dict[str, Any]:
        page = self._run(replace(params, size=0, facet_size=SEARCHED_FACET_VALUES))
        counts = facets.value_counts(search.facet, page.facets)
        return {
            "facetHits": list(islice(hits.facet_hits(counts, search), search.max_facet_hits)),
            "exhaustiveFacetsCount": len(counts) < SEARCHED_FACET_VALUES,
            "processingTimeMS": round(page.took_ms),
        }


def _facet_names(search: Search) -> list[str]:
    if search.type == "facet":
        return [search.facet]
    return [name for name in ([search.facets] if isinstance(search.facets, str) else search.facets) if name]
