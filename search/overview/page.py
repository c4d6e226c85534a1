"""The admin's front page: a card for each of the member's shops."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest
from django.utils.translation import gettext as _

from products.outbox import lag_seconds
from products.repository import ProductRepository
from search.analytics.models import Source
from search.analytics.reports import Reports
from search.overview.steps import steps_for, storefront_url
from tenants.access import member_shops, role_in
from tenants.models import Shop

_SHOPS_PER_PAGE = 10
_DAYS = 7
_STALLED_SECONDS = 120  # longer than a large import takes to index


def add_shops(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    page = Paginator(member_shops(request).order_by("name", "pk"), _SHOPS_PER_PAGE).get_page(request.GET.get("page"))
    cards = [_card(request, shop) for shop in page]
    return context | {"title": _("Your shops"), "shop_page": page, "cards": cards, "days": _DAYS}


def _card(request: HttpRequest, shop: Shop) -> dict[str, Any]:
    products, lag = ProductRepository(shop).count(), lag_seconds(shop)
    traffic = Reports(shop, _DAYS).traffic()
    steps = steps_for(shop, role_in(request, shop), products)
    return {
        "shop": shop,
        "storefront_url": storefront_url(shop),
        "products": products,
        "lag": lag,
        "stalled": lag > _STALLED_SECONDS,
        "traffic": traffic.total,
        "generated": traffic.searches_by_source[Source.GENERATED],
        "steps": steps,
        "next_step": next((step for step in steps if not step.done), None),
    }
