"""The second wall between shops: a shop-owned model queried outside a scope raises."""

from contextlib import AbstractContextManager

from django_scopes import scope, scopes_disabled

from tenants.models import Shop


def saved(shop: Shop) -> Shop:
    # django-scopes takes None to mean "every shop".
    if not isinstance(shop, Shop) or shop.pk is None:
        raise TypeError("This needs a saved Shop.")
    return shop


def shop_scope(shop: Shop) -> AbstractContextManager[None]:
    return scope(shop=saved(shop))  # type: ignore[no-any-return]


def shops_scope(shops: list[Shop]) -> AbstractContextManager[None]:
    return scope(shop=shops)  # type: ignore[no-any-return]


def across_shops() -> AbstractContextManager[None]:
    """The one way to opt out, for sweeps, key look-ups and operators' pages."""
    return scopes_disabled()  # type: ignore[no-any-return]
