"""One product: its page, and why it ranks where it does."""

from django.http import HttpResponse
from django.utils.translation import gettext as _
from msgspec import Struct

from config.errors import Forbidden, NotFound
from search.query.document import Document, Variant
from search.query.fields import category_ancestry
from search.relevance.live import live_config
from search.repository import SearchRepository
from search.shopper.planning import plan_search
from search.shopper.wire import product_url
from search.storefront.cards import picture, price_tag, product_link
from search.storefront.explain import explanation_html, spellings_of
from search.storefront.formats import leaf, web_address
from search.storefront.links import read_search
from search.storefront.results import best_sellers
from search.storefront.visit import Visit, storefront_view

RELATED_PRODUCTS = 6


class Choice(Struct):
    """One value of an option, such as the size M, and the variant that picking it leads to."""

    value: str
    href: str
    chosen: bool
    in_stock: bool


@storefront_view()
def product(visit: Visit) -> HttpResponse:
    document = _document(visit, SearchRepository(visit.shop))
    variant = _variant(document, visit.request.GET.get("variant", ""))
    offer = variant or document
    urls = (variant.image_url if variant else "", document.image_url, *document.images)
    category = document.categories[:1]
    related = [card for card in best_sellers(visit, *category) if card.hit.document.id != document.id]
    return visit.page(
        "product",
        product=document,
        offer=offer,
        tag=price_tag(visit.formats, offer.price, offer.list_price),
        pictures=[picture(document, url) for url in dict.fromkeys(urls) if url] or [picture(document)],
        options=_options(visit, document, variant) if variant else {},
        trail=[(leaf(path), visit.category_link(path)) for first in category for path in category_ancestry(first)],
        buy_url=web_address(product_url(visit.shop, document)),
        related=related[:RELATED_PRODUCTS],
    )


@storefront_view()
def why(visit: Visit) -> HttpResponse:
    if not visit.may_explain:
        raise Forbidden(_("Only this shop's staff can see why a product ranks."))
    params = read_search(visit.request.GET)
    repository = SearchRepository(visit.shop)
    document = _document(visit, repository)
    plan = plan_search(repository, params, live_config(visit.shop))
    matches, explanation = repository.explain(plan.query, document.id, plan.similarity)
    return visit.page(
        "why",
        params=params,
        product=document,
        picture=picture(document),
        pinned=any(pin.sku == document.sku for pin in plan.pins),
        reasons=explanation_html(explanation, spellings=spellings_of(plan.reading, document.name)) if matches else "",
    )


def _document(visit: Visit, repository: SearchRepository) -> Document:
    sku = visit.request.GET.get("sku", "")
    document = repository.documents([sku]).get(sku)
    if document is None:
        raise NotFound(_("This product is no longer in the shop."), "sku")
    return document


def _variant(document: Document, place: str) -> Variant | None:
    """The variant at this place, from 1. Failing that, the cheapest that can be bought."""
    by_place = {str(number): variant for number, variant in enumerate(document.variants, 1)}
    return by_place.get(place) or min(
        document.variants,
        key=lambda variant: (not variant.in_stock, not variant.price, variant.price or 0),
        default=None,
    )


def _options(visit: Visit, document: Document, current: Variant) -> dict[str, list[Choice]]:
    variants = dict(enumerate(document.variants, 1))

    def closeness(place: int) -> tuple[int, bool]:
        variant = variants[place]
        return len(variant.options.items() & current.options.items()), variant.in_stock

    having: dict[str, dict[str, list[int]]] = {}
    for place, variant in variants.items():
        for name, value in (variant.options or {_("Version"): variant.sku or str(place)}).items():
            having.setdefault(name, {}).setdefault(value, []).append(place)

    def choice(value: str, places: list[int]) -> Choice:
        nearest, chosen = max(places, key=closeness), any(variants[place] is current for place in places)
        return Choice(value, product_link(visit, document, nearest), chosen, variants[nearest].in_stock)

    return {name: [choice(*entry) for entry in values.items()] for name, values in having.items()}
