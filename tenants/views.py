"""The bases of the REST endpoints."""

from typing import Any

from django.http import HttpRequest
from rest_framework.request import Request
from rest_framework.views import APIView

from tenants.access import Caller, bearer_secret, key_caller, role_in, shop_by_slug
from tenants.models import Shop


class KeyedAPIView(APIView):
    """Has one renderer and admits by key, so it skips DRF's negotiation, users, permissions and throttles."""

    format_kwarg = None

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        self.admit(request._request, kwargs.get("slug"))

    def admit(self, request: HttpRequest, slug: str | None) -> None:
        raise NotImplementedError


class ShopAPIView(KeyedAPIView):
    """Admits the caller before any handler runs, and gives it `self.shop`."""

    admits_search_key = False
    caller: Caller
    shop: Shop

    def admit(self, request: HttpRequest, slug: str | None) -> None:
        self.caller = self._caller(request, slug)
        self.shop = self.caller.shop

    def _caller(self, request: HttpRequest, slug: str | None) -> Caller:
        secret = bearer_secret(request)
        # A session may only read, so that no endpoint needs a CSRF token.
        if slug and not secret and self.admits_search_key and request.method == "GET":
            shop = shop_by_slug(slug)
            if shop and not shop.suspended and role_in(request, shop):
                return Caller(shop, None)
        return key_caller(request, secret, slug, admin=not self.admits_search_key)
