"""Brings the admin's Vietnamese catalogue in line with the source, compiles it, and lists what is untranslated.

It also covers the admin's strings in unfold, which has no Vietnamese, and those that Django leaves in English.
"""

import sys
from collections.abc import Iterator
from io import BytesIO
from itertools import chain
from pathlib import Path

import django
import unfold
from babel.messages.catalog import Catalog, Message
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po
from django.utils.translation.template import templatize

ROOT = Path(__file__).resolve().parents[1]
PO_FILE = ROOT / "locale/admin/vi/LC_MESSAGES/django.po"
MO_FILE = PO_FILE.with_suffix(".mo")

_DJANGO, _UNFOLD = Path(django.__file__).parent, Path(unfold.__file__).parent
_OURS = ("config", "operations", "products", "search", "templates", "tenants")
_DJANGOS = ("contrib/admin", "contrib/auth", "forms", "core/validators.py", "utils/timesince.py")
_KEYWORDS = DEFAULT_KEYWORDS | {f"{name}_lazy": DEFAULT_KEYWORDS[name] for name in ("gettext", "ngettext", "pgettext")}


def refreshed_catalogue() -> Catalog:
    """Every string in the source, with the translation that the .po file has for it."""
    with PO_FILE.open("rb") as file:
        catalogue = read_po(file)
    known = {(message.id, message.context): message for message in catalogue if message.id}
    for message in known.values():
        catalogue.delete(message.id, message.context)
    for path, message in _source_messages():
        old = known.get((message.id, message.context))
        catalogue.add(message.id, old.string if old else None, [(path, 0)], context=message.context)
    return catalogue


def untranslated(catalogue: Catalog) -> list[Message]:
    return [message for message in catalogue if message.id and not any(message.string or ())]


def compiled(catalogue: Catalog) -> bytes:
    content = BytesIO()
    write_mo(content, catalogue)
    return content.getvalue()


def _source_messages() -> Iterator[tuple[str, Message]]:
    for folder in _OURS:
        # The storefront has its own catalogue.
        yield from _messages_under(ROOT, folder, skip="storefront")
    translated = _translated_by_django()
    theirs = chain(
        _messages_under(_UNFOLD.parent, "unfold", skip="/contrib/"),
        # unfold replaces Django's templates.
        *(_messages_under(_DJANGO.parent, f"django/{place}", skip="/templates/") for place in _DJANGOS),
    )
    yield from ((path, message) for path, message in theirs if message.id not in translated)


def _messages_under(base: Path, place: str, skip: str) -> Iterator[tuple[str, Message]]:
    for file in sorted([base / place, *(base / place).rglob("*")]):
        path = file.relative_to(base).as_posix()
        if file.suffix in (".py", ".html") and skip not in path and "/migrations/" not in path:
            source = file.read_text("utf-8")
            if file.suffix == ".html":
                # Django turns a template into calls, whose indentation would confuse a Python tokeniser.
                source = "\n".join(line.strip() for line in templatize(source).splitlines())
            for _, text, _, context in extract("python", BytesIO(source.encode()), _KEYWORDS):
                yield path, Message(text, context=context)


def _translated_by_django() -> set[object]:
    translated: set[object] = set()
    for package in ("conf", "contrib/admin", "contrib/auth"):
        with (_DJANGO / package / "locale/vi/LC_MESSAGES/django.po").open("rb") as file:
            translated |= {message.id for message in read_po(file) if any(message.string or ())}
    return translated - {"History"}  # Django's word for it means "memo"


def main() -> None:
    catalogue = refreshed_catalogue()
    with PO_FILE.open("wb") as file:
        write_po(file, catalogue, width=120, include_lineno=False, sort_by_file=True)
    MO_FILE.write_bytes(compiled(catalogue))
    if missing := untranslated(catalogue):
        listing = "\n".join(f"  {message.id!r}" for message in missing)
        sys.exit(f"Translate these in {PO_FILE.relative_to(ROOT)}, then run this again:\n{listing}")


if __name__ == "__main__":
    main()
