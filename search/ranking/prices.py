"""Price phrases, such as "dưới 300k" and "under $50"."""

import re
import unicodedata

from search.ranking.reading import PricePhrase

_MULTIPLIERS = {
    "k": 1e3,
    "nghìn": 1e3,
    "nghin": 1e3,
    "ngàn": 1e3,
    "ngan": 1e3,
    "tr": 1e6,
    "triệu": 1e6,
    "trieu": 1e6,
    "củ": 1e6,
}
_SIGNS = r"[$€£₫¥₹]"
_CURRENCIES = rf"{_SIGNS}|vn[dđ]|đồng|dong|đ|d|usd|eur|gbp|dollars?|bucks|euros?"
_AMOUNT = re.compile(
    rf"(?P<sign>{_SIGNS})?\s?(?P<number>\d{{1,12}}(?:[.,]\d{{1,3}}){{0,3}})"
    rf"(?:\s?(?P<multiplier>{'|'.join(_MULTIPLIERS)})(?P<tenths>\d{{1,3}})?)?(?:\s?(?P<currency>{_CURRENCIES}))?(?![\w/\"'%]|[.,]\d)",
    re.IGNORECASE,
)
_SUM = re.sub(r"\?P<\w+>", "?:", _AMOUNT.pattern)
_AT_MOST = r"under|below|less than|cheaper than|up to|max|dưới|duoi|không quá|khong qua|tối đa|toi da|rẻ hơn|re hon|<=?"
_AT_LEAST = r"over|above|more than|at least|trên|tren|hơn|>=?"
_PHRASE = re.compile(
    rf"(?<!\S)(?P<named>(?:giá|gia|priced?)\s)?(?:"
    rf"(?:(?:between|from|từ|tu)\s)?(?P<from>{_SUM})\s?(?:-|–|to|and|đến|den|tới|toi)\s?(?P<to>{_SUM})"
    rf"|(?:{_AT_MOST})\s?(?P<high>{_SUM})|(?:{_AT_LEAST})\s?(?P<low>{_SUM}))",
    re.IGNORECASE,
)
_GROUPED = re.compile(r"[.,](?=\d{3}(?!\d))")
_LEAST_BARE_PRICE = {"VND": 1000}  # "dưới 5" in a shop priced in đồng is a size or an age


def split_price(text: str, currency: str) -> tuple[str, PricePhrase | None]:
    """The text without its price phrase, and the phrase."""
    if not any(map(str.isdigit, text)):
        return text, None
    composed = unicodedata.normalize("NFC", text)
    for match in _PHRASE.finditer(composed):
        low, high = (
            _AMOUNT.fullmatch(match[one] or match[other] or "") for one, other in (("from", "low"), ("to", "high"))
        )
        amounts = [amount for amount in (low, high) if amount]
        # "100-200k" gives both ends the multiplier.
        shared = high["multiplier"] if low and high and _value(low) <= _value(high) / _multiplier(high) else None
        bounds = low and _value(low, shared), high and _value(high)
        rest = composed[: match.start()] + " " + composed[match.end() :]
        marked = match["named"] or any(amount["sign"] or amount["currency"] for amount in amounts)
        in_thousands = currency in _LEAST_BARE_PRICE and any(amount["multiplier"] for amount in amounts)
        # A bare number followed by a word is a measure, as in "under 10 kg"; a bare range is a size, as in "3-5".
        bare = len(amounts) == 1 and match.end() == len(composed)
        plausible = all(bound >= _LEAST_BARE_PRICE.get(currency, 0) for bound in bounds if bound is not None)
        if (marked or in_thousands or bare) and plausible and (bounds[0] or 0) <= (bounds[1] or float("inf")):
            return " ".join(rest.split()), PricePhrase(match[0].strip(), *bounds)
    return text, None


def _multiplier(amount: re.Match[str], default: str | None = None) -> float:
    return _MULTIPLIERS.get((amount["multiplier"] or default or "").lower(), 1.0)


def _value(amount: re.Match[str], multiplier: str | None = None) -> float:
    whole, _, decimals = _GROUPED.sub("", amount["number"]).replace(",", ".").partition(".")
    decimals = decimals.replace(".", "") or amount["tenths"] or "0"  # "1tr5" is 1.5 million
    return round(float(f"{whole}.{decimals}") * _multiplier(amount, multiplier), 4)
