from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _
from unfold import widgets
from unfold.forms import AuthenticationForm

from config.errors import Refusal
from tenants.models import Membership, Shop
from tenants.shops import check_account_is_known, check_another_owner_remains


class SignInForm(AuthenticationForm):  # type: ignore[misc]
    error_messages = {"invalid_login": _("That email address and password do not match an account.")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].label = _("Email address")


class OriginsField(forms.CharField):
    """One site a line, forgiving what a browser's address bar adds."""

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return [origin.lower().rstrip("/") for origin in super().clean(value).split()]


class ShopForm(forms.ModelForm):  # type: ignore[type-arg]
    origins = OriginsField(
        label=_("Sites that may search from a browser"),
        help_text=_("One a line, such as https://shop.example. Write * to allow any site."),
        required=False,
        widget=widgets.UnfoldAdminTextareaWidget({"rows": 3}),
    )

    class Meta:
        field_classes = {"logo_url": partial(forms.URLField, assume_scheme="https")}
        widgets = {"colour": widgets.UnfoldAdminColorInputWidget}
        help_texts = {
            "slug": _("The shop's name in addresses. It cannot be changed later."),
            "language": _("The language of the products and the storefront. It cannot be changed later."),
            "currency": _("Changing this relabels the prices. It does not convert them."),
            "suspended": _("The storefront and the shop's keys stop working. Nothing is deleted."),
            "product_url_template": _("For products with no link of their own, such as https://shop.example/p/{sku}."),
        }


class NewMemberForm(forms.ModelForm):  # type: ignore[type-arg]
    email = forms.EmailField(label=_("Email address"), widget=widgets.UnfoldAdminEmailInputWidget)
    owned_shops: QuerySet[Shop] | None = None  # None for an operator, who may add any account

    def clean_email(self) -> str:
        email: str = self.cleaned_data["email"]
        shop = self.cleaned_data.get("shop")
        if shop and Membership.objects.filter(shop=shop, user__username=email.lower()).exists():
            raise forms.ValidationError(_("This person is already a member of the shop."))
        with _as_form_error():
            check_account_is_known(email, self.owned_shops)
        return email


class MemberForm(forms.ModelForm):  # type: ignore[type-arg]
    def clean_role(self) -> str:
        role: str = self.cleaned_data["role"]
        if role != Membership.Role.OWNER:
            with _as_form_error():
                check_another_owner_remains(self.instance)
        return role


@contextmanager
def _as_form_error() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise forms.ValidationError(refusal.message) from None
