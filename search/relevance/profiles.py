"""Publishing a ranking profile, and taking it back."""

from urllib.parse import urlencode

from django.db.models import Max
from django.utils.translation import gettext as _
from msgspec.structs import asdict

from config.errors import Conflict, Refusal
from search.ranking.config import PROFILE_RANGES, Profile
from search.relevance.checks import checked_words
from search.relevance.live import changing, profile_at
from search.relevance.models import NOTE_CHARACTERS, ProfileVersion
from tenants.models import Shop
from tenants.scope import shop_scope


def differences(before: Profile, after: Profile) -> dict[str, tuple[float | str, float | str]]:
    new = asdict(after)
    return {name: (old, new[name]) for name, old in asdict(before).items() if old != new[name]}


def draft_query(draft: Profile, live: Profile) -> str:
    """The query string that opens a draft in the workbench."""
    return urlencode({name: new for name, (_old, new) in differences(live, draft).items()})


def check_profile(profile: Profile) -> None:
    for name, (low, high) in PROFILE_RANGES.items():
        if not low <= getattr(profile, name) <= high:
            message = _("%(name)s must be a number from %(low)g to %(high)g.")
            raise Refusal(message % {"name": name, "low": low, "high": high}, name)


def publish(
    shop: Shop, profile: Profile, author: str, note: str = "", *, over: int | None = None, restores: int | None = None
) -> ProfileVersion:
    """With `over`, only if that version is still the live one."""
    check_profile(profile)
    note = checked_words(note, "note", NOTE_CHARACTERS)
    with changing(shop):
        newest = ProfileVersion.objects.aggregate(newest=Max("number", default=0))["newest"]
        if over not in (None, newest):
            message = _("Version %(number)d was published while you worked. Compare your draft with it, then publish.")
            raise Conflict(message % {"number": newest}, "over")
        version = ProfileVersion(
            shop=shop, number=newest + 1, values=asdict(profile), author=author, note=note, restores=restores
        )
        version.save()
    return version


def roll_back(shop: Shop, number: int, author: str) -> ProfileVersion:
    return publish(shop, profile_at(shop, number), author, restores=number)


def history(shop: Shop) -> list[ProfileVersion]:
    with shop_scope(shop):
        return list(ProfileVersion.objects.order_by("number"))
