"""Headers and keywords, compared without their case, accents, spaces or punctuation."""

import re
import unicodedata
from functools import lru_cache

COMMON_CURRENCIES = "vnd|vnđ|usd|eur|gbp|inr|pkr|aud|cad|sgd|myr|thb|idr|php|jpy|cny"

_NOISE = re.compile(r"[\W_]+")
# Notes that do not change what a column holds. "Price (cost)" must not become "Price".
_NOTE = re.compile(
    rf"^\s*g:|(?i:(?:[ _]in)?[ _](?:{COMMON_CURRENCIES})$)"
    rf"|[(\[]\s*(?:[A-Z]{{3}}|(?i:{COMMON_CURRENCIES}|đ|đồng|html|required|optional|bắt buộc|url[^)\]]*|link)"
    r"|[$€£₫₹¥*])\s*[)\]]"
)


@lru_cache(maxsize=4096)
def bare(text: str) -> str:
    """`Giá bán`, `GIA_BAN` and `giaBan` are all `giaban`."""
    return _NOISE.sub("", unicodedata.normalize("NFKD", text.casefold().replace("đ", "d").replace("ð", "d")))


def header_key(header: str) -> str:
    # "Mã (SKU)" keeps its meaning without the note, but "(SKU)" alone does not.
    return bare(_NOTE.sub("", header[:200])) or bare(header[:200])


def words(listed: str) -> list[str]:
    return [bare(word) for word in listed.split(",")]
