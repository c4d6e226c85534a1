"""The ranking that shoppers get now, kept in each process, and the one way to change it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NamedTuple
from uuid import UUID, uuid4

import msgspec
from django.db import transaction
from django.utils.translation import gettext as _

from config import limits
from config.errors import NotFound
from config.memo import Memo
from search.ranking.config import DEFAULT_PROFILES, Profile, RankingConfig
from search.relevance.models import Facet, ProfileVersion, Revision, Rule, Synonym
from tenants.models import Shop
from tenants.scope import shop_scope


class _ShopKey(NamedTuple):
    """Shops compare by row id alone, which says nothing of a reused id or a changed language."""

    shop: Shop
    uid: UUID
    language: str


def live_config(shop: Shop) -> RankingConfig:
    """The same instance until something changes. Other processes see a change within 2 s."""
    return _current(_ShopKey(shop, shop.uid, shop.language))


def profile_at(shop: Shop, version: int) -> Profile:
    live = live_config(shop)
    if version == live.version:
        return live.profile
    if version == 0:
        return DEFAULT_PROFILES[shop.language]
    with shop_scope(shop):
        stored = ProfileVersion.objects.filter(number=version).first()
    if stored is None:
        raise NotFound(_("The ranking has no version %(number)d.") % {"number": version}, "version")
    return stored_profile(shop, stored.values)


def fresh_config(shop: Shop) -> RankingConfig:
    """For an editor, whose last change may have gone through another process a moment ago."""
    _current.clear()
    return live_config(shop)


def stored_profile(shop: Shop, values: Mapping[str, Any]) -> Profile:
    """A setting that is newer than the stored values takes its default."""
    return msgspec.convert({**msgspec.structs.asdict(DEFAULT_PROFILES[shop.language]), **values}, Profile)


@contextmanager
def changing(shop: Shop) -> Iterator[None]:
    """A transaction in the shop's scope. The revision's row lock makes a shop's changes take turns."""
    with shop_scope(shop), transaction.atomic():
        Revision.objects.update_or_create(shop=shop, defaults={"token": uuid4()})
        yield
    _current.clear()


@Memo
def _current(key: _ShopKey) -> RankingConfig:
    with shop_scope(key.shop):
        revision, loaded = Revision.objects.values_list("token", flat=True).first(), _last_loaded(key)
        if (config := loaded.get(revision)) is None:
            config = _load(key.shop)
            loaded.clear()
            loaded[revision] = config
    return config


@lru_cache(maxsize=limits.OPEN_SHOPS)
def _last_loaded(_key: _ShopKey) -> dict[UUID | None, RankingConfig]:
    """Holds one config for each recent shop, under its revision."""
    return {}


def _load(shop: Shop) -> RankingConfig:
    newest = ProfileVersion.objects.order_by("number").last()
    return RankingConfig(
        profile=stored_profile(shop, newest.values if newest else {}),
        version=newest.number if newest else 0,
        synonyms=tuple(row.as_config() for row in Synonym.objects.order_by("pk")),
        rules=tuple(row.as_config() for row in Rule.objects.order_by("pk")),
        facets=tuple(row.as_config() for row in Facet.objects.order_by("position")),
    )
