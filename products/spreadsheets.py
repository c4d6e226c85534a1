"""The columns of Shelfrank's own sheets, and how text stays text in them."""

# A product's row is followed by one for each variant, numbered in `variant`.
COLUMNS = (
    "sku",
    "name",
    "variant",
    "variant_sku",
    "options",
    "price",
    "list_price",
    "stock",
    "status",
    "brand",
    "category",
    "description",
    "sold",
    "barcode",
    "url",
    "image_url",
    "images",
    "tags",
    "attributes",
    "metadata",
    "created_at",
    "updated_at",
)

# The starts of a formula, and the apostrophe that guards them, so that the guard can be undone exactly.
ESCAPED = ("=", "+", "-", "@", "\t", "\r", "'")


def as_text(cell: object) -> object:
    """A CSV cell that no spreadsheet will run as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(ESCAPED) else cell
