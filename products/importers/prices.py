"""Prices as people write them. The shop's currency and the rest of the column decide what a mark means."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from decimal import Decimal
from functools import cached_property

from babel import Locale, UnknownLocaleError, numbers
from django.utils.translation import gettext

from config.errors import Refusal
from products import validation
from products.importers.cells import EXPONENT
from products.importers.wording import COMMON_CURRENCIES, bare, words
from products.validation import quoted

_PARTS = re.compile(r"(\D{0,20}?)((?<![^\W\d_])[.,][0-9]+|[0-9](?:[0-9.,' ]{0,30}[0-9])?)(\D{0,20})")
_MILLIONS = re.compile(r"([0-9]{1,5}) ?(?:tr|triệu) ?([0-9]{1,3})")  # 1tr5 is 1,500,000
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:([.,' ])[0-9]{2,3}(?:\1[0-9]{2,3})*)?(?<=[0-9]{3})")
_EITHER_WAY = re.compile(r"[1-9][0-9]{0,2}([.,])[0-9]{3}")
_HEADER_CURRENCY = re.compile(
    rf"(?<![a-z])(?:{COMMON_CURRENCIES})(?![a-z])|[$€£₫₹¥]|(?<=\()(?-i:[A-Z]{{3}})(?=\))", re.I
)
_MULTIPLE = re.compile(r"(k|nghìn|ngàn|tr|triệu)\b")
_NO_PRICE = {
    *words("liên hệ, giá liên hệ, LH, thỏa thuận, đang cập nhật, contact, contact us, call, call for price"),
    *words("liên hệ báo giá, liên hệ shop, vui lòng liên hệ, giá thỏa thuận, contact for price, ask for price"),
    *words("on request, price on request, POA, TBD, N/A, null, none, free, miễn phí"),
}
# Beside the symbols that Babel knows.
_LOCAL_SIGNS = {
    "VND": "đ d vnđ đồng dong ð",
    "INR": "rs",
    "PKR": "rs ₨",
    "LKR": "rs",
    "EUR": "euro euros",
    "THB": "baht",
    "JPY": "円",
    "CNY": "元",
}


class Currency:
    def __init__(self, code: str) -> None:
        self.code = code

    @cached_property
    def _home(self) -> Locale | None:
        if self.code == "EUR":  # its countries write numbers both ways
            return None
        try:
            return Locale.parse(f"und_{self.code[:2]}")
        except (UnknownLocaleError, ValueError):
            return None

    @cached_property
    def _signs(self) -> set[str]:
        symbols = [numbers.get_currency_symbol(self.code, locale) for locale in ("en", "en_CA", self._home or "en")]
        signs = {self.code, *symbols, *_LOCAL_SIGNS.get(self.code, "").split()}
        signs |= {symbol[-1] for symbol in symbols if not symbol[-1].isalpha()}  # CA$ is also $
        return {_sign(sign) for sign in signs}

    @cached_property
    def decimals(self) -> int:
        # Rupiah have cents in the standard, though in no shop.
        return 0 if self.code == "IDR" else numbers.get_currency_precision(self.code)

    def check(self, sign: str) -> None:
        """Refuses the name or symbol of any other currency."""
        rest = sign = _sign(sign)
        if sign and sign not in self._signs:
            for own in sorted(self._signs, key=len, reverse=True):  # "$5 USD" has two
                rest = rest.replace(own, "", 1)
            if rest:
                raise Refusal(
                    gettext(
                        "This price is in {sign}, and the shop sells in {currency}. Convert the prices, or change the "
                        "shop's currency."
                    ).format(sign=sign.upper(), currency=self.code)
                )

    def usual_decimal_mark(self, mark: str) -> str | None:
        """What 1.234 or 1,234 means with nothing else to go on. None: it could be either."""
        other = "," if mark == "." else "."
        if self.decimals == 0:
            return other
        if self._home and numbers.get_group_symbol(self._home) == mark:
            return other
        return mark if self.decimals == 3 else None


def _sign(text: str) -> str:
    return re.sub(r"[\s.]", "", unicodedata.normalize("NFKC", text).lower())


def _is_currency(sign: str) -> bool:
    return (
        sign.upper() in numbers.list_currencies()
        or any(unicodedata.category(character) == "Sc" for character in sign)
        or any(sign in signs.split() for signs in _LOCAL_SIGNS.values())
    )


def _decimal_mark(number: str) -> str | None:
    """The decimal mark that this number proves, if it proves one."""
    if _EITHER_WAY.fullmatch(number):
        return None
    if grouped := _GROUPED.fullmatch(number):
        return {".": ",", ",": "."}.get(grouped[1])
    return next((character for character in reversed(number) if character in ".,"), None)


def _unreadable(cell: str) -> Refusal:
    return Refusal(
        gettext("{value} is not a price. Write one amount, such as 199000 or 12.50.").format(value=quoted(cell))
    )


def _spaced(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).replace("’", "'").lower().split())


class PriceColumn:
    """`cells` reads the file's price columns again, and is called only if a value could be read both ways."""

    def __init__(
        self, currency: Currency, header: str, cells: Callable[[], Iterable[object]], decimal_mark: str | None = None
    ) -> None:
        self._currency, self._cells, self._stated_mark = currency, cells, decimal_mark
        stated = _HEADER_CURRENCY.search(header)
        self._header_sign = stated[0] if stated and _is_currency(_sign(stated[0])) else ""

    def __call__(self, cell: object) -> Decimal | None:
        if self._header_sign:
            self._currency.check(self._header_sign)
        if isinstance(cell, float) and 0 < cell < 1000 and not self._currency.decimals and self._groups_with("."):
            raise Refusal(
                gettext(
                    "Other prices here use '.' for thousands, so a spreadsheet may have shrunk this one to "
                    "{cell:g}. Write all the prices without a thousands mark."
                ).format(cell=cell)
            )
        if not isinstance(cell, str):
            return validation.price(cell)
        if cell.isascii() and cell.isdigit() and len(cell) < 20:
            return validation.price(int(cell))
        text = _spaced(cell[:100])
        if not text.strip("-–— ") or (bare(text) in _NO_PRICE and text[0] != "#"):  # "#N/A" is a broken formula
            return None
        return validation.price(self._amount(text, cell))

    def _amount(self, text: str, cell: str) -> Decimal:
        if EXPONENT.fullmatch(text):
            return Decimal(text)
        if millions := _MILLIONS.fullmatch(text):
            text = f"{millions[1]}.{millions[2]}tr"
        if not (parts := _PARTS.fullmatch(text)):
            raise _unreadable(cell)
        before, number, after = parts.groups()
        if "-" in before or "−" in before:
            raise Refusal(gettext("{value} is negative. Give a price of 0 or more.").format(value=quoted(cell)))
        after = after.partition("/")[0].strip(" ,.-")  # "50.000đ/kg", "12,-"
        scale = 1
        if multiple := _MULTIPLE.match(after):
            scale, after = 10**6 if multiple[1].startswith("tr") else 1000, after[multiple.end() :]
        for sign in filter(None, (_sign(before.lstrip("'")), _sign(after))):
            try:
                self._currency.check(sign)
            except Refusal as foreign:
                raise (foreign if _is_currency(sign) else _unreadable(cell)) from None
        mark = _decimal_mark(number)
        if either := _EITHER_WAY.fullmatch(number):
            mark = either[1] if scale == 10**6 else self._decide(either[1], cell)
        whole, _, fraction = number.partition(mark or "\n")
        if not (fraction or "0").isdigit() or not ((whole or "0").isdigit() or _GROUPED.fullmatch(whole)):
            raise _unreadable(cell)
        amount = Decimal(f"0{re.sub('[^0-9]', '', whole)}.{fraction}") * scale
        if amount < 1000 and amount % 1 and not self._currency.decimals and self._groups_with(mark):
            raise Refusal(
                gettext(
                    "{value} has a fraction, which {currency} does not, and other prices here use '{mark}' for "
                    "thousands. Write the amount in full, such as 12500."
                ).format(value=quoted(cell), currency=self._currency.code, mark=mark)
            )
        return amount

    def _decide(self, mark: str, cell: str) -> str:
        proved = self._marks[0]
        if self._stated_mark and proved <= {self._stated_mark}:
            return self._stated_mark
        # Nobody prices in thousandths of a đồng, whatever the other rows do.
        if self._currency.decimals and len(proved) == 1:
            return next(iter(proved))
        if (not proved or not self._currency.decimals) and (usual := self._currency.usual_decimal_mark(mark)):
            return usual
        raise Refusal(
            gettext(
                "{value} is ambiguous: '{mark}' could mark thousands or decimals, and the other prices do not "
                "settle it. Write it without a thousands mark, or with two decimals."
            ).format(value=quoted(cell), mark=mark)
        )

    def _groups_with(self, mark: str | None) -> bool:
        return not self._stated_mark and mark in self._marks[1]

    @cached_property
    def _marks(self) -> tuple[set[str], set[str]]:
        """The decimal marks that the column proves, and the marks that stand before three digits."""
        proved, grouping = set(), set()
        for cell in self._cells():
            if isinstance(cell, str) and (parts := _PARTS.fullmatch(_spaced(cell[:100]))):
                if mark := _decimal_mark(parts[2]):
                    proved.add(mark)
                if grouped := _GROUPED.fullmatch(parts[2]):
                    grouping.add(grouped[1])
        return proved, grouping
