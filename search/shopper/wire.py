"""A page of hits as the REST API and the terminal give it."""

from typing import Any
from urllib.parse import quote

from search.query.document import Document, Variant
from search.shopper.types import ProductHit, SearchPage
from tenants.models import Shop


def product_url(shop: Shop, document: Document) -> str | None:
    if document.url or not shop.product_url_template:
        return document.url or None
    return shop.product_url_template.replace("{sku}", quote(document.sku, safe=""))


def hit_json(shop: Shop, hit: ProductHit) -> dict[str, Any]:
    document, categories = hit.document, hit.document.categories
    fields: dict[str, Any] = {
        "sku": document.sku,
        "name": document.name,
        "brand": document.brand or None,
        "category": categories[0] if len(categories) == 1 else categories or None,
        "price": hit.price,
        "list_price": hit.list_price,
        "sold": document.sold if shop.show_sold else None,
        "in_stock": document.in_stock,
        "url": product_url(shop, document),
        "image_url": (hit.variant and hit.variant.image_url) or document.image_url or None,
        "score": hit.score,
        "highlight": {"name": hit.name_html},
    }
    if hit.variant:
        fields["variant"] = _variant_json(hit.variant)
    if document.metadata:
        fields["metadata"] = document.metadata
    if hit.pinned:
        fields["pinned"] = True
    if hit.explanation:
        fields["explanation"] = hit.explanation
    return fields


def _variant_json(variant: Variant) -> dict[str, Any]:
    return {
        "sku": variant.sku or None,
        "options": variant.options,
        "price": variant.price,
        "in_stock": variant.in_stock,
    }


def page_json(shop: Shop, page: SearchPage) -> dict[str, Any]:
    price = page.plan.reading.price
    return {
        "total": page.total,
        "took_ms": page.took_ms,
        "query_id": page.query_id or None,
        "next_cursor": page.next_cursor,
        "corrected_query": page.corrected_query,
        "dropped_words": page.dropped_words,
        "price_phrase": price and {"text": price.text, "min": price.low, "max": price.high},
        "hits": [hit_json(shop, hit) for hit in page.hits],
        "facets": page.facets,
    }
