"""The middleware that every request meets. Searches go from here straight to their view.

Sessions, CSRF tokens, messages and language negotiation cost as much as a search, and only the admin uses them. A
session that reaches the direct paths may only read, which is why they need no CSRF token.
"""

import logging
from collections.abc import Callable
from functools import lru_cache, partial
from io import BytesIO
from time import perf_counter
from typing import Any

from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.auth.models import AnonymousUser
from django.contrib.sessions.backends.db import SessionStore
from django.core.exceptions import DisallowedHost
from django.core.handlers.exception import response_for_exception
from django.http import HttpRequest, HttpResponseBase
from django.template.response import SimpleTemplateResponse
from django.urls import Resolver404, ResolverMatch, resolve
from django.utils import translation
from django.utils.functional import SimpleLazyObject

from config import limits
from config.errors import Refusal, TooLarge
from operations import metrics
from operations.failures import expected_refusal, refusal_response
from tenants import cors
from tenants.access import admitted_shop
from tenants.rates import seconds_until_reset

logger = logging.getLogger("shelfrank.requests")

DIRECT_PATHS = ("/api/v1/", "/s/", "/1/", "/es/", "/demo/", "/healthz", "/metrics")
PROBE_PATHS = ("/healthz", "/metrics")  # load balancers and scrapers call these by address
SLOW_SECONDS = 1.0
# The admin's theme evaluates expressions and sets inline styles. Products' images may be anywhere.
PAGE_POLICY = (
    "default-src 'self'; script-src 'self' 'unsafe-eval'; style-src 'self' 'unsafe-inline'; img-src * data:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
_ANONYMOUS = AnonymousUser()


class Gateway:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self._other_middleware = get_response
        self._allowed_host: str | None = None

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        started = perf_counter()
        try:
            response = self._answer(request)
        except Exception as error:
            response = self.process_exception(request, error) or response_for_exception(request, error)
        if response.status_code in (429, 503):
            response.setdefault("Retry-After", str(seconds_until_reset() if response.status_code == 429 else 2))
        _record(request, response.status_code, perf_counter() - started)
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponseBase | None:
        refusal = expected_refusal(error)
        return refusal_response(request, refusal) if refusal else None

    def _answer(self, request: HttpRequest) -> HttpResponseBase:
        if request.META.get("HTTP_HOST", "") != self._allowed_host and request.path_info not in PROBE_PATHS:
            self._check_host(request)
        if "HTTP_TRANSFER_ENCODING" in request.META:
            _read_chunked_body(request)
        match = _resolve(request.path_info) if request.path_info.startswith(DIRECT_PATHS) else None
        if match is None:
            return self._answer_page(request)
        request.resolver_match = match
        if origin := request.META.get("HTTP_ORIGIN"):
            response = cors.preflight(request) or self._call_view(request, match)
            cors.allow_listed_origin(request, response, origin)
            return response
        return self._call_view(request, match)

    def _call_view(self, request: HttpRequest, match: ResolverMatch) -> HttpResponseBase:
        request.user = _user_of(request)
        try:
            response: HttpResponseBase = match.func(request, *match.args, **match.kwargs)
        except Refusal as refusal:
            return refusal_response(request, refusal)
        return response.render() if isinstance(response, SimpleTemplateResponse) else response

    def _answer_page(self, request: HttpRequest) -> HttpResponseBase:
        response = self._other_middleware(request)
        # Django leaves the page's language active, and this thread's next request may take a direct path.
        translation.deactivate()
        response.setdefault("Content-Security-Policy", PAGE_POLICY)
        return response

    def _check_host(self, request: HttpRequest) -> None:
        try:
            request.get_host()
        except DisallowedHost:
            raise Refusal("This host name is not served. Add it to SHELFRANK_ALLOWED_HOSTS.", "Host") from None
        self._allowed_host = request.META.get("HTTP_HOST")


@lru_cache(maxsize=512)
def _resolve(path: str) -> ResolverMatch | None:
    try:
        return resolve(path)
    except Resolver404:
        return None


def _user_of(request: HttpRequest) -> Any:
    if "HTTP_COOKIE" not in request.META or settings.SESSION_COOKIE_NAME not in request.COOKIES:
        return _ANONYMOUS
    request.session = SessionStore(request.COOKIES[settings.SESSION_COOKIE_NAME])
    return SimpleLazyObject(partial(get_user, request))


def _read_chunked_body(request: HttpRequest) -> None:
    # Django takes a body with no Content-Length for an empty one.
    body = request.META["wsgi.input"].read(limits.BODY_BYTES + 1)
    if len(body) > limits.BODY_BYTES:
        raise TooLarge(f"A body over {limits.BODY_BYTES // limits.MB} MB needs a Content-Length.", "body")
    request.META["CONTENT_LENGTH"] = str(len(body))
    vars(request)["_stream"] = BytesIO(body)


def _record(request: HttpRequest, status: int, seconds: float) -> None:
    metrics.observe_request(request.resolver_match.route if request.resolver_match else "", status, seconds)
    if status >= 500 or seconds > SLOW_SECONDS or settings.ACCESS_LOG:
        shop = admitted_shop(request)
        # Never the query string, where InstantSearch puts its key and shoppers their words.
        fields = {"method": request.method, "path": request.path, "status": status, "ms": round(seconds * 1000, 1)}
        logger.info("Answered a request.", extra=fields | {"shop": shop and shop.slug})
