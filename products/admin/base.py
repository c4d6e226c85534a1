"""What the product and import pages share. Both show one shop at a time."""

from decimal import Decimal
from typing import Any

from babel.numbers import format_currency
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _

from tenants.access import Role, member_shop, member_shops
from tenants.admin_base import ShopOwnedAdmin
from tenants.models import Shop


def money(amount: Decimal | float | None, shop: Shop) -> str:
    return format_currency(amount, shop.currency, locale=shop.language) if amount else _("Contact us")


class OneShopAdmin(ShopOwnedAdmin):
    class Media:
        css = {"all": ("workbench/workbench.css", "products/products.css")}

    def shop_of(self, request: HttpRequest, role: str = Role.VIEWER) -> Shop:
        """The shop in the address, or else the one that the member was last in."""
        shops = member_shops(request).order_by("name")
        if slug := request.GET.get("shop"):
            return member_shop(request, slug.replace("\0", ""), role)
        if (shop := shops.filter(slug=request.session.get("shop")).first() or shops.first()) is None:
            raise PermissionDenied
        return member_shop(request, shop.slug, role)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        rows = super().get_queryset(request).prefetch_related("shop")
        # Within one shop, an index gives the rows in order. Across several, the database would sort them all.
        is_list = request.resolver_match and str(request.resolver_match.url_name).endswith("_changelist")
        return rows.filter(shop=self.shop_of(request)) if is_list else rows
