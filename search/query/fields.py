"""Every field that a query may name: where its values come from and how they become terms."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from operator import attrgetter
from typing import Any

from products.records import CATEGORY_SEPARATOR as CATEGORY_SEPARATOR
from search.query.document import Document, Variant
from search.text.analysers import FOLDED, MODEL_NUMBERS, PLAIN, STEMS, WORDS, Analyser, joined_code
from search.text.names import NameParts, parts_of
from search.text.spelling import normalise

ATTRIBUTE_SEPARATOR = "\x1f"


@dataclass(frozen=True)
class TextField:
    source: Callable[[Document], str]
    analyser: Analyser
    positions: bool = False


@dataclass(frozen=True)
class KeywordField:
    """Whole values, with no length norm. A query applies `normaliser` to what it looks for."""

    values: Callable[[Any], Sequence[str]]
    normaliser: Callable[[str], str] = str


def attribute_term(name: str, value: str = "") -> str:
    """A term of `attributes`; with no value, the prefix of all the attribute's terms."""
    return f"{name}{ATTRIBUTE_SEPARATOR}{value}"


@lru_cache(maxsize=10_000)
def category_ancestry(path: str) -> tuple[str, ...]:
    levels = path.split(CATEGORY_SEPARATOR)
    return tuple(CATEGORY_SEPARATOR.join(levels[: depth + 1]) for depth in range(len(levels)))


def variant_rows(document: Document) -> list[Variant]:
    """What `variants.*` fields describe. A product without variants is its own single one.

    Each row carries the product's attributes too, so that one clause can test both kinds.
    """
    return document.variants or [Variant(price=document.price, in_stock=document.in_stock)]


def row_attributes(document: Document, variant: Variant) -> list[str]:
    options = variant.options
    shared = document.attributes.items()
    return [
        *(attribute_term(name, value) for name, value in options.items()),
        *(attribute_term(name, value) for name, values in shared if name not in options for value in values),
    ]


def _attributes(document: Document) -> list[str]:
    return [term for row in document.variants or [Variant()] for term in row_attributes(document, row)]


def _attribute_text(document: Document) -> str:
    if not (document.attributes or document.variants or document.tags):
        return ""
    values = [value for values in document.attributes.values() for value in values]
    options = [value for variant in document.variants for value in variant.options.values()]
    return " ".join(dict.fromkeys([*values, *options, *document.tags]))


def _category_text(document: Document) -> str:
    return " ".join(document.categories)


def _codes(document: Document) -> list[str]:
    codes = [document.sku, document.barcode]
    for variant in document.variants:
        codes += variant.sku, variant.barcode
    return [code for code in codes if code]


def _labels(document: Document) -> str:
    return f"{document.brand} {_category_text(document)} {_attribute_text(document)}"


def _name_part(part: str) -> Callable[[Document], str]:
    return lambda document: getattr(parts_of(document.name), part)


_name, _brand, _description = attrgetter("name"), attrgetter("brand"), attrgetter("description")

TEXT_FIELDS = {
    # These four keep one plain token a position, so that scores stay comparable with Elasticsearch.
    "name": TextField(_name, PLAIN, positions=True),
    "name.folded": TextField(_name, FOLDED, positions=True),
    "brand": TextField(_brand, PLAIN, positions=True),
    "description": TextField(_description, PLAIN, positions=True),
    "name.stem": TextField(_name, STEMS, positions=True),
    **{f"name.{part}": TextField(_name_part(part), STEMS) for part in NameParts._fields},
    "name.opening": TextField(_name_part("first"), PLAIN),  # the first word, with its accents
    "name.models": TextField(_name, MODEL_NUMBERS),
    "brand.stem": TextField(_brand, STEMS),
    "category.stem": TextField(_category_text, STEMS),
    "attributes.stem": TextField(_attribute_text, STEMS),
    "description.stem": TextField(_description, STEMS),
    "labels": TextField(_labels, PLAIN),  # brand, category and attributes, with their accents
    "codes.parts": TextField(lambda document: " ".join(_codes(document)), WORDS),
    # The shop's own vocabulary, from which typos are corrected and prefixes completed.
    "words": TextField(lambda document: f"{document.name} {_labels(document)}", WORDS),
}

KEYWORD_FIELDS = {
    "tenantId": KeywordField(lambda document: (document.tenant,)),
    "status": KeywordField(lambda document: (document.status,)),
    "_id": KeywordField(lambda document: (document.sku,)),
    "sku": KeywordField(lambda document: (document.sku,), normalise),
    "codes": KeywordField(_codes, joined_code),
    "name.keyword": KeywordField(lambda document: (document.name,)),
    "brand.keyword": KeywordField(lambda document: (document.brand,)),
    "category": KeywordField(attrgetter("categories")),
    "category.tree": KeywordField(
        lambda document: [ancestor for path in document.categories for ancestor in category_ancestry(path)]
    ),
    "tags": KeywordField(attrgetter("tags")),
    "attributes": KeywordField(_attributes),
}

# Numbers, dates in epoch milliseconds, and booleans as 0 or 1.
COLUMNS: dict[str, Callable[[Document], float | None]] = {
    "id": attrgetter("id"),
    "price": attrgetter("price"),
    "sold": attrgetter("sold"),
    "in_stock": attrgetter("in_stock"),
    "createdAt": attrgetter("created_at"),
    "updatedAt": attrgetter("updated_at"),
}

VARIANT_ATTRIBUTES = "variants.attributes"  # a keyword field, filled by `row_attributes`
VARIANT_COLUMNS: dict[str, Callable[[Variant], float | None]] = {
    "variants.price": attrgetter("price"),
    "variants.in_stock": attrgetter("in_stock"),
}
