"""The index's fields under the names and types that the DSL gives them."""

import re
from collections.abc import Callable
from datetime import UTC, tzinfo
from fnmatch import translate
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from search.dsl.dates import instant
from search.dsl.options import Illegal, Name, Number, Value, as_text, read, shortened
from search.query.fields import (
    COLUMNS,
    KEYWORD_FIELDS,
    TEXT_FIELDS,
    VARIANT_ATTRIBUTES,
    VARIANT_COLUMNS,
    attribute_term,
)
from search.text.analysers import PLAIN, Analyser

Kind: TypeAlias = Literal["text", "keyword", "double", "long", "date", "boolean"]

DATE_COLUMNS = frozenset({"createdAt", "updatedAt"})

ANALYSERS = {
    "standard": PLAIN,
    "whitespace": Analyser("whitespace", re.compile(r"\S+"), str),
    "keyword": Analyser("keyword", re.compile(r".+", re.DOTALL), str),
} | {field.analyser.name: field.analyser for field in TEXT_FIELDS.values()}


class Field(Struct, frozen=True, gc=False):
    name: str  # in the query tree
    kind: Kind
    analyser: Analyser | None = None
    normaliser: Callable[[str], str] = str
    positions: bool = False
    prefix: str = ""  # all attributes share one field, and each of their terms starts with its name

    @property
    def has_terms(self) -> bool:
        return self.kind in ("text", "keyword")

    def term(self, value: Value) -> str:
        return self.prefix + self.normaliser(as_text(value))

    def number(self, value: Value, now: int, round_up: bool = False, zone: tzinfo = UTC) -> float:
        if self.kind == "date":
            return instant(self.name, value, now, round_up, zone)
        if self.kind == "boolean":
            return float(value if value in (0, 1) else read(self.name, value, bool))
        return read(self.name, value, Number)

    def shown(self, value: str | float) -> str | float:
        """A term or a column's value, as a hit's sort value or a bucket's key."""
        if isinstance(value, str):
            return value.removeprefix(self.prefix)
        return float(value) if self.kind == "double" else int(value)


def _column_kind(name: str) -> Kind:
    if name in DATE_COLUMNS:
        return "date"
    return "boolean" if name.endswith("in_stock") else "double" if name.endswith("price") else "long"


FIELDS = {
    **{name: Field(name, "text", text.analyser, positions=text.positions) for name, text in TEXT_FIELDS.items()},
    **{name: Field(name, "keyword", normaliser=keyword.normaliser) for name, keyword in KEYWORD_FIELDS.items()},
    **{name: Field(name, _column_kind(name)) for name in COLUMNS},
}
VARIANT_FIELDS = {
    VARIANT_ATTRIBUTES: Field(VARIANT_ATTRIBUTES, "keyword"),
    **{name: Field(name, _column_kind(name)) for name in VARIANT_COLUMNS},
}


def field_named(name: str, in_variants: bool = False) -> Field:
    """Elasticsearch finds nothing in a field that it does not know. Here that is an error, since it is a typo."""
    fields, attributes = (VARIANT_FIELDS, VARIANT_ATTRIBUTES) if in_variants else (FIELDS, "attributes")
    if field := fields.get(name):
        return field
    if name.startswith(f"{attributes}."):
        attribute = read("field", name, Name)[len(attributes) + 1 :].removesuffix(".keyword")
        return replace(fields[attributes], prefix=attribute_term(attribute))
    if name.startswith("variants.") and not in_variants:
        raise Illegal(f"Field [{shortened(name)}] can only be used in a [nested] query on path [variants].", name)
    known = ", ".join(f"{known}.NAME" if known == attributes else known for known in sorted(fields))
    raise Illegal(f"There is no field [{shortened(name)}] here. Use one of: {known}.", name)


def field_of_kind(user: str, name: str, *kinds: Kind) -> Field:
    field = field_named(name)
    if field.kind not in kinds:
        twin = f" Use [{name}.keyword]." if "keyword" in kinds and f"{name}.keyword" in FIELDS else ""
        raise Illegal(f"[{user}] needs a {' or '.join(kinds)} field, and [{name}] is {field.kind}.{twin}", name)
    return field


def analyser_named(name: str) -> Analyser:
    if name not in ANALYSERS:
        raise Illegal(f"There is no analyzer [{shortened(name)}]. Use one of: {', '.join(ANALYSERS)}.", "analyzer")
    return ANALYSERS[name]


def name_pattern(*patterns: str) -> re.Pattern[str]:
    """Matches any of the names, in which only `*` is special."""
    return re.compile("|".join(translate(re.sub(r"[\[?]", r"[\g<0>]", pattern)) for pattern in patterns) or "(?!)")


def text_fields_like(pattern: str) -> list[Field]:
    """The text fields that a name with a `*` stands for."""
    if "*" not in pattern:
        return []
    return [FIELDS[name] for name in filter(name_pattern(pattern).match, TEXT_FIELDS)]
