"""The description of a demo shop, as its file in data/ gives it."""

from decimal import Decimal
from importlib.resources import files

import msgspec
from msgspec import Struct


class Option(Struct, forbid_unknown_fields=True):
    """What variants differ in, besides colour."""

    name: str
    values: list[str]
    surcharge: float = 0.0  # the share of the price that each step adds


class Kind(Struct, forbid_unknown_fields=True):
    """One sort of product. Its key in the file starts the SKUs."""

    noun: str  # what a shopper types
    category: str
    drawing: str
    brands: str  # a key of the shop's brands, which run from cheap to dear
    name: str  # a format: {brand}, {line}, {model}, and the attributes by position
    prices: tuple[int, int]
    attributes: dict[str, list[str]]  # the first one's values run from cheap to dear
    about: str
    prints: list[str] = []  # drawings, one of which may go over the first
    option: str = ""
    palette: str = ""  # without one, any colour
    coloured: bool = True  # False: the colour is only the packaging's


class DemoRule(Struct, forbid_unknown_fields=True):
    query: str
    pin: str = ""  # a kind, whose best seller goes first
    bury: str = ""  # a kind


class Blueprint(Struct, forbid_unknown_fields=True):
    name: str
    language: str
    currency: str
    colour: str
    colour_option: str
    price_step: int  # a price is a multiple of the step, less the ending: 19.99, or 199,000
    price_ending: Decimal
    lines: list[str]
    promises: list[str]
    synonyms: list[tuple[str, ...]]
    other_queries: list[str]  # typos, synonyms, and things that the shop does not sell
    ignored_queries: list[str]  # their results get no clicks
    rules: list[DemoRule]
    colours: dict[str, str]
    palettes: dict[str, list[str]]
    brands: dict[str, list[str]]
    options: dict[str, Option]
    kinds: dict[str, Kind]

    def in_sentence(self, value: str) -> str:
        """English product names are in title case. Vietnamese ones are not, but keep abbreviations."""
        return value[0].lower() + value[1:] if self.language == "vi" and value[1].islower() else value


def read_blueprint(slug: str) -> Blueprint:
    return msgspec.toml.decode(files("demo").joinpath(f"data/{slug}.toml").read_bytes(), type=Blueprint)
