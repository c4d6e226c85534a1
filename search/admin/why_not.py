"""Why not this product? The cause in a sentence, a comparison with another product, and the fix."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from msgspec.structs import replace

from config import limits
from products.repository import ProductRepository
from search.admin.causes import causes, standing
from search.admin.comparison import gaps
from search.admin.pages import done, page_url, render_page, search_params, search_query, shop_view, whole_number
from search.admin.search_box import filter_form
from search.admin.vocabulary import GRADES
from search.query.document import Document
from search.query.request import SearchRequest
from search.query.tree import Bool, Constant, Prefix, Term, either
from search.ranking.config import RankingConfig, SynonymSet
from search.relevance.checks import checked_text
from search.relevance.diagnosis import Diagnosis, diagnose
from search.relevance.evaluation import DEPTH
from search.relevance.judgements import grades_for
from search.relevance.live import fresh_config
from search.relevance.rules import act_on, release
from search.relevance.synonyms import add_synonyms
from search.repository import SearchRepository
from search.shopper.search import search
from search.shopper.types import SearchParams
from search.text.analysers import STEMS, WORDS, joined_code
from tenants.models import Shop

CANDIDATES = 12


@shop_view("GET")
def why_not(request: HttpRequest, shop: Shop) -> HttpResponse:
    params, sku = search_params(request), _product_text(request, "sku")
    context: dict[str, Any] = {"sku": sku, **filter_form(request)}
    candidates = _candidates(shop, sku) if sku and not ProductRepository(shop).get(sku) else []
    if len(candidates) > 1:
        context["candidates"] = candidates
    elif sku:
        sku, config = candidates[0].sku if candidates else sku, fresh_config(shop)
        diagnosis = diagnose(shop, params, config, sku)
        context |= {
            "sku": sku,
            "record": ProductRepository(shop).get(sku),
            "diagnosis": diagnosis,
            "causes": causes(shop, params, diagnosis),
            "pin_helps": _pin_helps(params, diagnosis),
            "grades": GRADES,
            "grade": grades_for(shop, params.q).get(sku),
        }
        if not diagnosis.obstacles:
            context |= _ranked(shop, params, config, diagnosis, _product_text(request, "rival"))
    return render_page(request, shop, "workbench/why_not.html", _("Why not?"), context)


@shop_view("POST")
def fix(request: HttpRequest, shop: Shop) -> HttpResponse:
    form, query, sku = request.POST, search_query(request.GET), _product_text(request, "sku")
    if "rule" in form:
        release(shop, whole_number(form, "rule"), sku)
        message = _("The rule no longer hides it.")
    elif "typed" in form:
        terms = {"typed": form.get("typed", ""), "also": form.get("suggested") or form.get("also", "")}
        add_synonyms(shop, [SynonymSet(tuple(terms.values()), one_way=True)])
        message = _("“%(typed)s” now also finds “%(also)s”. You can change or delete this under Synonyms.") % terms
    else:
        act_on(shop, query.get("q", ""), sku, "pins")
        message = _("Pinned first for this search. You can change or delete this under Rules.")
    query["sku"] = sku
    return done(request, message, page_url(shop, "why-not", query.urlencode()))


@shop_view("GET")
def product_options(request: HttpRequest, shop: Shop) -> HttpResponse:
    documents = _candidates(shop, _product_text(request, "sku"))
    return render(request, "workbench/parts/product_options.html", {"documents": documents})


def _product_text(request: HttpRequest, name: str) -> str:
    return checked_text(request.GET.get(name, ""), name, limits.NAME_CHARACTERS)


def _pin_helps(params: SearchParams, diagnosis: Diagnosis) -> bool:
    """A pin overrides the words and the score, and nothing else."""
    only_words = all(obstacle.kind in ("lacks_words", "other_code") for obstacle in diagnosis.obstacles)
    return (
        bool(params.q)
        and (params.sort, params.ranking) == ("relevance", "default")
        and only_words
        and diagnosis.position != 1
    )


def _candidates(shop: Shop, text: str) -> list[Document]:
    """Products, inactive ones too, that have every word of the text or a code that starts with it."""
    words = WORDS.terms(text)[: limits.QUERY_WORDS]
    if not words:
        return []
    named = Bool(
        filter=(*(Term("words", word) for word in words[:-1]), Prefix("words", words[-1])),
        should=tuple(Term("name.stem", stem) for stem in STEMS.terms(text)[: limits.QUERY_WORDS]),
    )
    request = SearchRequest(either(named, Constant(Prefix("codes", joined_code(text)))), size=CANDIDATES)
    return [hit.document for hit in SearchRepository(shop, include_inactive=True).search(request).hits]


def _ranked(
    shop: Shop, params: SearchParams, config: RankingConfig, diagnosis: Diagnosis, rival_sku: str
) -> dict[str, Any]:
    """Compares the product with the named one, or else with the first other product that is not pinned."""
    page, repository = search(shop, replace(params, size=DEPTH), config), SearchRepository(shop)
    others = [(n, hit) for n, hit in enumerate(page.hits, 1) if hit.document != diagnosis.document]
    context: dict[str, Any] = {
        "standing": standing(params, diagnosis, page.total),
        "others": others,
        "by_score": params.sort == "relevance" and not diagnosis.pinned,
    }
    rival = next((hit.document for _position, hit in others if not hit.pinned), None)
    if rival_sku:
        rival = repository.documents([rival_sku]).get(rival_sku)
    if rival and diagnosis.document:
        (own_matches, own), (rival_matches, theirs) = (
            repository.explain(page.plan.query, document.id, page.plan.similarity)
            for document in (diagnosis.document, rival)
        )
        if own_matches and rival_matches:
            rows = gaps(own, theirs)
            scores = {
                "own": own.value,
                "rival": theirs.value,
                "lead": own.value - theirs.value,
                "shortfall": theirs.value - own.value,
            }
            largest = max((max(gap.own, gap.rival) for gap in rows), default=0.0)
            context |= {"rival": rival, "gaps": rows, "scores": scores, "largest": largest}
    return context
