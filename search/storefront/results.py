"""The list of products: its first page, its further pages, and the suggestions that lead to it."""

from typing import Any

from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from msgspec.structs import replace

from search.analytics.recording import ShopperEvent, record_events, record_search
from search.shopper.params import FACETS
from search.shopper.search import search
from search.shopper.suggest import suggest
from search.shopper.types import SearchPage, SearchParams
from search.storefront import filters
from search.storefront.cards import Card, cards
from search.storefront.explain import explanation_html, spellings_of
from search.storefront.formats import leaf, quoted
from search.storefront.links import parameters, query_string, read_search, unfiltered
from search.storefront.visit import Visit, storefront_view

SHELF_SIZE = 12  # fills whole rows of two, three, four or six cards
CHIPS_TRIED = 8  # each costs a search

SORTS = {
    "relevance": gettext_lazy("Best match"),
    "best_selling": gettext_lazy("Best selling"),
    "newest": gettext_lazy("Newest"),
    "price_asc": gettext_lazy("Lowest price"),
    "price_desc": gettext_lazy("Highest price"),
}


@storefront_view()
def results(visit: Visit) -> HttpResponse:
    params = _read(visit)
    page = search(visit.shop, replace(params, facets=FACETS, facet_size=filters.FACET_VALUES))
    params = replace(params, cursor=None)
    chips = list(filters.chips(params, page, visit.formats))
    context = {
        "chips": chips,
        "unfiltered": replace(unfiltered(params), q=page.plan.reading.text if page.plan.reading.price else params.q),
        "heading": _heading(params),
        "query_id": _record(visit, params, page),
        **_listing(visit, params, page),
    }
    if not page.total:
        return visit.page("nothing", **context, **_ways_out(visit, params, chips))
    return visit.page(
        "results",
        **context,
        sorts=SORTS if params.q else {**SORTS, "relevance": _("Featured")},
        insisting=_insisting(params, page),
        tree=filters.category_tree(params, page),
        groups=filters.groups(params, page),
        in_stock=filters.in_stock_count(page),
        state=parameters(params),
    )


@storefront_view()
def more(visit: Visit) -> HttpResponse:
    params = _read(visit)
    return visit.page("listing", **_listing(visit, params, search(visit.shop, params)))


@storefront_view()
def suggestions(visit: Visit) -> HttpResponse:
    found = suggest(visit.shop, read_search(visit.request.GET).q)
    queries = [(text, visit.link(SearchParams(q=text))) for text in found.queries]
    return visit.page("suggestions", queries=queries, categories=found.categories, cards=cards(visit, found.products))


@storefront_view("POST")
def click(visit: Visit) -> HttpResponse:
    form = visit.request.POST
    position = form.get("position", "")[:10]
    place = int(position) if position.isdecimal() else None
    record_events(visit.shop, [ShopperEvent("click", form.get("query_id", ""), form.get("sku", ""), place)])
    return HttpResponse(status=204)


def best_sellers(visit: Visit, *categories: str) -> list[Card]:
    params = SearchParams(categories=categories, size=SHELF_SIZE)  # with no words, sales and stock decide
    return cards(visit, search(visit.shop, params).hits)


def _read(visit: Visit) -> SearchParams:
    params = read_search(visit.request.GET)
    return replace(params, explain=params.explain and visit.may_explain)


def _listing(visit: Visit, params: SearchParams, page: SearchPage) -> dict[str, Any]:
    state = query_string(params)
    explained = [(hit.explanation, hit.document.name) for hit in page.hits if hit.explanation]
    scale = max((score.value for score, _name in explained), default=0.0)
    return {
        "params": params,
        "page": page,
        "cards": cards(visit, page.hits),
        "explanations": [
            explanation_html(score, scale, spellings_of(page.plan.reading, name)) for score, name in explained
        ],
        "why": f"{visit.home}why?{state}&sku=" if params.q and visit.may_explain and not explained else "",
        "next_page": f"{state}&cursor={quoted(page.next_cursor)}".lstrip("&") if page.next_cursor else "",
    }


def _record(visit: Visit, params: SearchParams, page: SearchPage) -> str:
    """A further page, or a change of filter or order, belongs to the search that was already counted."""
    headers = visit.request.META
    if page.position or not params.q or "HTTP_X_QUERY_ID" in headers:
        return str(headers.get("HTTP_X_QUERY_ID", ""))
    return record_search(visit.shop, params.q, page.total, page.took_ms, "storefront", headers.get("HTTP_X_TYPIST", ""))


def _heading(params: SearchParams) -> str:
    if params.q:
        return f"“{params.q}”"
    if params.categories:
        return ", ".join(map(leaf, params.categories))
    return _("Best sellers") if params == SearchParams() else _("All products")


def _insisting(params: SearchParams, page: SearchPage) -> SearchParams:
    """The words as typed. `verbatim` would take a price phrase for words too, so it becomes a plain filter."""
    reading = page.plan.reading
    if reading.price:
        params = replace(params, q=reading.text, price_min=reading.price.low, price_max=reading.price.high)
    return replace(params, verbatim=True, prefix=False)


def _ways_out(visit: Visit, params: SearchParams, chips: list[filters.Chip]) -> dict[str, Any]:
    def total(other: SearchParams) -> int:
        return search(visit.shop, replace(other, size=0)).total

    correction = search(visit.shop, replace(params, verbatim=False, size=0)) if params.verbatim else None
    everything = search(visit.shop, SearchParams(size=0, facets=("category",)))
    return {
        "correction": correction.corrected_query if correction and correction.total else None,
        "droppable": [(chip, found) for chip in chips[:CHIPS_TRIED] if (found := total(chip.without))],
        "tree": filters.category_tree(SearchParams(), everything),
        "shelf": best_sellers(visit),
    }
