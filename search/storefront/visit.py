"""What every storefront view shares: its shop, its language, its headers and its error pages."""

from collections.abc import Callable
from functools import cached_property, wraps
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import get_script_prefix
from django.utils import translation
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from config.errors import Refusal
from search.shopper.types import SearchParams
from search.storefront.formats import formats_for
from search.storefront.links import query_string
from search.storefront.rendering import render
from search.storefront.theme import theme_for
from tenants.access import public_shop, role_in
from tenants.models import Shop


class Visit:
    def __init__(self, request: HttpRequest, shop: Shop) -> None:
        self.request = request
        self.shop = shop
        self.home = f"{get_script_prefix()}s/{shop.slug}/"
        self.formats = formats_for(shop.language, shop.currency)
        self.theme = theme_for(shop.colour)

    @cached_property
    def may_explain(self) -> bool:
        if self.shop.explain_public:
            return True
        # Looking for the cookie first keeps a shopper's visit free of SQL.
        return settings.SESSION_COOKIE_NAME in self.request.COOKIES and role_in(self.request, self.shop) is not None

    def link(self, params: SearchParams, **changes: Any) -> str:
        query = query_string(params, **changes)
        return f"{self.home}?{query}" if query else self.home

    def category_link(self, path: str) -> str:
        return self.link(SearchParams(categories=(path,)))

    def page(self, template: str, status: int = 200, **context: Any) -> HttpResponse:
        html = render(template, visit=self, shop=self.shop, home=self.home, formats=self.formats, **context)
        headers = {"Content-Security-Policy": self.theme.policy, "Content-Language": self.shop.language}
        return HttpResponse(html, status=status, headers=headers)


def storefront_view(*methods: str) -> Callable[[Callable[[Visit], HttpResponse]], Callable[..., HttpResponse]]:
    def decorate(view: Callable[[Visit], HttpResponse]) -> Callable[..., HttpResponse]:
        @csrf_exempt  # nothing here acts on a user's behalf
        @require_http_methods(list(methods or ("GET", "HEAD")))
        @wraps(view)
        def respond(request: HttpRequest, slug: str) -> HttpResponse:
            visit = Visit(request, public_shop(request, slug))
            with translation.override(visit.shop.language):
                try:
                    return view(visit)
                except Refusal as refusal:
                    return visit.page("refusal", refusal.status, refusal=refusal)

        return respond

    return decorate
