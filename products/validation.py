"""A product as the API takes it -> a `Patch`. Imports check their values with the same functions."""

import re
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from decimal import Decimal
from difflib import get_close_matches
from functools import partial
from typing import Any, TypeVar, cast
from unicodedata import normalize

from django.utils.translation import gettext
from msgspec.json import encode as encode_json

from config import limits
from config.errors import Refusal
from products.records import CATEGORY_SEPARATOR, Patch, VariantPatch

T = TypeVar("T")
Check = Callable[[Any], Any]

_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x01-\x08\x0e-\x1b\x7f\u200b\ufeff]")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_PLAIN_DECIMAL = re.compile(r"[0-9]{1,20}(\.[0-9]{1,20})?")
_LINK = re.compile(r"https?://[^/\s]|/(?![/\\])", re.IGNORECASE)
_PRICE_STEP = Decimal("0.0001")


def quoted(value: object) -> str:
    """A short, printable form of a user's value, for a message."""
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "an object"
    text = value if isinstance(value, str) else encode_json(value).decode()
    return repr(text if len(text) <= 60 else f"{text[:60]}…")


def _as_text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, int) and not isinstance(value, bool):
        return str(value)
    raise Refusal(gettext("Give text, not {value}.").format(value=quoted(value)))


def _too_long(text: str, limit: int) -> Refusal:
    return Refusal(
        gettext("This has {count:,} characters. Shorten it to {limit:,}.").format(count=len(text), limit=limit)
    )


def line(value: object, limit: int = limits.LABEL_CHARACTERS) -> str:
    """One line of composed text, without stray or invisible spaces."""
    text = value if isinstance(value, str) else _as_text(value)
    if not text.isprintable():
        if _UNSTORABLE.search(text):
            raise Refusal(gettext("Remove the NUL or broken character from this text."))
        text = " ".join(_INVISIBLE.sub("", text).split())
    elif "  " in text:
        text = " ".join(text.split())
    text = normalize("NFC", text.strip())
    if len(text) > limit:
        raise _too_long(text, limit)
    return text


def code(value: object) -> str:
    return line(value, limits.SKU_CHARACTERS)


def _required(check: Callable[[object], str], value: object) -> str:
    if text := check(value):
        return text
    raise Refusal(gettext("This cannot be empty. Give it a value."))


def title(value: object) -> str:
    return line(value, limits.NAME_CHARACTERS)


def description(value: object) -> str:
    text = value if isinstance(value, str) else _as_text(value)
    if "\0" in text:
        raise Refusal(gettext("Remove the NUL character from this text."))
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = normalize("NFC", text.replace("\xa0", " ").strip())
    if len(text) > limits.DESCRIPTION_CHARACTERS:
        raise _too_long(text, limits.DESCRIPTION_CHARACTERS)
    return text


def link(value: object) -> str:
    text = line(value, limits.URL_CHARACTERS)
    if text and not _LINK.match(text):
        raise Refusal(gettext("{value} is not a web address. Start it with https://.").format(value=quoted(text)))
    return text


def price(value: object) -> Decimal | None:
    if type(value) is int and 0 <= value <= limits.PRICE:
        return Decimal(value)
    if value is None:
        return None
    is_number = isinstance(value, int | float | Decimal) and not isinstance(value, bool)
    if not (is_number or (isinstance(value, str) and _PLAIN_DECIMAL.fullmatch(value))):
        raise Refusal(gettext("Give a number, such as 199000 or 12.5, not {value}.").format(value=quoted(value)))
    amount = Decimal(str(value))
    if not (amount.is_finite() and 0 <= amount <= limits.PRICE):
        raise Refusal(
            gettext("Give a price from 0 to {limit:,}, not {value}.").format(limit=limits.PRICE, value=quoted(value))
        )
    amount = amount.quantize(_PRICE_STEP)
    return Decimal(int(amount)) if amount == int(amount) else amount.normalize()


def _whole(value: object) -> int:
    if type(value) is float and value.is_integer():
        value = int(value)
    if type(value) is not int or abs(value) > limits.QUANTITY:
        raise Refusal(
            gettext("Give a whole number up to {limit:,}, not {value}.").format(
                limit=limits.QUANTITY, value=quoted(value)
            )
        )
    return value


def stock(value: object) -> int | None:
    return None if value is None else max(_whole(value), 0)


def sold(value: object) -> int:
    count = 0 if value is None else _whole(value)
    if count < 0:
        raise Refusal(gettext("Give 0 or more, not {count}.").format(count=count))
    return count


def _status(value: object) -> str:
    if value not in ("active", "inactive"):
        raise Refusal(gettext("Give 'active' or 'inactive', not {value}.").format(value=quoted(value)))
    return str(value)


def moment(value: object) -> datetime | None:
    if value is None:
        return None
    try:
        parsed = datetime.fromisoformat(line(value))
        return parsed.astimezone(UTC) if parsed.tzinfo else parsed.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise Refusal(
            gettext("Give a date such as 2025-01-31 or 2025-01-31T09:30:00Z, not {value}.").format(value=quoted(value))
        ) from None


def several(check: Callable[[object], str], value: object) -> list[str]:
    """One value or a list of them, without blanks and repeats."""
    if not isinstance(value, list):
        return [text] if (text := check(value)) else []
    texts = [text for text in dict.fromkeys(map(check, value)) if text]
    if len(texts) > limits.LIST_ITEMS:
        raise Refusal(
            gettext("This has {count:,} values. Keep {limit} at most.").format(
                count=len(texts), limit=limits.LIST_ITEMS
            )
        )
    return texts


def category_path(value: object) -> str:
    path = line(value)
    if ">" not in path:
        return path
    return line(CATEGORY_SEPARATOR.join(filter(None, map(str.strip, path.split(">")))))


def _attribute_value(value: object) -> str:
    return line(encode_json(value).decode() if isinstance(value, bool | float) else value)


def _named(check: Callable[[object], T], value: object) -> dict[str, T]:
    if value is None:
        return {}
    if not isinstance(value, dict):
        raise Refusal(gettext("Give an object of names and values, not {value}.").format(value=quoted(value)))
    if len(value) > limits.LIST_ITEMS:
        raise Refusal(
            gettext("This has {count:,} names. Keep {limit} at most.").format(count=len(value), limit=limits.LIST_ITEMS)
        )
    checked = {line(name): check(inner) for name, inner in value.items()}
    if "" in checked:
        raise Refusal(gettext("One of the names is empty. Give it a name."))
    return {name: inner for name, inner in checked.items() if inner}


def _check_nested(value: object, depth: int) -> None:
    if depth > limits.METADATA_DEPTH:
        raise Refusal(gettext("This is nested too deeply. Keep to {limit} levels.").format(limit=limits.METADATA_DEPTH))
    if isinstance(value, dict | list):
        for inner in (*value, *value.values()) if isinstance(value, dict) else value:
            _check_nested(inner, depth + 1)
    elif isinstance(value, str) and _UNSTORABLE.search(value):
        raise Refusal(gettext("Remove the NUL or broken character from this text."))
    elif isinstance(value, int) and abs(value) >= 2**63:
        raise Refusal(gettext("{value} is too large a number. Give it as text.").format(value=quoted(value)))


def _metadata(value: object) -> dict[str, Any]:
    if value is None:
        return {}
    if not isinstance(value, dict):
        raise Refusal(gettext("Give an object, not {value}.").format(value=quoted(value)))
    _check_nested(value, 0)
    if len(encode_json(value)) > limits.METADATA_BYTES:
        raise Refusal(
            gettext("Every hit carries this. Keep it under {limit} KB.").format(limit=limits.METADATA_BYTES // 1024)
        )
    return value


def _variants(value: object) -> list[VariantPatch]:
    if value is None:
        return []
    if not isinstance(value, list):
        raise Refusal(gettext("Give a list of variants, not {value}.").format(value=quoted(value)))
    if len(value) > limits.VARIANTS:
        raise Refusal(
            gettext("This has {count:,} variants. Keep {limit:,} at most.").format(
                count=len(value), limit=limits.VARIANTS
            )
        )
    return [cast(VariantPatch, _checked(VARIANT_CHECKS, item, f"[{index}]")) for index, item in enumerate(value)]


VARIANT_CHECKS: dict[str, Check] = {
    "sku": code,
    "options": partial(_named, _attribute_value),
    "price": price,
    "list_price": price,
    "stock": stock,
    "barcode": code,
    "image_url": link,
}

PRODUCT_CHECKS: dict[str, Check] = {
    "sku": partial(_required, code),
    "name": partial(_required, title),
    "brand": line,
    "description": description,
    "category": partial(several, category_path),
    "price": price,
    "list_price": price,
    "sold": sold,
    "status": _status,
    "stock": stock,
    "barcode": code,
    "url": link,
    "image_url": link,
    "images": partial(several, link),
    "tags": partial(several, line),
    "attributes": partial(_named, partial(several, _attribute_value)),
    "variants": _variants,
    "metadata": _metadata,
    "created_at": moment,
    "updated_at": lambda read_only: None,
}


def _joined(outer: str, inner: str | None) -> str:
    return f"{outer}.{inner}" if outer and inner and not inner.startswith("[") else outer + (inner or "")


def _checked(checks: Mapping[str, Check], given: object, path: str) -> dict[str, Any]:
    if not isinstance(given, dict):
        raise Refusal(gettext("Give an object, not {value}.").format(value=quoted(given)), path)
    checked = {}
    for name, value in given.items():
        if name not in checks:
            close = get_close_matches(name[:100], checks, n=1)
            fix = (
                gettext("Did you mean '{close}'?").format(close=close[0])
                if close
                else f"The fields are {', '.join(checks)}."
            )
            raise Refusal(f"There is no such field. {fix}", _joined(path, name[:100]))
        try:
            checked[name] = checks[name](value)
        except Refusal as refusal:
            raise Refusal(refusal.message, _joined(_joined(path, name), refusal.field)) from None
    return checked


def field_refusal(path: str, field: str | None, message: str) -> Refusal:
    """`path` places a product in a list, as in "[3]"."""
    full = _joined(path, field) or "body"
    return Refusal(f"{full}: {message}", full)


def to_patch(product: object, path: str = "") -> Patch:
    try:
        patch = _checked(PRODUCT_CHECKS, product, "")
    except Refusal as refusal:
        raise field_refusal(path, refusal.field, refusal.message) from None
    if "sku" not in patch:
        raise field_refusal(path, "sku", gettext("Every product needs a SKU. Add one."))
    patch.pop("updated_at", None)
    if "category" in patch:
        patch["categories"] = patch.pop("category")
    return cast(Patch, patch)
