"""What every endpoint under /es/ does first: admit the key, check the parameters and read the body."""

import zlib
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import wraps
from typing import TypeAlias

import msgspec
from django.http import HttpRequest, HttpResponse

from config import limits
from config.api import decode_json
from config.errors import NotFound, Refusal, TooLarge
from search.dsl.options import Illegal, Json, Malformed, shortened
from search.es.responses import es_error, es_response
from search.repository import SearchRepository
from tenants.access import bearer_secret, key_caller
from tenants.models import Shop

SCROLL_REFUSAL = (
    "[scroll] is not supported. Open a point in time with POST /es/SLUG/_pit?keep_alive=1m,"
    " and page through the PIT with [search_after]."
)

_GZIP = zlib.MAX_WBITS | 16


class WrongMethod(Refusal):
    status = 405


@dataclass(slots=True)
class Call:
    shop: Shop
    body: Json
    parameters: dict[str, str]

    def repository(self, snapshot: str | None = None) -> SearchRepository:
        return SearchRepository(self.shop, snapshot, include_inactive=True)


Handler: TypeAlias = Callable[..., Json | tuple[Json, int]]  # the answer, with its status unless that is 200
View: TypeAlias = Callable[..., HttpResponse]


def endpoint(methods: Collection[str], parameters: Collection[str] = ()) -> Callable[[Handler], View]:
    """Admits an admin key to its own shop, and calls the handler with a Call and the path's other parts."""

    def decorate(handler: Handler) -> View:
        @wraps(handler)
        def view(request: HttpRequest, slug: str | None = None, **parts: str) -> HttpResponse:
            given = request.GET.dict() if request.META.get("QUERY_STRING") else {}
            pretty = given.pop("pretty", "false") != "false"
            try:
                shop = key_caller(request, bearer_secret(request), slug, admin=True).shop
                if request.method not in methods:
                    raise WrongMethod(f"This path takes {' or '.join(methods)}.")
                _refuse_unknown(given, parameters)
                answer = handler(Call(shop, _body(request), given), **parts)
                response = es_response(*answer) if isinstance(answer, tuple) else es_response(answer)
            except Refusal as refusal:
                response = es_error(refusal)
                if isinstance(refusal, WrongMethod):
                    response["Allow"] = ", ".join(methods)
            if pretty:
                response.content = msgspec.json.format(response.content) + b"\n"
            return response

        return view

    return decorate


def unsupported(request: HttpRequest, path: str) -> HttpResponse:
    refusal: Refusal = NotFound(
        f"[{shortened(request.path)}] is not supported. Under /es/SLUG/ there are _search, _count, _explain/SKU, _pit,"
        " _rank_eval and _analyze. Products are written through /api/v1/."
    )
    if "_search/scroll" in path:
        refusal = Illegal(SCROLL_REFUSAL)
    return es_error(refusal)


def _refuse_unknown(given: dict[str, str], parameters: Collection[str]) -> None:
    for name in given:
        if name == "scroll":
            raise Illegal(SCROLL_REFUSAL, name)
        if name not in parameters:
            known = ", ".join(sorted((*parameters, "pretty")))
            raise Illegal(f"The parameter [{shortened(name)}] is not supported. This path takes: {known}.", name)


def _body(request: HttpRequest) -> Json:
    raw = request.read(limits.DSL_BODY_BYTES + 1)
    if raw and len(raw) <= limits.DSL_BODY_BYTES and request.META.get("HTTP_CONTENT_ENCODING") == "gzip":
        try:
            raw = zlib.decompressobj(_GZIP).decompress(raw, limits.DSL_BODY_BYTES + 1)
        except zlib.error:
            raise Malformed("The body is not gzip, although Content-Encoding says so.", "body") from None
    if len(raw) > limits.DSL_BODY_BYTES:
        raise TooLarge(f"The body is over {limits.DSL_BODY_BYTES // limits.MB} MB. Send a smaller request.", "body")
    body = decode_json(raw) if raw.strip() else {}
    if not isinstance(body, dict):
        raise Malformed("The body must be a JSON object.", "body")
    return body
