"""Facets as aggregations, and their answers."""

import re

from search.backends.opensearch.mapping import VARIANTS, stored
from search.backends.opensearch.translation import condition
from search.dsl.render import Json
from search.query.request import Buckets, Facet, Stats, TermsFacet

_SPARE_VALUES = 1000


def aggregation(facet: Facet) -> Json:
    field = stored(facet.field)
    values: Json = {"stats": {"field": field}}
    if isinstance(facet, TermsFacet):
        values = {"terms": {"field": field, "size": max(facet.size, 1)}}
        if facet.prefix:
            values["terms"]["include"] = f"{literal(facet.prefix)}.*"
    if _on_variants(facet):
        if isinstance(facet, TermsFacet):
            # OpenSearch's own remainder counts variants, so spare values are fetched to count products for it.
            values["terms"] |= {"size": facet.size + _SPARE_VALUES, "order": [{"products": "desc"}, {"_key": "asc"}]}
            values["aggs"] = {"products": {"reverse_nested": {}}}
        matching = {"filter": condition(facet.variants), "aggs": {"inner": values}}
        values = {"nested": {"path": VARIANTS}, "aggs": {"inner": matching}}
    return {"filter": condition(facet.filter), "aggs": {"inner": values}}


def facet_result(facet: Facet, answer: Json) -> Buckets | Stats:
    while "inner" in answer:
        answer = answer["inner"]
    if not isinstance(facet, TermsFacet):
        return Stats(answer["count"], answer["min"], answer["max"], answer["sum"])
    counts = [(bucket["key"], bucket.get("products", bucket)["doc_count"]) for bucket in answer["buckets"]]
    return Buckets(counts[: facet.size], answer["sum_other_doc_count"] + sum(n for _, n in counts[facet.size :]))


def literal(text: str) -> str:
    """Escapes text for a Lucene regular expression, which allows no backslash before a letter."""
    return re.sub(r"[^\w\x80-\U0010ffff]", r"\\\g<0>", text)


def _on_variants(facet: Facet) -> bool:
    return facet.field.startswith(f"{VARIANTS}.")
