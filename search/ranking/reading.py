"""How a shopper's words were understood. A cursor carries it, so that later pages agree."""

from msgspec import Struct


class Word(Struct, frozen=True, gc=False, array_like=True):
    typed: str  # as the shopper wrote it
    text: str  # what is searched: folded, and corrected if need be
    products: int = 0  # active products that have it
    corrected: bool = False


class Alternative(Struct, frozen=True, gc=False, array_like=True):
    """Another way to satisfy `words[start:end]`."""

    start: int
    end: int
    words: tuple[str, ...]
    kind: str  # "synonym", "spelling", "completion" or "code"
    products: int = 0


class PricePhrase(Struct, frozen=True):
    text: str  # as typed, such as "dưới 300k"
    low: float | None = None
    high: float | None = None


class Reading(Struct, frozen=True, omit_defaults=True):
    text: str = ""  # the query without its price phrase
    words: tuple[Word, ...] = ()
    alternatives: tuple[Alternative, ...] = ()
    required: int = 0  # how many of the words a product must have
    code: str = ""  # set when the whole query is a SKU or barcode of the shop
    price: PricePhrase | None = None
    catalogue_size: int = 0
