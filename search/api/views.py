"""The search and suggest endpoints."""

from django.http import HttpResponse
from msgspec.structs import replace
from rest_framework.request import Request

from config.api import json_response
from config.errors import Forbidden
from search.analytics.recording import new_query_id, record_search
from search.api import schema
from search.shopper.params import parse_params, refuse_mistaken_parameters
from search.shopper.search import search
from search.shopper.suggest import suggest
from search.shopper.wire import hit_json, page_json
from tenants.clients import client_address
from tenants.views import ShopAPIView

_CATEGORIES_PER_FACET_VALUE = 5  # a tree needs room for the ancestors


class SearchView(ShopAPIView):
    admits_search_key = True

    @schema.search
    def get(self, request: Request, slug: str) -> HttpResponse:
        query = request._request.GET
        refuse_mistaken_parameters(query)
        params = parse_params(query)
        if params.explain and not self.caller.may_explain:
            raise Forbidden("Explaining scores needs the admin key. Use it, or leave out explain.", "explain")
        category_values = _CATEGORIES_PER_FACET_VALUE * params.facet_size
        page = search(self.shop, replace(params, category_facet_size=category_values, query_id=new_query_id()))
        if not params.cursor:
            typist = client_address(request._request) if params.prefix else ""
            record_search(self.shop, params.q, page.total, page.took_ms, "api", typist, page.query_id)
        return json_response(page_json(self.shop, page))


class SuggestView(ShopAPIView):
    admits_search_key = True

    @schema.suggest
    def get(self, request: Request, slug: str) -> HttpResponse:
        found = suggest(self.shop, request._request.GET.get("q", ""))
        products = [hit_json(self.shop, hit) for hit in found.products]
        return json_response({"queries": found.queries, "categories": found.categories, "products": products})
