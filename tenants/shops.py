"""Creates, changes and deletes shops and their members, for commands, the admin and the operator API alike."""

import logging
import secrets
from collections.abc import Iterable
from typing import Any

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from config.errors import Conflict, Refusal
from tenants.models import Membership, Shop
from tenants.scope import across_shops, shop_scope
from tenants.signals import shop_deleted

logger = logging.getLogger(__name__)

DEFAULT_CURRENCIES = {"vi": "VND", "en": "USD"}


def create_shop(slug: str, name: str = "", language: str = "vi", currency: str = "", **fields: Any) -> Shop:
    currency = currency.upper() or DEFAULT_CURRENCIES.get(language, "")
    shop = Shop(slug=slug, name=name or slug, language=language, currency=currency, **fields)
    _validate(shop)
    try:
        with transaction.atomic():
            shop.save()
    except IntegrityError:
        raise Conflict(f"A shop named '{slug}' exists. Choose another slug.", "slug") from None
    return shop


def change_shop(shop: Shop, **fields: Any) -> None:
    for name, value in fields.items():
        setattr(shop, name, value)
    _validate(shop)
    shop.save(update_fields=list(fields))


def delete_shop(shop: Shop) -> None:
    """Removes its rows, its files, and the accounts of members who belong to no other shop."""
    with across_shops(), transaction.atomic():
        members = list(Membership.objects.filter(shop=shop).values_list("user", flat=True))
        Shop.objects.filter(pk=shop.pk).delete()
        _delete_idle_accounts(members)
    shop_deleted.send_robust(Shop, shop=shop)
    logger.info("Deleted a shop.", extra={"shop": shop.slug})


def account_name(email: str) -> str:
    name = email.strip().lower()
    try:
        validate_email(name)
        User._meta.get_field("username").run_validators(name)
    except ValidationError:
        raise Refusal(_("Enter an email address, such as lan@example.com."), "email") from None
    return name


def check_account_is_known(email: str, shops: Iterable[Shop] | None) -> None:
    """Lets a shop's own people add an existing account only if it belongs to one of these shops. None allows any.

    Addresses are not verified, and whoever adds a new one sees its password. Without this rule, one shop could
    register an address, wait for another shop to add it, and sign in there.
    """
    name = account_name(email)
    if shops is None:
        return
    with across_shops():
        is_known = Membership.objects.filter(user__username=name, shop__in=shops).exists()
    if not is_known and User.objects.filter(username=name).exists():
        raise Conflict(_("This address has an account in another shop. Ask the operator to add it."), "email")


def set_member(shop: Shop, email: str, role: str, password: str = "") -> tuple[Membership, str | None]:
    """Adds a member or changes their role. Also returns the password, if the account is new."""
    name, password = account_name(email), password or new_password()
    # Hashing is slow, so it happens before the transaction takes the write lock.
    account = {"email": name, "is_staff": True, "password": make_password(password)}
    with shop_scope(shop), transaction.atomic():
        user, is_new = User.objects.get_or_create(username=name, defaults=account)
        membership = Membership.objects.get_or_create(shop=shop, user=user, defaults={"role": role})[0]
        change_role(membership, role)
    return membership, password if is_new else None


def change_role(membership: Membership, role: str) -> None:
    with transaction.atomic():
        if role != Membership.Role.OWNER:
            check_another_owner_remains(membership)
        membership.role = role
        membership.save(update_fields=["role"])


def remove_member(membership: Membership) -> None:
    with across_shops(), transaction.atomic():
        check_another_owner_remains(membership)
        membership.delete()
        _delete_idle_accounts([membership.user_id])


def check_another_owner_remains(leaving: Membership) -> None:
    with shop_scope(leaving.shop), transaction.atomic():
        owners = Membership.objects.select_for_update().filter(role=Membership.Role.OWNER).order_by("pk")
        if list(owners) == [leaving]:
            raise Conflict(_("This is the shop's only owner. Make another member an owner first."), "role")


def new_password() -> str:
    return secrets.token_hex(10)


def _validate(shop: Shop) -> None:
    try:
        shop.full_clean(validate_unique=False)
    except ValidationError as error:
        field, messages = next(iter(error.message_dict.items()))
        raise Refusal(f"{field}: {messages[0]}", field) from None


def _delete_idle_accounts(user_ids: list[int]) -> None:
    User.objects.filter(pk__in=user_ids, is_superuser=False).exclude(pk__in=Membership.objects.values("user")).delete()
