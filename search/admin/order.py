"""Why this order? One search, how its words were read, and each hit's score."""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from msgspec.structs import replace

from search.admin.outline import outline
from search.admin.pages import render_page, search_params, shop_view, whole_number
from search.admin.plots import Plots, strongest_term_plots
from search.admin.search_box import filter_form
from search.admin.vocabulary import ACTIONS, ALTERNATIVES, GRADES, signal_label
from search.dsl.render import to_body
from search.query.explanation import breakdown
from search.query.fields import TEXT_FIELDS
from search.query.request import SearchRequest
from search.query.tree import where
from search.ranking.config import RankingConfig
from search.ranking.reading import Reading
from search.relevance.evaluation import DEPTH, Grades, score_query
from search.relevance.judgements import grades_for, judged_queries
from search.relevance.live import fresh_config
from search.repository import ACTIVE, SearchRepository
from search.shopper.search import search
from search.shopper.types import ProductHit, SearchParams
from search.storefront.explain import explanation_html, score_bar_html, spellings_of
from search.storefront.formats import Formats, formats_for
from tenants.models import Shop

HITS = 20
EXAMPLES = 8


class Row(NamedTuple):
    position: int
    hit: ProductHit
    grade: int | None
    price: str
    bar: str = ""
    reasons: str = ""
    plots: Plots | None = None


@shop_view("GET")
def order(request: HttpRequest, shop: Shop) -> HttpResponse:
    params, config = replace(search_params(request), size=HITS), fresh_config(shop)
    offset = whole_number(request.GET, "offset", 0)
    page = search(shop, replace(params, offset=offset, explain=True), config)
    plan, grades = page.plan, grades_for(shop, params.q)
    scale = max((hit.score for hit in page.hits), default=0.0)
    formats = formats_for(shop.language, shop.currency)
    request_as_run = SearchRequest(where(plan.query, ACTIVE, *plan.filters.values()), HITS, similarity=plan.similarity)
    context = {
        "params": params,
        "page": page,
        "version": config.version,
        "rows": [
            _explained(n, hit, grades, scale, plan.reading, formats) for n, hit in enumerate(page.hits, offset + 1)
        ],
        "legend": _legend(page.hits),
        "grades": GRADES,
        "actions": ACTIONS,
        "previous": max(0, offset - HITS) if offset else None,
        "next": offset + HITS if offset + HITS < page.total else None,
        "alternatives": [
            (plan.reading.words[other.start : other.end], other, ALTERNATIVES.get(other.kind, other.kind))
            for other in plan.reading.alternatives
        ],
        "tokens": {field.analyser.name: field.analyser.terms(params.q) for field in TEXT_FIELDS.values()},
        "tree": outline(request_as_run.query),
        "dsl": json.dumps(to_body(request_as_run), indent=2, ensure_ascii=False),
        "examples": [] if params.q else judged_queries(shop)[:EXAMPLES],
        "shopper_ms": search(shop, params, config).took_ms,
        "scoring_ms": search(shop, params, config, plan.reading).took_ms,
        **_quality(shop, params, config),
        **filter_form(request),
    }
    return render_page(request, shop, "workbench/order.html", _("Why this order?"), context)


@shop_view("GET")
def quality(request: HttpRequest, shop: Shop) -> HttpResponse:
    context = _quality(shop, search_params(request), fresh_config(shop))
    return render_page(request, shop, "workbench/parts/quality.html", "", context)


def _explained(position: int, hit: ProductHit, grades: Grades, scale: float, reading: Reading, formats: Formats) -> Row:
    row = Row(position, hit, grades.get(hit.document.sku), formats.price(hit.price) if hit.price else "")
    if hit.explanation is None:
        return row
    spellings = spellings_of(reading)
    plots = strongest_term_plots(hit.explanation)
    if plots:
        plots = plots._replace(term=" ".join(spellings.get(term, term) for term in plots.term.split()))
    reasons = explanation_html(hit.explanation, scale, spellings)
    return row._replace(bar=score_bar_html(hit.explanation, scale), reasons=reasons, plots=plots)


def _legend(hits: Iterable[ProductHit]) -> dict[str, str]:
    parts = (part for hit in hits if hit.explanation for part in breakdown(hit.explanation))
    return {part.signal: signal_label(part.signal) for part in parts}


def _quality(shop: Shop, params: SearchParams, config: RankingConfig) -> dict[str, Any]:
    grades = grades_for(shop, params.q)
    if not grades:
        return {}
    skus = [hit.document.sku for hit in search(shop, replace(params, size=DEPTH), config).hits]
    absent = sorted((sku for sku, grade in grades.items() if grade and sku not in skus), key=lambda sku: -grades[sku])[
        :5
    ]
    documents = SearchRepository(shop, include_inactive=True).documents(absent)
    missed = [(sku, documents[sku].name if sku in documents else sku) for sku in absent]
    return {"quality": score_query(params.q, skus, grades), "missed": missed}
