"""The admin page with the snippets that put a shop's search on its own site."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext_lazy as _

from tenants.access import Role, member_shop, role_in
from tenants.models import ApiKey, Shop
from tenants.validators import validate_origins

KEY_PLACEHOLDER = "YOUR_SEARCH_KEY"


class SiteForm(forms.Form):
    site = forms.CharField(label=_("Your site's address"), max_length=200)

    def __init__(self, shop: Shop, data: Any = None) -> None:
        super().__init__(data)
        self.shop = shop

    def clean_site(self) -> str:
        site: str = self.cleaned_data["site"].lower().rstrip("/")
        validate_origins(list({*self.shop.origins, site}))
        return site

    def save(self) -> str:
        """Lets the site search from a browser, and returns a new key for it."""
        site = self.cleaned_data["site"]
        with transaction.atomic():
            self.shop.origins = list(dict.fromkeys([*self.shop.origins, site]))
            self.shop.save(update_fields=["origins"])
            return ApiKey.issue(self.shop, ApiKey.Kind.SEARCH, site)[1]


def install(request: HttpRequest, slug: str) -> HttpResponse:
    posted = request.method == "POST"
    shop = member_shop(request, slug, Role.OWNER if posted else Role.VIEWER)
    form = SiteForm(shop, request.POST if posted else None)
    secret = form.save() if form.is_valid() else ""
    values = {
        "shop": shop,
        "key": secret or KEY_PLACEHOLDER,
        "host": request.get_host(),
        "protocol": request.scheme,
        "storefront": request.build_absolute_uri(reverse("storefront:results", args=[slug])),
    }
    with translation.override(shop.language):
        snippets = {name: render_to_string(f"instantsearch/{name}.html", values).strip() for name in ("box", "widgets")}
    context = {
        **admin.site.each_context(request),
        **values,
        "title": _("Add search to your site"),
        "form": form if role_in(request, shop) == Role.OWNER else None,
        "has_key": bool(secret),
        "snippets": snippets,
    }
    return render(request, "instantsearch/install.html", context)
