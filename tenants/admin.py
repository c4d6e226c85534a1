"""The pages for a shop's keys and members, and the operator's page of accounts."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import Group, User
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin
from unfold.decorators import display
from unfold.forms import AdminPasswordChangeForm, UserChangeForm

from tenants.access import Role, member_shops
from tenants.admin_base import ShopOwnedAdmin
from tenants.forms import MemberForm, NewMemberForm
from tenants.models import ApiKey, Membership
from tenants.shops import remove_member, set_member

HELP = {
    "kind": _("A search key may sit in a web page. An admin key can change everything: keep it on your server."),
    "name": _("Where the key is used, so that you know what stops if you revoke it."),
    "requests_per_minute": _("For each client. Leave it empty unless your server relays your shoppers' searches."),
    "role": _("A viewer looks. An editor changes products and ranking. An owner also manages keys and members."),
}


class CredentialAdmin(ShopOwnedAdmin):
    """For owners only. Adding a row may make a secret, which is shown once and kept nowhere, the session included."""

    view_role = change_role = Role.OWNER
    secret_advice: Any

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        return super().formfield_for_dbfield(db_field, request, **kwargs, help_text=HELP.get(db_field.name, ""))

    def response_add(self, request: HttpRequest, obj: Any, post_url_continue: str | None = None) -> HttpResponse:
        if not obj.secret:
            return super().response_add(request, obj, post_url_continue)  # type: ignore[no-any-return]
        context = {
            **self.admin_site.each_context(request),
            "title": str(obj),
            "secret": obj.secret,
            "advice": self.secret_advice,
            "list_url": f"{reverse(f'admin:tenants_{self.opts.model_name}_changelist')}?shop={obj.shop.slug}",
        }
        return TemplateResponse(request, "admin/tenants/secret.html", context)


@admin.register(ApiKey)
class ApiKeyAdmin(CredentialAdmin):
    list_display = ("__str__", "kind", "shop", "state", "requests_per_minute", "created_at")
    list_select_related = ("shop",)
    fields = ("shop", "kind", "name", "requests_per_minute")
    actions = ("revoke",)
    secret_advice = _("Copy this key now. It cannot be shown again.")

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return [*super().get_readonly_fields(request, obj), *(["kind"] if obj else [])]

    def formfield_for_choice_field(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        return super().formfield_for_choice_field(db_field, request, **kwargs, choices=ApiKey.SHOP_KINDS)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        if change:
            # A whole save could undo a revocation made while the form was being handled.
            obj.save(update_fields=form.changed_data)
        else:
            obj.secret = obj.set_secret()
            obj.save()

    @display(description=_("state"), label={"live": "success", "revoked": "danger"})  # type: ignore[untyped-decorator]
    def state(self, key: ApiKey) -> tuple[str, Any]:
        return ("revoked", _("Revoked")) if key.revoked_at else ("live", _("In use"))

    @admin.action(description=_("Revoke the selected keys"), permissions=["change"])
    def revoke(self, request: HttpRequest, keys: QuerySet[ApiKey]) -> None:
        for key in keys:
            key.revoke()
            self.log_change(request, key, "Revoked.")
        self.message_user(request, _("The keys stop working within two seconds."))


@admin.register(Membership)
class MembershipAdmin(CredentialAdmin):
    list_display = ("__str__", "role", "shop", "user__last_login")
    list_select_related = ("shop", "user")
    actions = None
    secret_advice = _("Give this password to the new member, who can change it. It cannot be shown again.")

    def get_fields(self, request: HttpRequest, obj: Any = None) -> tuple[str, ...]:
        return ("shop", "role") if obj else ("shop", "email", "role")

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        form = super().get_form(request, obj, change, **kwargs | {"form": MemberForm if obj else NewMemberForm})
        form.owned_shops = None if request.user.is_superuser else member_shops(request, Role.OWNER)
        return form

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        if change:
            obj.save()
        else:
            added, obj.secret = set_member(obj.shop, form.cleaned_data["email"], obj.role)
            obj.pk, obj.user = added.pk, added.user

    def delete_model(self, request: HttpRequest, obj: Membership) -> None:
        remove_member(obj)


admin.site.unregister([User, Group])


@admin.register(User)
class AccountAdmin(UserAdmin, ModelAdmin):  # type: ignore[misc, type-arg]
    """Where an operator resets a password or shuts an account. Accounts are made by adding a member."""

    form = UserChangeForm
    change_password_form = AdminPasswordChangeForm
    list_display = ("username", "is_active", "is_superuser", "last_login")
    list_filter = ("is_active", "is_superuser")
    fieldsets = ((None, {"fields": ("username", "password", "is_active", "is_superuser")}),)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False
