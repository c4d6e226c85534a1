"""The list of shops, which is the operator's overview, and each shop's settings."""

from typing import Any

from django.contrib import admin
from django.db.models import OuterRef, Subquery
from django.http import HttpRequest
from django.template.defaultfilters import filesizeformat
from django.urls import reverse
from django.utils.formats import number_format
from django.utils.html import format_html
from django.utils.timesince import timesince
from django.utils.translation import gettext_lazy as _

from config.errors import Unavailable
from products import outbox
from products.models import ImportJob, OutboxEntry
from products.repository import ProductRepository
from search.indexing.status import index_size
from tenants.access import Role
from tenants.admin_base import MemberAdmin
from tenants.forms import ShopForm
from tenants.models import Shop
from tenants.scope import across_shops, shop_scope
from tenants.shops import delete_shop


@admin.register(Shop)
class ShopAdmin(MemberAdmin):
    shop_column = "pk"
    change_role = Role.OWNER
    form = ShopForm
    list_display = ("name", "slug", "products", "index", "lag", "last_import", "state", "open_link")
    list_filter = ("suspended", "language")
    list_per_page = 50
    search_fields = ("name", "slug")
    ordering = ("name",)
    actions = None
    fieldsets = (
        (None, {"fields": ("name", "slug", "language", "currency", "suspended")}),
        (_("Storefront"), {"fields": ("storefront_enabled", "logo_url", "colour", "show_sold", "explain_public")}),
        (_("Your own site"), {"fields": ("origins", "product_url_template")}),
    )

    def get_queryset(self, request: HttpRequest) -> Any:
        with across_shops():
            waiting = OutboxEntry.objects.filter(shop=OuterRef("pk")).order_by("id").values("created_at")
        return super().get_queryset(request).annotate(oldest_write=Subquery(waiting[:1]))

    def get_readonly_fields(self, request: HttpRequest, obj: Shop | None = None) -> list[str]:
        return [*(["slug", "language"] if obj else []), *([] if request.user.is_superuser else ["suspended"])]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return bool(request.user.is_superuser)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return bool(request.user.is_superuser)

    def get_deleted_objects(self, objs: list[Shop], request: HttpRequest) -> tuple[Any, ...]:
        # Django would list every product.
        counts = {_("products"): sum(ProductRepository(shop).count() for shop in objs)}
        return [_("The shop's products, index, imports, keys, members, ranking and analytics.")], counts, set(), []

    def save_model(self, request: HttpRequest, obj: Shop, form: Any, change: bool) -> None:
        obj.save(update_fields=form.changed_data if change else None)

    def delete_model(self, request: HttpRequest, obj: Shop) -> None:
        delete_shop(obj)

    @admin.display(description=_("products"))
    def products(self, shop: Shop) -> str:
        return number_format(ProductRepository(shop).count(), force_grouping=True)

    @admin.display(description=_("index size"))
    def index(self, shop: Shop) -> str:
        try:
            return filesizeformat(index_size(shop))
        except Unavailable:
            return "?"  # the other columns matter most while OpenSearch is down

    @admin.display(description=_("indexing lag"), ordering="oldest_write")
    def lag(self, shop: Shop) -> Any:
        seconds = outbox.lag_seconds(shop)
        return f"{number_format(seconds, 1)} s" if seconds else _("Up to date")

    @admin.display(description=_("last import"))
    def last_import(self, shop: Shop) -> Any:
        with shop_scope(shop):
            job = ImportJob.objects.defer("report").order_by("created_at").last()
        if job is None:
            return _("None yet")
        return _("%(state)s, %(time)s ago") % {"state": job.get_state_display(), "time": timesince(job.created_at)}

    @admin.display(description=_("state"), ordering="suspended")
    def state(self, shop: Shop) -> Any:
        return _("Suspended") if shop.suspended else _("Active")

    @admin.display(description="")
    def open_link(self, shop: Shop) -> str:
        link = '<a class="text-primary-600 dark:text-primary-400" href="{}?shop={}">{}</a>'
        return format_html(link, reverse("admin:index"), shop.slug, _("Open"))
