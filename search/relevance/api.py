"""The REST endpoints for synonyms and rules."""

from time import sleep
from typing import Any

import msgspec
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from config import limits
from products.api.serializers import WaitSerializer, checked
from search.ranking.config import Rule, SynonymSet
from search.relevance import serializers
from search.relevance.checks import row_with_id
from search.relevance.live import changing
from search.relevance.rules import delete_rule, rules_of, save_rule
from search.relevance.serializers import RuleSerializer, SynonymSerializer
from search.relevance.synonyms import delete_synonym, save_synonym, synonyms_of
from tenants.views import ShopAPIView

WAIT = [WaitSerializer]


class _MerchandisingView(ShopAPIView):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.waits = checked(WaitSerializer, request.query_params.dict())["wait"]

    def given(self, serializer: type[Serializer[Any]]) -> dict[str, Any]:
        body = serializer(data=self.request.data, partial=self.request.method == "PATCH")
        body.is_valid(raise_exception=True)
        return dict(body.validated_data)

    def page(self, name: str, rows: QuerySet[Any], serializer: type[Serializer[Any]]) -> Response:
        query = serializers.PageQuerySerializer(data=self.request.query_params)
        query.is_valid(raise_exception=True)
        page = list(rows.filter(pk__gt=query.data["after"])[: serializers.PAGE_SIZE])
        after = page[-1].pk if len(page) == serializers.PAGE_SIZE else None
        return Response({name: serializer(page, many=True).data, "next": after})

    def written(self, data: Any, status: int = 200) -> Response:
        if self.waits:
            sleep(limits.SETTINGS_CACHE_SECONDS)  # by then, every process has reloaded the shop's ranking
        return Response(data, status)

    def save_synonym(self, fields: dict[str, Any], synonym_id: int | None = None) -> Any:
        return SynonymSerializer(save_synonym(self.shop, msgspec.convert(fields, SynonymSet), synonym_id)).data

    def save_rule(self, fields: dict[str, Any]) -> Any:
        return RuleSerializer(save_rule(self.shop, msgspec.convert(fields, Rule))).data


@extend_schema(tags=["synonyms"])
class SynonymsView(_MerchandisingView):
    @extend_schema(
        operation_id="synonyms_list",
        parameters=[serializers.PageQuerySerializer],
        responses=serializers.SynonymListSerializer,
    )
    def get(self, request: Request, slug: str) -> Response:
        """List the shop's synonyms."""
        return self.page("synonyms", synonyms_of(self.shop), SynonymSerializer)

    @extend_schema(request=SynonymSerializer, parameters=WAIT, responses={201: SynonymSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Add a set of synonyms. Searches use it within two seconds, with no reindex."""
        return self.written(self.save_synonym(self.given(SynonymSerializer)), 201)


@extend_schema(tags=["synonyms"], request=SynonymSerializer, responses=SynonymSerializer)
class SynonymView(_MerchandisingView):
    def get(self, request: Request, slug: str, id: int) -> Response:
        """Read a set of synonyms."""
        return Response(SynonymSerializer(row_with_id(synonyms_of(self.shop), id)).data)

    @extend_schema(parameters=WAIT)
    def put(self, request: Request, slug: str, id: int) -> Response:
        """Replace a set of synonyms."""
        return self.written(self.save_synonym(self.given(SynonymSerializer), id))

    @extend_schema(parameters=WAIT)
    def patch(self, request: Request, slug: str, id: int) -> Response:
        """Change the given fields of a set of synonyms."""
        fields = self.given(SynonymSerializer)
        with changing(self.shop):
            stored = row_with_id(synonyms_of(self.shop), id).as_config()
            saved = self.save_synonym(msgspec.to_builtins(stored) | fields, id)
        return self.written(saved)

    @extend_schema(parameters=WAIT, responses={204: None})
    def delete(self, request: Request, slug: str, id: int) -> Response:
        """Delete a set of synonyms."""
        delete_synonym(self.shop, id)
        return self.written(None, 204)


@extend_schema(tags=["rules"])
class RulesView(_MerchandisingView):
    @extend_schema(
        operation_id="rules_list",
        parameters=[serializers.PageQuerySerializer],
        responses=serializers.RuleListSerializer,
    )
    def get(self, request: Request, slug: str) -> Response:
        """List the shop's rules."""
        return self.page("rules", rules_of(self.shop), RuleSerializer)

    @extend_schema(request=RuleSerializer, parameters=WAIT, responses={201: RuleSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Add a rule. It needs a query, a category or both, and at least one product."""
        return self.written(self.save_rule(self.given(RuleSerializer)), 201)


@extend_schema(tags=["rules"], request=RuleSerializer, responses=RuleSerializer)
class RuleView(_MerchandisingView):
    def get(self, request: Request, slug: str, id: int) -> Response:
        """Read a rule."""
        return Response(RuleSerializer(row_with_id(rules_of(self.shop), id)).data)

    @extend_schema(parameters=WAIT)
    def put(self, request: Request, slug: str, id: int) -> Response:
        """Replace a rule."""
        return self.written(
            self.save_rule(self.given(RuleSerializer) | {"id": row_with_id(rules_of(self.shop), id).pk})
        )

    @extend_schema(parameters=WAIT)
    def patch(self, request: Request, slug: str, id: int) -> Response:
        """Change the given fields of a rule."""
        fields = self.given(RuleSerializer)
        with changing(self.shop):
            stored = row_with_id(rules_of(self.shop), id).as_config()
            saved = self.save_rule(msgspec.to_builtins(stored) | fields)
        return self.written(saved)

    @extend_schema(parameters=WAIT, responses={204: None})
    def delete(self, request: Request, slug: str, id: int) -> Response:
        """Delete a rule."""
        delete_rule(self.shop, id)
        return self.written(None, 204)
