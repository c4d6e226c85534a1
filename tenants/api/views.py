"""The operator API: shops, their keys and their members. Every write may be repeated."""

from typing import Any

from django.db import transaction
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.utils.crypto import salted_hmac
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from config.errors import Conflict, Forbidden, NotFound
from tenants import shops
from tenants.access import bearer_secret, key_by_secret, key_caller, operator_key
from tenants.api import serializers
from tenants.models import ApiKey, Membership, Shop
from tenants.scope import shop_scope
from tenants.views import KeyedAPIView

ONLY_OWNER = OpenApiResponse(description="The shop would be left with no owner.")


class ManagingView(KeyedAPIView):
    """Admits an operator key, or the admin key of the shop in the path."""

    shop: Shop

    def admit(self, request: HttpRequest, slug: str | None) -> None:
        self.secret = bearer_secret(request)
        key = key_by_secret(self.secret)
        self.is_operator = slug is None or (key is not None and key.kind == ApiKey.Kind.OPERATOR)
        if self.is_operator:
            operator_key(request, self.secret)
        else:
            key_caller(request, self.secret, slug, admin=True)
        if slug:
            # Not the cached row: it may be stale, and searches share it.
            if (shop := Shop.objects.filter(slug=slug).first()) is None:
                raise NotFound(f"There is no shop '{slug}'.", "slug")
            self.shop = shop

    def valid(self, serializer: type[Serializer[Any]]) -> dict[str, Any]:
        checked = serializer(data=self.request.data, partial=self.request.method == "PATCH")
        checked.is_valid(raise_exception=True)
        return dict(checked.validated_data)

    def repeatable_secret(self, *request_identity: str) -> str:
        """The same request from the same key gives the same digits, so a retry can be answered without storing them."""
        return salted_hmac(
            __name__, repr((self.secret, self.shop.uid, request_identity)), algorithm="sha256"
        ).hexdigest()


@extend_schema(tags=["shops"])
class ShopsView(ManagingView):
    @extend_schema(
        operation_id="shops_list",
        parameters=[serializers.ShopQuerySerializer],
        responses=serializers.ShopListSerializer,
    )
    def get(self, request: Request) -> Response:
        """List shops. Needs an operator key."""
        query = serializers.ShopQuerySerializer(data=request.query_params)
        query.is_valid(raise_exception=True)
        page = list(Shop.objects.filter(slug__gt=query.data["after"]).order_by("slug")[: serializers.PAGE_SIZE])
        after = page[-1].slug if len(page) == serializers.PAGE_SIZE else None
        return Response(serializers.ShopListSerializer({"shops": page, "next": after}).data)

    @extend_schema(
        request=serializers.NewShopSerializer,
        responses={
            201: serializers.NewShopSerializer,
            200: serializers.NewShopSerializer,
            409: OpenApiResponse(description="A shop with this slug has other settings."),
        },
    )
    def post(self, request: Request) -> Response:
        """Create a shop with a search key and an admin key. Needs an operator key.

        A repeat answers 200 with the same keys. They are null if revoked since, or made for another caller.
        """
        fields = self.valid(serializers.NewShopSerializer)
        with transaction.atomic():
            try:
                self.shop, is_new = shops.create_shop(**fields), True
            except Conflict:
                self.shop, is_new = Shop.objects.get(slug=fields["slug"]), False
                if any(getattr(self.shop, name) != value for name, value in fields.items()):
                    raise
            keys = {f"{kind}_key": self._first_key(kind, is_new) for kind, _ in ApiKey.SHOP_KINDS}
        return Response(serializers.ShopSerializer(self.shop).data | keys, 201 if is_new else 200)

    def _first_key(self, kind: str, is_new: bool) -> str | None:
        key = ApiKey(shop=self.shop, kind=kind)
        secret = key.set_secret(self.repeatable_secret("first key", kind))
        if is_new:
            key.save()
        with shop_scope(self.shop):
            return secret if ApiKey.objects.filter(digest=key.digest, revoked_at=None).exists() else None


@extend_schema(tags=["shops"], request=serializers.ShopSerializer, responses=serializers.ShopSerializer)
class ShopView(ManagingView):
    def get(self, request: Request, slug: str) -> Response:
        """Read a shop's settings."""
        return Response(serializers.ShopSerializer(self.shop).data)

    def patch(self, request: Request, slug: str) -> Response:
        """Change a shop's settings. Only an operator key may suspend or resume it."""
        fields = self.valid(serializers.ShopSerializer)
        if "suspended" in fields and not self.is_operator:
            raise Forbidden("Only an operator key may suspend or resume a shop.", "suspended")
        shops.change_shop(self.shop, **fields)
        return self.get(request, slug)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str) -> Response:
        """Delete a shop with its products, index, files, keys and analytics. Needs an operator key."""
        if not self.is_operator:
            raise Forbidden("Only an operator key may delete a shop.", "Authorization")
        shops.delete_shop(self.shop)
        return Response(status=204)


@extend_schema(tags=["keys"])
class KeysView(ManagingView):
    @extend_schema(operation_id="keys_list", responses=serializers.KeyListSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """List a shop's keys, without their secrets."""
        with shop_scope(self.shop):
            return Response(serializers.KeyListSerializer({"keys": ApiKey.objects.order_by("pk")}).data)

    @extend_schema(
        request=serializers.NewKeySerializer,
        parameters=[OpenApiParameter("Idempotency-Key", location="header", description="Any text unique to this key.")],
        responses={201: serializers.NewKeySerializer, 200: serializers.NewKeySerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        """Make a key. A repeat with the same `Idempotency-Key` answers 200 with the same key."""
        fields = self.valid(serializers.NewKeySerializer)
        draft, token = ApiKey(**fields), request.headers.get("Idempotency-Key")
        secret = draft.set_secret(self.repeatable_secret("key", draft.kind, token) if token else "")
        with shop_scope(self.shop):
            defaults = fields | {"ending": draft.ending}
            key, is_new = ApiKey.objects.get_or_create(shop=self.shop, digest=draft.digest, defaults=defaults)
        return Response(serializers.KeySerializer(key).data | {"key": secret}, 201 if is_new else 200)


@extend_schema(tags=["keys"], request=serializers.KeySerializer, responses=serializers.KeySerializer)
class KeyView(ManagingView):
    def patch(self, request: Request, slug: str, id: int) -> Response:
        """Rename a key, or give it its own rate limit."""
        key, fields = _row(ApiKey, self.shop, id), self.valid(serializers.KeySerializer)
        for name, value in fields.items():
            setattr(key, name, value)
        key.save(update_fields=list(fields))
        return Response(serializers.KeySerializer(key).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, id: int) -> Response:
        """Revoke a key. It stops working within two seconds, and stays in the list."""
        _row(ApiKey, self.shop, id).revoke()
        return Response(status=204)


@extend_schema(tags=["members"])
class MembersView(ManagingView):
    @extend_schema(operation_id="members_list", responses=serializers.MemberListSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """List the people who may sign in to the shop's admin."""
        with shop_scope(self.shop):
            members = Membership.objects.select_related("user").order_by("pk")
            return Response(serializers.MemberListSerializer({"members": members}).data)

    @extend_schema(
        request=serializers.NewMemberSerializer,
        responses={
            201: serializers.NewMemberSerializer,
            200: serializers.NewMemberSerializer,
            409: OpenApiResponse(description="No owner would be left, or only an operator may add this account."),
        },
    )
    def post(self, request: Request, slug: str) -> Response:
        """Add a member, or set the role of one. A repeat gives the same password until the member changes it."""
        fields = self.valid(serializers.NewMemberSerializer)
        email = shops.account_name(fields["user"]["username"])
        shops.check_account_is_known(email, None if self.is_operator else [self.shop])
        with shop_scope(self.shop):
            was_member = Membership.objects.filter(user__username=email).exists()
        password = self.repeatable_secret("password", email)[:20]
        member, is_new_account = shops.set_member(self.shop, email, fields["role"], password)
        shown = password if is_new_account or member.user.check_password(password) else None
        return Response(serializers.MemberSerializer(member).data | {"password": shown}, 200 if was_member else 201)


@extend_schema(tags=["members"], request=serializers.MemberSerializer)
class MemberView(ManagingView):
    @extend_schema(responses={200: serializers.MemberSerializer, 409: ONLY_OWNER})
    def patch(self, request: Request, slug: str, id: int) -> Response:
        """Change a member's role."""
        member = _row(Membership, self.shop, id)
        shops.change_role(member, self.valid(serializers.MemberSerializer).get("role", member.role))
        return Response(serializers.MemberSerializer(member).data)

    @extend_schema(responses={204: None, 409: ONLY_OWNER})
    def delete(self, request: Request, slug: str, id: int) -> Response:
        """Remove a member, and their account if it is in no other shop."""
        shops.remove_member(_row(Membership, self.shop, id))
        return Response(status=204)


def _row(model: type[ApiKey] | type[Membership], shop: Shop, id: int) -> Any:
    with shop_scope(shop):
        return get_object_or_404(model, pk=id)
