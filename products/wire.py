"""A product in the shape that the API and the exports give, which the API and the imports take back."""

from typing import Any

from products.records import ProductRecord, VariantRecord


def variant_json(variant: VariantRecord) -> dict[str, Any]:
    return {
        "sku": variant.sku or None,
        "options": variant.options,
        "price": variant.price,
        "list_price": variant.list_price,
        "stock": variant.stock,
        "barcode": variant.barcode or None,
        "image_url": variant.image_url or None,
    }


def product_json(product: ProductRecord) -> dict[str, Any]:
    return {
        "sku": product.sku,
        "name": product.name,
        "brand": product.brand or None,
        "description": product.description,
        "category": product.categories if len(product.categories) > 1 else next(iter(product.categories), None),
        "price": product.price,
        "list_price": product.list_price,
        "sold": product.sold,
        "status": product.status,
        "stock": product.stock,
        "barcode": product.barcode or None,
        "url": product.url or None,
        "image_url": product.image_url or None,
        "images": product.images,
        "tags": product.tags,
        "attributes": product.attributes,
        "variants": [variant_json(variant) for variant in product.variants],
        "metadata": product.metadata,
        "created_at": product.created_at,
        "updated_at": product.updated_at,
    }
