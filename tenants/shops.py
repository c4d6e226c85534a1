"""Creates, changes and deletes shops and their members, for commands, the admin and the operator API alike."""

import logging
import secrets
from functools import partial
from typing import Any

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


def set_member(shop: Shop, email: str, role: str) -> tuple[Membership, str | None]:
    """Adds a member or changes their role. Also returns the generated password, if the account is new."""
    email = email.strip().lower()
    try:
        validate_email(email)
        User._meta.get_field("username").run_validators(email)
    except ValidationError:
        raise Refusal(_("Enter an email address, such as lan@example.com."), "email") from None
    user, password = User.objects.filter(username=email).first(), None
    if user is None:
        # Hashing is slow, so it happens before the transaction takes the write lock.
        user, password = User(username=email, email=email, is_staff=True), new_password()
        user.set_password(password)
    with shop_scope(shop), transaction.atomic():
        if password:
            account = {"email": email, "is_staff": True, "password": user.password}
            user, created = User.objects.get_or_create(username=email, defaults=account)
            password = password if created else None
        if role != Membership.Role.OWNER:
            _keep_an_owner(shop, user.pk)
        membership, _created = Membership.objects.update_or_create(shop=shop, user=user, defaults={"role": role})
    return membership, password


def remove_member(membership: Membership) -> None:
    with across_shops(), transaction.atomic():
        _keep_an_owner(membership.shop, membership.user_id)
        membership.delete()
        _delete_idle_accounts([membership.user_id])


new_password = partial(secrets.token_urlsafe, 12)


def _validate(shop: Shop) -> None:
    try:
        shop.full_clean(validate_unique=False)
    except ValidationError as error:
        field, messages = next(iter(error.message_dict.items()))
        raise Refusal(f"{field}: {messages[0]}", field) from None


def _keep_an_owner(shop: Shop, leaving_user_id: int) -> None:
    owners = Membership.objects.select_for_update().filter(shop=shop, role=Membership.Role.OWNER)
    if [owner.user_id for owner in owners] == [leaving_user_id]:
        raise Conflict(_("This is the shop's only owner. Make another member an owner first."), "role")


def _delete_idle_accounts(user_ids: list[int]) -> None:
    User.objects.filter(pk__in=user_ids, is_superuser=False).exclude(pk__in=Membership.objects.values("user")).delete()
