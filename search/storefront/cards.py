"""A hit as a shopper sees it."""

from collections.abc import Iterable
from zlib import crc32

from django.utils.translation import gettext as _
from markupsafe import Markup
from msgspec import Struct

from search.query.document import Document, Price
from search.shopper.types import ProductHit
from search.storefront.formats import Formats, leaf, quoted, web_address
from search.storefront.visit import Visit

PLACEHOLDER_TINTS = 8  # storefront.css has a class for each


class PriceTag(Struct, gc=False):
    now: str  # empty for "Contact us"
    was: str = ""
    percent_off: int = 0
    is_lowest: bool = False  # other variants cost more


class Picture(Struct, gc=False):
    url: str
    tint: int  # of the placeholder that stands in when there is no image, or it fails to load
    caption: str


class Card(Struct, gc=False):
    hit: ProductHit
    href: str
    name: Markup
    picture: Picture
    tag: PriceTag
    variant: str
    sold: str
    in_stock: bool


def cards(visit: Visit, hits: Iterable[ProductHit]) -> list[Card]:
    sold_text = _("%(count)s sold")
    made = []
    for hit in hits:
        document, variant = hit.document, hit.variant
        price = hit.price or 0
        varies = variant is None and any((other.price or 0) > price for other in document.variants)
        shows_sold = visit.shop.show_sold and document.sold
        made.append(
            Card(
                hit=hit,
                href=product_link(visit, document, document.variants.index(variant) + 1 if variant else 0),
                name=Markup(hit.name_html),
                picture=picture(document, variant.image_url if variant else ""),
                tag=price_tag(visit.formats, hit.price, hit.list_price, varies),
                variant=" · ".join(variant.options.values()) if variant else "",
                sold=sold_text % {"count": visit.formats.compact(document.sold)} if shows_sold else "",
                in_stock=(variant or document).in_stock,
            )
        )
    return made


def product_link(visit: Visit, document: Document, variant: int) -> str:
    # A parameter, since a SKU may hold "/" or be "..". A variant goes by its place, since it may have no SKU.
    link = f"{visit.home}product?sku={quoted(document.sku)}"
    return f"{link}&variant={variant}" if variant else link


def price_tag(formats: Formats, price: Price, list_price: Price, is_lowest: bool = False) -> PriceTag:
    if not price:
        return PriceTag("")
    if not list_price or list_price <= price:
        return PriceTag(formats.price(price), is_lowest=is_lowest)
    percent_off = int(round(100 * (list_price - price) / list_price, 6))
    return PriceTag(formats.price(price), formats.price(list_price), percent_off, is_lowest)


def picture(document: Document, preferred_url: str = "") -> Picture:
    url = preferred_url or document.image_url or next(iter(document.images), "")
    caption = leaf(document.categories[0]) if document.categories else ""
    return Picture(web_address(url), crc32(document.sku.encode()) % PLACEHOLDER_TINTS, caption)
