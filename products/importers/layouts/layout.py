"""A layout says what a platform's headers mean. Reading and checking the cells is the same for all."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

from products.importers.formats.table import Cells
from products.importers.wording import bare, header_key, words

# A row's values, by target. See targets.py.
Values: TypeAlias = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Layout:
    name: str
    # Recognised by any one of these sets of headers.
    signatures: Sequence[str]
    # Target -> its headers, best first. Where several are present, the best one is used.
    columns: Mapping[str, str]
    # Header keys that match a pattern -> a target, which may use its groups.
    patterns: Mapping[str, str] = field(default_factory=dict)
    # Readers of the cells that this platform writes in its own way.
    readers: Mapping[str, Callable[[Any], Any]] = field(default_factory=dict)
    # Before a sheet's row is read: may split a cell into more columns, or return None if the row is not data.
    prepare: Callable[[Cells], Cells | None] | None = None
    # After reading: turns the platform's own targets into the common ones.
    interpret: Callable[[Values], None] | None = None
    # Targets by position, for headers in a language that `columns` lacks.
    positional: Callable[[Sequence[str], Sequence[Cells]], dict[str, str]] | None = None
    # Targets that take every column that names them, beside those that always do.
    gathers: Sequence[str] = ()
    first_row_is_variant: bool = False
    unnamed_option: str = "Option"
    exports_orphans: bool = False  # variants of products that are gone
    decimal_mark: str | None = None
    day_first: bool | None = None

    @cached_property
    def _ranked(self) -> dict[str, tuple[str, int]]:
        ranked: dict[str, tuple[str, int]] = {}
        for target, headers in self.columns.items():
            for rank, key in enumerate(words(headers)):
                ranked.setdefault(key, (target, rank))
        return ranked

    def recognises(self, keys: set[str]) -> bool:
        return any(keys.issuperset(words(signature)) for signature in self.signatures)

    def meaning(self, header: str) -> tuple[str, int]:
        """A header's target, empty if it has none, and its rank among that target's headers."""
        whole = self._meaning_of(header_key(header))
        # "Tên hàng (Name)" and "Price / Giá" say one thing twice.
        parts = [] if whole[0] else [self._meaning_of(bare(part)) for part in re.split(r"[/(]", header[:200])]
        return min(parts) if len({target for target, _ in parts}) == 1 else whole

    def _meaning_of(self, key: str) -> tuple[str, int]:
        if known := self._ranked.get(key):
            return known
        for pattern, target in self.patterns.items():
            if match := re.fullmatch(pattern, key):
                return match.expand(target), 1000
        return "", 0
