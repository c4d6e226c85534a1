"""Values as a page shows them: prices and counts in the shop's format, category names and URLs."""

import re
from functools import lru_cache
from urllib.parse import quote_plus

from babel.numbers import format_currency, get_currency_precision, get_decimal_symbol, get_group_symbol

from search.query.fields import CATEGORY_SEPARATOR

_WEB_ADDRESS = re.compile(r"https?://|/", re.IGNORECASE)
_NUMBER = re.compile(r"1[\d.,]*")


class Formats:
    """Asks Babel for the pattern once: asking for every price would cost more than the search."""

    def __init__(self, language: str, currency: str) -> None:
        self._before, self._after = _NUMBER.split(format_currency(1, currency, locale=language))
        self._symbols = str.maketrans({",": get_group_symbol(language), ".": get_decimal_symbol(language)})
        self.decimals = get_currency_precision(currency)

    def price(self, amount: float) -> str:
        return f"{self._before}{self.number(amount, self.decimals)}{self._after}"

    def number(self, value: float, decimals: int = 0) -> str:
        return f"{value:,.{decimals}f}".translate(self._symbols)

    def compact(self, count: int) -> str:
        """1,250 is "1.2k". It rounds down, so as never to claim a sale that was not made."""
        if count < 1000:
            return str(count)
        unit, suffix = (1000, "k") if count < 1_000_000 else (1_000_000, "M")
        tenths = count * 10 // unit
        return self.number(tenths / 10, 1 if tenths % 10 else 0) + suffix


formats_for = lru_cache(maxsize=256)(Formats)
quoted = lru_cache(maxsize=10_000)(quote_plus)


def leaf(path: str) -> str:
    return path.rpartition(CATEGORY_SEPARATOR)[2]


def web_address(url: str | None) -> str:
    """The URL, unless a browser could run it as code."""
    return url if url and _WEB_ADDRESS.match(url) else ""
