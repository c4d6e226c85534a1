"""The two endpoints of Algolia's protocol that InstantSearch calls. The key names the shop."""

from collections.abc import Callable
from functools import wraps
from itertools import zip_longest
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt

from config.api import JSONParser, json_response
from config.errors import Refusal, Unauthenticated
from search.analytics.recording import ShopperEvent, record_events
from search.instantsearch.answers import Batch, sort_of
from search.instantsearch.protocol import Events, read, read_searches
from tenants.access import key_caller
from tenants.clients import client_address
from tenants.models import Shop

KEY = "x-algolia-api-key"


def _endpoint(handle: Callable[[HttpRequest, Shop, Any], dict[str, Any]]) -> Callable[[HttpRequest], HttpResponse]:
    @csrf_exempt
    @wraps(handle)
    def respond(request: HttpRequest) -> HttpResponse:
        if request.method != "POST":
            response = _error("Send this request with POST.", 405)
            response["Allow"] = "POST"
            return response
        # Browsers put the key in the query string, and call the body text/plain, to spare a preflight.
        secret = next((sent[0] for name, sent in request.GET.lists() if name.lower() == KEY), request.headers.get(KEY))
        try:
            shop = key_caller(request, secret or "", None, admin=False).shop
            return json_response(handle(request, shop, JSONParser().parse(request)))  # type: ignore[arg-type]
        except Unauthenticated:
            return _error(f"Send one of the shop's search keys as {KEY}.", 403)
        except Refusal as refusal:
            return _error(refusal.message, refusal.status)

    return respond


def _error(message: str, status: int) -> HttpResponse:
    return json_response({"message": message, "status": status}, status)


@_endpoint
def queries(request: HttpRequest, shop: Shop, body: Any) -> dict[str, Any]:
    typist = f"{client_address(request)} {request.headers.get('user-agent', '')[:200]}"
    return {"results": Batch(shop, typist).answer(read_searches(body))}


@_endpoint
def events(request: HttpRequest, shop: Shop, body: Any) -> dict[str, Any]:
    sent = [event for event in read(body, Events).events if event.type in ("click", "conversion")]
    for event in sent:
        sort_of(shop, event.index)
    record_events(
        shop,
        [
            ShopperEvent(event.type, event.query_id, sku, position)
            for event in sent
            for sku, position in zip_longest(event.skus, event.positions[: len(event.skus)])
        ],
    )
    return {"status": 200, "message": "OK"}
