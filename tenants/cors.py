"""Lets the sites that a shop lists call its API from a browser. No cookie is ever allowed across sites."""

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.cache import patch_vary_headers

from tenants.access import admitted_shop, shop_by_slug

PREFLIGHT_HEADERS = {
    "Access-Control-Allow-Methods": "GET, POST",
    "Access-Control-Allow-Headers": (
        "authorization, content-type, x-algolia-agent, x-algolia-api-key, x-algolia-application-id"
    ),
    "Access-Control-Max-Age": "7200",
}


def preflight(request: HttpRequest) -> HttpResponse | None:
    if request.method == "OPTIONS" and "HTTP_ACCESS_CONTROL_REQUEST_METHOD" in request.META:
        return HttpResponse(status=204, headers=PREFLIGHT_HEADERS)
    return None


def allow_listed_origin(request: HttpRequest, response: HttpResponseBase, origin: str) -> None:
    patch_vary_headers(response, ["Origin"])
    if _is_listed(request, origin):
        response["Access-Control-Allow-Origin"] = origin
        response["Access-Control-Expose-Headers"] = "Retry-After"


def _is_listed(request: HttpRequest, origin: str) -> bool:
    shop = admitted_shop(request)
    if request.path_info.startswith("/1/"):
        # Only the key names the shop here. Without one, the answer is a preflight or a refusal, and holds no data.
        if shop is None:
            return True
    elif not request.path_info.startswith("/api/v1/shops/"):
        return False
    elif shop is None and request.resolver_match:
        shop = shop_by_slug(request.resolver_match.kwargs.get("slug", ""))
    return shop is not None and (origin in shop.origins or "*" in shop.origins)
