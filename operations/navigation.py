"""The admin's sidebar. It shows one shop at a time: the one that the member last named in an address."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from tenants.access import Role, member_shops, role_in
from tenants.models import Shop

SWITCHER_SHOPS = 12  # the list of shops has the rest


class RememberShop(MiddlewareMixin):
    def process_view(
        self, request: HttpRequest, view: Callable[..., HttpResponseBase], args: Any, kwargs: dict[str, Any]
    ) -> None:
        slug = kwargs.get("slug") or request.GET.get("shop", "")
        if not slug or not request.user.is_authenticated or slug == request.session.get("shop"):
            return
        if slug in member_shops(request).values_list("slug", flat=True):
            request.session["shop"] = slug


def current_shop(request: HttpRequest) -> Shop | None:
    if "current_shop" not in vars(request):
        shops = member_shops(request).order_by("name")
        vars(request)["current_shop"] = shops.filter(slug=request.session.get("shop")).first() or shops.first()
    shop: Shop | None = vars(request)["current_shop"]
    return shop


def header(request: HttpRequest) -> str:
    shop = current_shop(request)
    return shop.name if shop else _("No shop yet")


def storefront_url(request: HttpRequest) -> str | None:
    shop = current_shop(request)
    return reverse("storefront:results", args=[shop.slug]) if shop and shop.storefront_enabled else None


def shop_switcher(request: HttpRequest) -> list[dict[str, str]]:
    shops = member_shops(request).order_by("name")[:SWITCHER_SHOPS]
    home = reverse("admin:index")
    links = [{"title": shop.name, "icon": "storefront", "link": f"{home}?shop={shop.slug}"} for shop in shops]
    return [*links, {"title": _("All shops"), "icon": "list", "link": reverse("admin:tenants_shop_changelist")}]


def sidebar(request: HttpRequest) -> list[dict[str, Any]]:
    groups = {"": [(_("Home"), "home", reverse("admin:index"))]}
    if shop := current_shop(request):
        groups |= _shop_links(shop, is_owner=role_in(request, shop) == Role.OWNER)
    if request.user.is_superuser:
        groups[_("Installation")] = [
            (_("All shops"), "monitor_heart", reverse("admin:tenants_shop_changelist")),
            (_("Accounts"), "manage_accounts", reverse("admin:auth_user_changelist")),
        ]
    paths = [link.partition("?")[0] for links in groups.values() for _title, _icon, link in links]
    active = max((path for path in paths if request.path.startswith(path)), key=len, default=None)
    return [
        {
            "title": heading,
            "items": [
                {"title": title, "icon": icon, "link": link, "active": link.partition("?")[0] == active}
                for title, icon, link in links
            ],
        }
        for heading, links in groups.items()
    ]


def _shop_links(shop: Shop, *, is_owner: bool) -> dict[str, list[tuple[str, str, str]]]:
    def page(name: str) -> str:
        return reverse(name, args=[shop.slug])

    def rows(model: str) -> str:
        return f"{reverse(f'admin:{model}_changelist')}?shop={shop.slug}"

    owners_links = [
        (_("API keys"), "key", rows("tenants_apikey")),
        (_("Members"), "group", rows("tenants_membership")),
    ]
    return {
        _("Catalogue"): [
            (_("Products"), "inventory_2", rows("products_product")),
            (_("Imports"), "upload_file", rows("products_importjob")),
        ],
        _("Search"): [
            (_("Workbench"), "troubleshoot", page("workbench:order")),
            (_("Synonyms"), "swap_horiz", page("workbench:synonyms")),
            (_("Rules"), "push_pin", page("workbench:rules")),
            (_("Facets"), "filter_list", page("workbench:facets")),
            (_("Judgements"), "grading", page("workbench:judgements")),
            (_("Analytics"), "monitoring", page("analytics")),
        ],
        _("Shop"): [
            (_("Add search to your site"), "code", page("install-search")),
            (_("Settings"), "settings", reverse("admin:tenants_shop_change", args=[shop.pk])),
            *(owners_links if is_owner else []),
        ],
    }
