"""Who may reach which shop. Every view gets its shop from one of these helpers."""

from contextlib import AbstractContextManager
from dataclasses import dataclass

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.db.models.signals import post_delete, post_save
from django.http import Http404, HttpRequest

from config.errors import Forbidden, Unauthenticated
from config.memo import Memo
from tenants.models import ApiKey, Membership, Shop
from tenants.rates import count_request
from tenants.scope import across_shops, shop_scope, shops_scope

Role = Membership.Role
_ADMITTED_SHOP = "shelfrank.shop"


@dataclass(frozen=True, slots=True)
class Caller:
    shop: Shop
    key: ApiKey | None  # None for a signed-in member

    @property
    def may_explain(self) -> bool:
        return self.shop.explain_public or self.key is None or self.key.kind == ApiKey.Kind.ADMIN


@Memo
def shop_by_slug(slug: str) -> Shop | None:
    return Shop.objects.filter(slug=slug).first()


@Memo
def key_by_secret(secret: str) -> ApiKey | None:
    with across_shops():
        live_keys = ApiKey.objects.filter(revoked_at=None).select_related("shop")
        return live_keys.filter(digest=ApiKey.digest_of(secret)).first()


for _signal in (post_save, post_delete):
    _signal.connect(shop_by_slug.clear, Shop)
    _signal.connect(key_by_secret.clear, Shop)
    _signal.connect(key_by_secret.clear, ApiKey)


def bearer_secret(request: HttpRequest) -> str:
    scheme, _, secret = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
    return str(secret.strip()) if scheme.lower() in ("bearer", "apikey") else ""


def live_key(request: HttpRequest, secret: str) -> ApiKey:
    """The key that the request carries, of any kind. Counts the request against the rate limits."""
    key = key_by_secret(secret) if secret else None
    request.META[_ADMITTED_SHOP] = shop = key.shop if key else None
    count_request(request, shop, key)
    if key is None:
        raise Unauthenticated("Send a valid API key as 'Authorization: Bearer KEY'.", "Authorization")
    return key


def admitted_shop(request: HttpRequest) -> Shop | None:
    """The shop whose key or storefront the request has used."""
    return request.META.get(_ADMITTED_SHOP)


def operator_key(request: HttpRequest, secret: str) -> ApiKey:
    key = live_key(request, secret)
    if key.kind != ApiKey.Kind.OPERATOR:
        raise Forbidden("This needs an operator key. Make one with `create_operator_key`.", "Authorization")
    return key


def key_caller(request: HttpRequest, secret: str, slug: str | None, *, admin: bool) -> Caller:
    """Admits a key to its own shop. With no slug, the shop is the key's."""
    key = live_key(request, secret)
    if key.shop is None or slug not in (None, key.shop.slug):
        raise Forbidden("This key does not belong to this shop. Use one of the shop's own keys.", "Authorization")
    if key.shop.suspended:
        raise Forbidden("This shop is suspended. Ask the operator to resume it.", code="suspended")
    if admin and key.kind != ApiKey.Kind.ADMIN:
        raise Forbidden("A search key cannot do this. Use the shop's admin key.", "Authorization")
    return Caller(key.shop, key)


def public_shop(request: HttpRequest, slug: str) -> Shop:
    """The shop behind a storefront page."""
    shop = shop_by_slug(slug)
    if shop is None or shop.suspended or not shop.storefront_enabled:
        raise Http404
    request.META[_ADMITTED_SHOP] = shop
    count_request(request, shop)
    return shop


def role_in(request: HttpRequest, shop: Shop) -> str | None:
    user = request.user
    if not user.is_active:
        return None
    if user.is_superuser:
        return Role.OWNER
    with shop_scope(shop):
        return Membership.objects.filter(user=user).values_list("role", flat=True).first()


def member_shops(request: HttpRequest, role: str = Role.VIEWER) -> QuerySet[Shop]:
    """The shops where the signed-in user has at least this role."""
    if request.user.is_superuser:
        return Shop.objects.all()
    with across_shops():
        memberships = Membership.objects.filter(user=request.user.pk, role__in=_at_least(role))
        return Shop.objects.filter(pk__in=memberships.values("shop"))


def member_scope(request: HttpRequest) -> AbstractContextManager[None]:
    """The scope of the admin's lists and forms, which span the signed-in user's shops."""
    return across_shops() if request.user.is_superuser else shops_scope(list(member_shops(request)))


def member_shop(request: HttpRequest, slug: str, role: str = Role.VIEWER) -> Shop:
    """The shop behind an admin page: 404 for an outsider, 403 for a member without the role."""
    shop = Shop.objects.filter(slug=slug).first()
    held = role_in(request, shop) if shop else None
    if shop is None or held is None:
        raise Http404
    if held not in _at_least(role):
        raise PermissionDenied
    return shop


def _at_least(role: str) -> list[str]:
    return Role.values[Role.values.index(role) :]
