"""The base of every REST endpoint under /api/v1/shops/SLUG/."""

from typing import Any

from rest_framework.request import Request
from rest_framework.views import APIView

from tenants.access import Caller, bearer_secret, key_caller, role_in, shop_by_slug
from tenants.models import Shop


class ShopAPIView(APIView):
    """Admits the caller before any handler runs, and gives it `self.shop`."""

    admits_search_key = False
    caller: Caller
    shop: Shop

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.caller = self._admit(request, kwargs["slug"])
        self.shop = self.caller.shop

    def perform_authentication(self, request: Request) -> None:
        """Keys are not users; this leaves the session's user for `_admit` to look at."""

    def _admit(self, request: Request, slug: str) -> Caller:
        secret = bearer_secret(request._request)
        # A session may only read, so that no endpoint needs a CSRF token.
        if not secret and self.admits_search_key and request.method == "GET":
            shop = shop_by_slug(slug)
            if shop and not shop.suspended and role_in(request._request, shop):
                return Caller(shop, None)
        return key_caller(request._request, secret, slug, admin=not self.admits_search_key)
