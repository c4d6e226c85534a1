"""The base of every admin page over rows that belong to a shop."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import admin
from django.db.models import Model, QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase
from django.template.response import SimpleTemplateResponse
from django.urls import URLPattern
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods
from unfold.admin import ModelAdmin

from tenants.access import Role, member_scope, member_shops
from tenants.models import Shop
from tenants.scope import across_shops


class ShopFilter(admin.SimpleListFilter):
    """`?shop=SLUG`. Django's own filter would list every shop's name."""

    title = _("shop")
    parameter_name = "shop"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return list(member_shops(request).order_by("name").values_list("slug", "name"))

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(shop__slug=self.value()) if self.value() else queryset


class MemberAdmin(ModelAdmin):  # type: ignore[misc]
    """Shows the rows of the member's shops, and lets them change those where they hold `change_role`."""

    view_role: str = Role.VIEWER
    change_role: str = Role.EDITOR
    shop_column = "shop_id"

    def get_urls(self) -> list[URLPattern]:
        patterns: list[URLPattern] = super().get_urls()
        for pattern in patterns:
            pattern.callback = _in_member_scope(pattern.callback)
        return patterns

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        # A list's actions check no permission row by row, so they are given only the rows that they may change.
        page = request.resolver_match.url_name if request.resolver_match else None
        acting = request.method == "POST" and str(page).endswith("_changelist")
        shops = member_shops(request, self.change_role if acting else self.view_role)
        with across_shops():
            rows: QuerySet[Any] = super().get_queryset(request)
        return rows if request.user.is_superuser else rows.filter(**{f"{self.shop_column}__in": shops})

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> Any:
        if (row := super().get_object(request, object_id, from_field)) is None:
            raise Http404
        return row

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def has_view_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return self.holds(request, self.view_role, obj)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.holds(request, self.change_role)

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return self.holds(request, self.change_role, obj)

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return self.holds(request, self.change_role, obj)

    def holds(self, request: HttpRequest, role: str, row: Model | None = None) -> bool:
        """Whether the member has this role in the row's shop or, with no row, in any shop."""
        if request.user.is_superuser:
            return True
        # One page asks dozens of times.
        known: dict[str, set[int]] = vars(request).setdefault("shops_by_role", {})
        if role not in known:
            known[role] = set(member_shops(request, role).values_list("pk", flat=True))
        return getattr(row, self.shop_column) in known[role] if row else bool(known[role])


class ShopOwnedAdmin(MemberAdmin):
    """Adds the shop filter, and a shop field that offers the member's shops and never changes afterwards."""

    def get_list_filter(self, request: HttpRequest) -> list[Any]:
        return [ShopFilter, *(other for other in super().get_list_filter(request) if other != "shop")]

    def get_readonly_fields(self, request: HttpRequest, obj: Model | None = None) -> list[str]:
        return [*super().get_readonly_fields(request, obj), *(["shop"] if obj else [])]

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.related_model is Shop:
            shops = member_shops(request, self.change_role).order_by("name")
            kwargs.update(
                queryset=shops, initial=shops.filter(slug=request.session.get("shop")).first() or shops.first()
            )
        return super().formfield_for_foreignkey(db_field, request, **kwargs)


def _in_member_scope(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    @require_http_methods(["GET", "HEAD", "POST"])
    @wraps(view)
    def scoped(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        with member_scope(request):
            response = view(request, *args, **kwargs)
            # Templates run queries too.
            return response.render() if isinstance(response, SimpleTemplateResponse) else response

    return scoped
