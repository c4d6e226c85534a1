"""A checked row, and the scratch file in which rows wait for the others of their product."""

import os
import tempfile
from enum import IntEnum
from typing import Self

from django.conf import settings
from msgspec import Raw, Struct, msgpack

from config import limits
from products.records import Patch, pack

# What a row says about one thing for sale, as opposed to the product around it.
OFFER_FIELDS = ("price", "list_price", "stock", "barcode", "image_url")
MOST_ROWS = 10 * limits.VARIANTS  # of one product, counting pictures and repeats


class Role(IntEnum):
    SINGLE = 0  # a product, unless other rows turn out to be its variants
    PARENT = 1  # a product whose variants are in other rows
    GROUP = 2  # a product that shows the lowest price of its members
    VARIANT = 3
    IMAGES = 4  # adds only pictures
    CHANGE = 5  # names a stored variant by its SKU alone
    TRANSLATION = 6  # counts only if its product has no other row


class Row(Struct, gc=False, omit_defaults=True):
    file: int
    number: int
    fields: Patch
    role: Role = Role.SINGLE
    code: str | None = None  # its SKU as a variant
    options: dict[str, str] = {}
    option_names: list[str] = []  # some layouts name the options in one row, and give their values in others
    option_values: list[str] = []
    place: str = ""  # tells it from the product's other variants, where the layout has a way
    unit: str = ""
    members: dict[str, dict[str, str]] = {}  # other rows' keys -> their options
    shown_alone: bool = True  # False: nothing but a variant, once some parent claims it


class Spool:
    """Keeps only positions in memory, so that a product's rows may be anywhere in any file of any size."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile(dir=settings.DATA_DIR, buffering=2**20)  # noqa: SIM115
        self._size = 0
        self._decode = msgpack.Decoder(Row).decode
        # Most products have one row, and a million lists would keep the garbage collector busy.
        self.groups: dict[str, int | list[int]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def add(self, key: str, row: Row) -> None:
        if "description" in row.fields:
            row.fields["packed_description"] = Raw(pack(row.fields.pop("description")))
        length = self._file.write(pack(row))
        place = self._size << 32 | length
        if key in self.groups:
            self._extend(key, [place])
        else:
            self.groups[key] = place
        self._size += length

    def move(self, key: str, new_key: str) -> None:
        if key in self.groups and key != new_key:
            self._extend(new_key, self._places(key))
            del self.groups[key]

    def flush(self) -> None:
        self._file.flush()

    def rows(self, key: str) -> list[Row]:
        """In the order of the files."""
        places = self.groups.get(key, [])
        return [self._row(places)] if isinstance(places, int) else list(map(self._row, sorted(places[-MOST_ROWS:])))

    def first_place(self, key: str) -> int:
        return self._places(key)[0]

    def _row(self, place: int) -> Row:
        return self._decode(os.pread(self._file.fileno(), place & 0xFFFFFFFF, place >> 32))

    def _places(self, key: str) -> list[int]:
        places = self.groups.get(key, [])
        return [places] if isinstance(places, int) else places

    def _extend(self, key: str, more: list[int]) -> None:
        self.groups[key] = places = self._places(key)
        places += more
