"""The product list and form. Every write goes through the repository."""

import tempfile
from functools import cached_property
from typing import Any, cast

from django.conf import settings
from django.contrib import admin
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import FileResponse, HttpRequest
from django.template.loader import render_to_string
from django.urls import URLPattern, re_path
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from unfold.decorators import display

from config import limits
from products import signals, validation
from products.admin.base import OneShopAdmin, money
from products.admin.forms import ProductForm
from products.exporting import WRITERS, export
from products.models import Product
from products.repository import ProductRepository

_FOUND = 500


class CappedPaginator(Paginator):  # type: ignore[type-arg]
    """Counting and skipping take time in proportion to the catalogue. Past this window, one searches."""

    @cached_property
    def count(self) -> int:
        return int(self.object_list.order_by()[: limits.RESULT_WINDOW].count())  # type: ignore[attr-defined]


@admin.register(Product)
class ProductAdmin(OneShopAdmin):
    form = ProductForm
    change_list_template = "products/list.html"
    list_display = ("product", "sku", "price_shown", "stock_shown", "variant_count", "status_shown")
    list_filter = ("status",)
    list_per_page = 50
    search_fields = ("name",)
    search_help_text = _("Name or SKU")
    sortable_by = ("sku",)
    ordering = ("-id",)
    paginator = CappedPaginator
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    list_disable_select_all = True  # "select all" would mean more than the capped count says
    actions = ("activate", "deactivate")
    readonly_fields = ("variant_table",)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.export_view)
        download = re_path(rf"^export\.(?P<file_format>{'|'.join(WRITERS)})$", view, name="products_product_export")
        return [download, *super().get_urls()]

    def export_view(self, request: HttpRequest, file_format: str) -> FileResponse:
        shop = self.shop_of(request)
        file = tempfile.TemporaryFile(dir=settings.DATA_DIR)  # noqa: SIM115  (the response closes it)
        export(shop, file_format, file)
        file.seek(0)
        return FileResponse(file, as_attachment=True, filename=f"{shop.slug}-products.{file_format}")

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        shop = self.shop_of(request)
        context = {"shop": shop, "product_count": ProductRepository(shop).count(), "formats": WRITERS}
        return super().changelist_view(request, context)

    def response_action(self, request: HttpRequest, queryset: QuerySet[Product]) -> Any:
        ticked = [int(pk) for pk in request.POST.getlist(ACTION_CHECKBOX_NAME) if pk.isdecimal() and len(pk) < 19]
        return super().response_action(request, queryset.filter(pk__in=ticked))

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Product], search_term: str
    ) -> tuple[QuerySet[Product], bool]:
        if not (text := validation.code(search_term[: limits.SKU_CHARACTERS])):
            return queryset, False
        repository = ProductRepository(self.shop_of(request))
        by_code = repository.by_sku([text, *repository.owners([text]).get(text, ())[:_FOUND]])
        answers = signals.find.send(Product, shop=repository.shop, text=text, limit=_FOUND)
        ids = [record.id for record in by_code.values()] or [
            pk for _receiver, found in answers for pk in cast(list[int], found)
        ]
        return queryset.filter(pk__in=ids), False

    def get_fieldsets(self, request: HttpRequest, obj: Product | None = None) -> list[Any]:
        table = [(_("Variants"), {"fields": ["variant_table"]})] if obj and obj.record.variants else []
        if obj and not self.has_change_permission(request, obj):
            return [(None, {"fields": ["shop", "sku", "name", "status", "price_shown", "stock_shown"]}), *table]
        return [
            (None, {"fields": [("shop", "sku"), "name", ("brand", "status"), "category", "description"]}),
            (_("Price and stock"), {"fields": [("price", "list_price"), ("stock", "sold")]}),
            *table,
            (_("Links and labels"), {"fields": [("url", "image_url"), ("images", "tags"), "barcode"]}),
            (_("Edit as JSON"), {"fields": ["variants", "attributes", "metadata"], "classes": ["collapse"]}),
        ]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return [*super().get_readonly_fields(request, obj), *(["sku", "price_shown", "stock_shown"] if obj else [])]

    def save_model(self, request: HttpRequest, obj: Product, form: ProductForm, change: bool) -> None:
        repository = ProductRepository(obj.shop)
        repository.upsert([form.changes])
        obj.pk = repository.require(validation.code(form.changes["sku"])).id

    def delete_model(self, request: HttpRequest, obj: Product) -> None:
        ProductRepository(obj.shop).delete([obj.sku])

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Product]) -> None:
        ProductRepository(self.shop_of(request)).delete([product.sku for product in queryset])

    @admin.action(description=_("Show in the shop"), permissions=["change"])
    def activate(self, request: HttpRequest, queryset: QuerySet[Product]) -> None:
        self._set_status(request, queryset, Product.Status.ACTIVE)

    @admin.action(description=_("Hide from the shop"), permissions=["change"])
    def deactivate(self, request: HttpRequest, queryset: QuerySet[Product]) -> None:
        self._set_status(request, queryset, Product.Status.INACTIVE)

    def _set_status(self, request: HttpRequest, queryset: QuerySet[Product], status: str) -> None:
        changes = [{"sku": product.sku, "status": status} for product in queryset]
        counts = ProductRepository(self.shop_of(request)).upsert(changes)
        self.message_user(request, _("Products changed: %(count)d.") % {"count": counts.updated})

    @admin.display(description=_("Product"))
    def product(self, product: Product) -> str:
        image = product.record.image_url
        picture = format_html('<img src="{}" alt="" loading="lazy">', image) if image else ""
        return format_html('<span class="product-cell"><i>{}</i>{}</span>', picture, product.name)

    @admin.display(description=_("Price"))
    def price_shown(self, product: Product) -> str:
        record = product.record
        prices = sorted({price for variant in record.variants if (price := variant.price or record.price)})
        if len(prices) > 1:
            return f"{money(prices[0], product.shop)} – {money(prices[-1], product.shop)}"
        return money(prices[0] if prices else record.price, product.shop)

    @admin.display(description=_("Stock"))
    def stock_shown(self, product: Product) -> object:
        stocks = [variant.stock for variant in product.record.variants] or [product.record.stock]
        return _("In stock") if None in stocks else sum(filter(None, stocks)) or _("Sold out")

    @admin.display(description=_("Variants"))
    def variant_count(self, product: Product) -> int | None:
        return len(product.record.variants) or None

    @display(description=_("Status"), label={Product.Status.ACTIVE: "success", Product.Status.INACTIVE: "warning"})  # type: ignore[untyped-decorator]
    def status_shown(self, product: Product) -> tuple[str, str]:
        return product.status, product.get_status_display()

    @admin.display(description=_("Variants"))
    def variant_table(self, product: Product) -> str:
        rows = [
            (variant, money(variant.price or product.record.price, product.shop)) for variant in product.record.variants
        ]
        return render_to_string("products/variants.html", {"rows": rows})
