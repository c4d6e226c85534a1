"""Which platform wrote a file, and so what each of its columns means."""

from collections.abc import Sequence

from products.importers.formats.table import Cells
from products.importers.layouts.google import GOOGLE
from products.importers.layouts.kiotviet import KIOTVIET
from products.importers.layouts.layout import Layout
from products.importers.layouts.magento import MAGENTO
from products.importers.layouts.own import OWN
from products.importers.layouts.plain import PLAIN
from products.importers.layouts.shopee import SHOPEE
from products.importers.layouts.shopify import SHOPIFY
from products.importers.layouts.woocommerce import WOOCOMMERCE
from products.importers.wording import header_key

LAYOUTS = (OWN, SHOPEE, SHOPIFY, MAGENTO, WOOCOMMERCE, KIOTVIET, GOOGLE)


def _by_headers(headers: Sequence[str]) -> Layout:
    keys = set(map(header_key, headers))
    return next((layout for layout in LAYOUTS if layout.recognises(keys)), PLAIN)


def known_headers(headers: Sequence[str]) -> int:
    """Scores a row as a header. A platform's keys beat the friendly labels that it prints under them."""
    layout = _by_headers(headers)
    targets = [target for header in set(headers) if (target := layout.meaning(header)[0])]
    if layout is not PLAIN:
        return len(targets) + 100
    # Data may hold words such as "Size" and "Colour" too.
    return len(targets) if {"sku", "name", "variant_sku"}.intersection(targets) else 0


def detect(kind: str, headers: Sequence[str], sample: Sequence[Cells]) -> tuple[Layout, dict[str, str]]:
    """The layout, and the targets of any columns that it knows by their position."""
    if kind == "feed":
        return GOOGLE, {}
    if kind == "json":
        layout = _by_headers(headers)
        return layout if layout in (OWN, GOOGLE) else PLAIN, {}
    for layout in LAYOUTS:
        if layout.positional and (placed := layout.positional(headers, sample)):
            return layout, placed
    return _by_headers(headers), {}
