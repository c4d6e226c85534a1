"""A cell as a person or a spreadsheet left it -> a value. A cell is text, or a number or date that kept its type."""

import math
import re
from contextlib import suppress
from decimal import Decimal

from django.utils.translation import gettext

from config import limits
from config.errors import Refusal
from products import validation
from products.importers.markup import plain_text
from products.importers.wording import bare, words
from products.validation import quoted


class Doubtful(Refusal):
    """A value that is left out with a warning, because the product is sound without it."""


_YES = {*words("true, yes, y, x, 1, on, có, đúng, wahr, vrai, verdadero, verdadeiro, ja, oui, sí")}
_NO = {*words("false, no, n, 0, off, không, sai, falsch, faux, falso, nein, non")}
_IN_STOCK = {
    *words("in stock, available, còn hàng, còn, có sẵn, sẵn hàng, có hàng, sắp hết hàng, low stock, unlimited"),
    *words("limited availability, preorder, backorder, on backorder, đặt trước, không giới hạn"),
}
_SOLD_OUT = {*words("out of stock, sold out, unavailable, not available, hết hàng, hết, tạm hết, tạm hết hàng")}
_SHOWN = {
    *words("active, published, publish, public, enabled, enable, visible, live, online, on sale, new, used, mới"),
    *words("đang bán, đang kinh doanh, kinh doanh, hiển thị, hiện, hoạt động, đang hoạt động, đang giao dịch"),
}
_HIDDEN = {
    *words("inactive, draft, archived, hidden, private, unlisted, unpublished, pending, disabled, deleted, trash, 2"),
    *words("discontinued, offline, ngừng bán, ngưng bán, ngừng kinh doanh, không kinh doanh, ẩn, đã ẩn, nháp"),
    *words("bản nháp, tạm ẩn, tạm ngừng, không hoạt động, ngừng hoạt động, ngừng giao dịch, không hiển thị"),
}
_COUNT = re.compile(r"(?:đã bán |> ?)?([-+]?[0-9][0-9., ]{0,20}?) ?(k|tr)?\+?(?: [^\W\d]+){0,2}")
# A narrow spreadsheet column rounds 1250000 to 1E+06, so a large amount needs its further digits.
EXPONENT = re.compile(r"[0-9](?:\.[0-9]{1,15}e[-+][0-9]{2}|e\+0[0-3])")
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}(?:[., ][0-9]{3})+")
_ROUNDED_CODE = re.compile(r"[0-9](?:[.,][0-9]+)?E\+[0-9]+", re.IGNORECASE)
_BETWEEN_LINKS = re.compile(r"[\s,;|]+(?=(?:https?:)?/|www\.)|[\n|;]|,\s", re.IGNORECASE)


def text(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float):
        return format(Decimal(repr(cell)).normalize(), "f")
    # Other platforms' JSON gives a brand, a category or a picture as an object.
    if isinstance(cell, dict) and (inner := cell.get("src") or cell.get("name") or cell.get("url")):
        cell = inner
    if isinstance(cell, list | dict):
        raise Refusal(gettext("Give text, not {value}.").format(value=quoted(cell)))
    return "" if cell is None else str(cell)


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and (not cell or cell.isspace()))


def label(cell: object) -> str:
    return validation.line(plain_text(text(cell)))


def caption(header: str) -> str:
    """A machine's `age_group` as a shopper's `Age group`."""
    return validation.line(header.replace("_", " ").capitalize() if header.islower() else header)


def name(cell: object) -> str:
    return validation.title(plain_text(text(cell)))


def description(cell: object) -> str:
    return validation.description(plain_text(text(cell)))


def keyword(cell: object) -> str:
    return bare(validation.line(text(cell)).removesuffix(".0"))


def code(cell: object) -> str:
    """Without the '007 or ="007" with which spreadsheets keep leading zeros."""
    value = validation.code(text(cell))
    return value[2:-1] if value.startswith('="') and value.endswith('"') else value.removeprefix("'")


def key(cell: object) -> str:
    value = code(cell)
    if "+" in value and _ROUNDED_CODE.fullmatch(value):
        raise Refusal(
            gettext(
                "A spreadsheet has rounded this code to {value}. Format the column as text, and enter it again."
            ).format(value=value)
        )
    return value


def barcode(cell: object) -> str:
    try:
        return key(cell)
    except Refusal as refusal:
        raise Doubtful(refusal.message) from None


def _count(cell: object) -> int | None:
    if type(cell) is int:
        return cell
    if isinstance(cell, float):
        return math.ceil(cell)  # half a kilogram is still in stock
    written = validation.line(text(cell)).lower().removeprefix("'")
    if not written.strip("-–") or written in ("n/a", "null"):
        return None
    if EXPONENT.fullmatch(written):
        return math.ceil(Decimal(written))
    if match := _COUNT.fullmatch(written):
        number, scale = match[1], {"k": 1000, "tr": 10**6}.get(match[2], 1)
        whole, mark, fraction = re.split(r"([.,])(?=[0-9]*$)|$", number, maxsplit=1)
        if _THOUSANDS.fullmatch(number):
            whole, fraction = number, ""
        if _THOUSANDS.fullmatch(whole):
            whole = re.sub(r"[., ]", "", whole)
        with suppress(ArithmeticError):
            return math.ceil(Decimal(f"{whole}.{fraction if mark else ''}") * scale)
    raise Refusal(gettext("{value} is not a quantity. Write a whole number, such as 12.").format(value=quoted(cell)))


def stock(cell: object) -> int | None:
    if isinstance(cell, str) and not cell.isdigit():
        # WooCommerce writes "parent" for a variation whose stock is counted on its product.
        if (word := keyword(cell)) in _IN_STOCK or word in ("parent", "lienhe"):
            return None
        if word in _SOLD_OUT:
            return 0
    return validation.stock(_count(cell))


def sold(cell: object) -> int | None:
    try:
        count = _count(cell)
    except Refusal as refusal:
        raise Doubtful(refusal.message) from None
    return None if count is None else validation.sold(count)


def in_stock(cell: object) -> bool | None:
    word = keyword(text(cell).rpartition("schema.org/")[2])
    if not word or word in _YES or word in _IN_STOCK:
        return True if word else None
    if word in _NO or word in _SOLD_OUT:
        return False
    if word.isdigit():
        return True
    raise Doubtful(gettext("{value} says neither 'in stock' nor 'out of stock'.").format(value=quoted(cell)))


def status(cell: object) -> str:
    """Active, inactive or sold out, since home-made sheets keep all three in one column. Empty: not said."""
    word = keyword(cell)
    if word in _NO or word in _HIDDEN or text(cell).strip(" '").startswith("-1"):  # WooCommerce's draft
        return "inactive"
    if word in _YES or word in _SHOWN:
        return "active"
    if word in _IN_STOCK or word in _SOLD_OUT:
        return "in stock" if word in _IN_STOCK else "sold out"
    if word:
        raise Refusal(
            gettext("{value} is not a status. Write 'active' or 'inactive', or leave this column out.").format(
                value=quoted(cell)
            )
        )
    return ""


def listed(cell: object, separators: str) -> list[str]:
    """The labels in a cell. A backslash makes a separator part of its label."""
    if not isinstance(cell, list):
        parts = re.split(rf"(?<!\\)[{separators}]", plain_text(text(cell)))
        cell = [re.sub(rf"\\([{separators}])", r"\1", part) for part in parts]
    return validation.several(label, cell)


def links(cell: object) -> list[str]:
    if not isinstance(cell, list):
        # Scrapers write lists as ["a", "b"] or ['a', 'b'].
        cell = _BETWEEN_LINKS.split(re.sub(r"""^\s*\[|\]\s*$|(?<!\w)["']|["'](?!\w)""", "", text(cell)))
    return [address for item in cell[: limits.LIST_ITEMS] if (address := link(item))]


def link(cell: object) -> str:
    address = validation.line(text(cell), limits.IMPORT_CELL_CHARACTERS).replace("&amp;", "&").rstrip(",")
    if address.startswith(("//", "www.")):
        address = f"https://{address.removeprefix('//')}"
    try:
        return validation.link(address)
    except Refusal as refusal:
        raise Doubtful(refusal.message) from None


def named_values(cell: object) -> dict[str, str]:
    """`MÀU:Đỏ|SIZE:XS`. A value without a name gets one from its place."""
    pairs = {}
    for place, part in enumerate(listed(cell, r"|\n" if "|" in text(cell) else r";\n"), 1):
        name, colon, value = map(str.strip, part.partition(":"))
        if colon and name:
            pairs[name] = value
        else:
            pairs[f"Option {place}"] = part
    return {name: value for name, value in pairs.items() if value}


def paths(cell: object, separators: str = r"|;\n") -> list[str]:
    """Category paths. Their levels may be joined by >, >> or an arrow-like quote."""
    return validation.several(
        lambda path: validation.category_path(re.sub("[›»→]", ">", str(path))), listed(cell, separators)
    )
