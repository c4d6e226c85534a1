"""How the table of fields is laid out in an OpenSearch index, and a product as a document of it."""

import hashlib
from functools import cache

import msgspec

from config import limits
from search.dsl.render import Json
from search.query import fields
from search.query.document import Document, Variant
from search.query.similarity import stored_length
from search.text import analysers

MANIFEST_ID = "manifest"  # the one document that is not a product; it names the generation
VARIANTS = "variants"
_TERM_CHARACTERS = 8000  # Lucene rejects a document with a term of over 32 KB

_decode = msgspec.json.Decoder(Document).decode


@cache
def stored(field: str) -> str:
    """A dot would make `name.stem` a child of `name`, and `_id` is reserved."""
    if field.startswith(f"{VARIANTS}."):
        return field
    return "field_" + field.replace(".", "_")


def length_of(field: str) -> str:
    """The exact number of terms, from which N and avgdl are summed."""
    return f"length_{stored(field)}"


def norm_of(field: str) -> str:
    """The length that BM25 sees: dl."""
    return f"norm_{stored(field)}"


def feature_of(column: str) -> str:
    return f"feature_{stored(column)}"


def _properties() -> Json:
    number = {"type": "integer", "index": False}
    variants = {name: {"type": "double"} for name in fields.VARIANT_COLUMNS}
    variants[fields.VARIANT_ATTRIBUTES] = {"type": "keyword"}
    properties: Json = {
        "document": {"type": "object", "enabled": False},
        VARIANTS: {"type": "nested", "properties": _inside_variants(variants)},
    }
    for name, field in fields.TEXT_FIELDS.items():
        properties[stored(name)] = {
            "type": "text",
            "analyzer": "terms",
            "norms": False,
            "index_options": "positions" if field.positions else "freqs",
            "fielddata": True,  # loaded only for a field whose vocabulary is asked for
        }
        properties[length_of(name)] = properties[norm_of(name)] = number
    for name in fields.KEYWORD_FIELDS:
        properties[stored(name)] = {"type": "keyword"}
        properties[length_of(name)] = number
    for name in fields.COLUMNS:
        properties[stored(name)] = {"type": "double"}
        properties[feature_of(name)] = {"type": "rank_feature"}
    return properties


def _inside_variants(values: Json) -> Json:
    return {name.removeprefix(f"{VARIANTS}."): value for name, value in values.items()}


INDEX_BODY: Json = {
    "settings": {
        "number_of_shards": 1,  # so that one refresh shows a whole batch
        "auto_expand_replicas": "0-1",
        "refresh_interval": -1,
        "max_result_window": 2**31 - 1,  # callers enforce limits.RESULT_WINDOW
        "max_regex_length": 10 * limits.LABEL_CHARACTERS,
        # A term or phrase scores its bare frequency, which `translation` turns into a score.
        "similarity": {"default": {"type": "scripted", "script": {"source": "return doc.freq;"}}},
        "analysis": {
            "analyzer": {"terms": {"tokenizer": "spaces", "filter": ["storable"]}},
            "tokenizer": {"spaces": {"type": "whitespace", "max_token_length": limits.DESCRIPTION_CHARACTERS}},
            "filter": {"storable": {"type": "truncate", "length": _TERM_CHARACTERS}},
        },
    },
    "mappings": {"dynamic": "strict", "_source": {"includes": ["document"]}, "properties": _properties()},
}

FORMAT = hashlib.sha256(msgspec.json.encode([INDEX_BODY, analysers.VERSION, Document.__struct_fields__])).hexdigest()


def to_source(document: Document) -> Json:
    # As text, so that OpenSearch neither parses nor rewrites a shop's metadata.
    source: Json = {"document": {"json": msgspec.json.encode(document).decode()}}
    for name, text_field in fields.TEXT_FIELDS.items():
        if terms := text_field.analyser.terms(text_field.source(document)):
            source[stored(name)] = " ".join(terms)
            source[length_of(name)] = len(terms)
            source[norm_of(name)] = stored_length(len(terms))
    for name, keyword_field in fields.KEYWORD_FIELDS.items():
        if values := set(map(keyword_field.normaliser, keyword_field.values(document))) - {""}:
            source[stored(name)] = values
            source[length_of(name)] = len(values)
    for name, column in fields.COLUMNS.items():
        if (value := column(document)) is not None:
            source[stored(name)] = float(value)
            if value > 0:
                source[feature_of(name)] = float(value)
    source[VARIANTS] = [_variant_source(document, variant) for variant in fields.variant_rows(document)]
    return source


def _variant_source(document: Document, variant: Variant) -> Json:
    values = {name: column(variant) for name, column in fields.VARIANT_COLUMNS.items()}
    numbers = {name: float(value) for name, value in values.items() if value is not None}
    return _inside_variants({**numbers, fields.VARIANT_ATTRIBUTES: fields.row_attributes(document, variant)})


def document_of(hit: Json) -> Document:
    return _decode(hit["_source"]["document"]["json"])
