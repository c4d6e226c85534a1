"""Opens a list of judgements or synonyms with the readers that product imports use."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.utils.translation import gettext as _

from config import limits
from config.errors import Refusal, TooLarge
from products.importers.formats.text import Source, source_for
from tenants.models import Shop


def list_source(shop: Shop, path: Path) -> Source:
    if not path.is_file():
        raise Refusal(_("There is no file at %(path)s.") % {"path": path}, "file")
    if path.stat().st_size > limits.RELEVANCE_FILE_BYTES:
        message = _("The file is over %(limit)d MB. Split it.")
        raise TooLarge(message % {"limit": limits.RELEVANCE_FILE_BYTES // limits.MB}, "file")
    return source_for(path, path.name, shop.language)


@contextmanager
def at_line(number: int) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        message = _("Line %(number)d: %(problem)s") % {"number": number, "problem": refusal.message}
        raise Refusal(message, "file") from None
