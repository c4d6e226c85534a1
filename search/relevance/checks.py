"""What synonyms, rules, facets and judgements all ask of their text and their rows."""

import re
import unicodedata
from typing import TypeVar

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from config.errors import NotFound, Refusal
from tenants.models import ShopOwned

Row = TypeVar("Row", bound=ShopOwned)

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def checked_text(text: str, field: str, characters: int) -> str:
    """Trimmed and composed, as the catalogue's own text is."""
    if _UNSTORABLE.search(text):
        raise Refusal(_("%(field)s holds a character that is not text. Remove it.") % {"field": field}, field)
    text = unicodedata.normalize("NFC", text.strip())
    if len(text) > characters:
        message = _("“%(start)s…” is too long. Use at most %(limit)d characters.")
        raise Refusal(message % {"start": text[:30], "limit": characters}, field)
    return text


def checked_words(text: str, field: str, characters: int) -> str:
    return checked_text(" ".join(text.split()), field, characters)


def check_count(count: int, limit: int, field: str) -> None:
    if count > limit:
        message = _("That would make %(count)d, and the limit for %(field)s is %(limit)d. Remove some first.")
        raise Refusal(message % {"count": count, "limit": limit, "field": field}, field, "too_many")


def row_with_id(rows: QuerySet[Row], row_id: int) -> Row:
    row = rows.filter(pk=row_id).first()
    if row is None:
        raise NotFound(_("This shop has nothing with the id %(id)d. It may have been deleted.") % {"id": row_id}, "id")
    return row
