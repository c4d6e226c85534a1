"""WooCommerce: a row for each product and variation. Its headers are in the shop's language, its values are not."""

import re
from collections.abc import Sequence

from products.importers import cells
from products.importers.formats.table import Cells
from products.importers.layouts.layout import Layout, Values
from products.importers.rows import OFFER_FIELDS, Role

_KINDS = re.compile(r"\s*(simple|variable|variation|grouped|external)\b")
_SHORTCODE = re.compile(r"\[/?(?:[a-z0-9]+_[a-z0-9_]+|caption|embed|gallery|video|row|col|section)\b[^\[\]]*\]")
_FORMULA_GUARD = re.compile(r"^'(?=[-=+@])")

# A full export keeps this order in every language. Later versions add a GTIN and a low-stock column.
_OPENING = "id kind sku name status - visibility summary description sale_from sale_until - - in_stock stock"
_FROM_WEIGHT = "- - - - - - sale_price regular_price category tags - images - - parent grouped - - url - -"


def _by_position(headers: Sequence[str], sample: Sequence[Cells]) -> dict[str, str]:
    has_unit = [bool(re.search(r"[(（].*[)）]", header)) for header in headers]
    weight = next((place for place in (17, 18, 19) if has_unit[place : place + 4] == [True] * 4), 0)
    if not (weight and any(_KINDS.match(cells.text(row[headers[1]])) for row in sample)):
        return {}
    targets = _OPENING.split()
    if "GTIN" in headers[3].upper():
        targets.insert(3, "barcode")
    targets += [*["-"] * (weight - len(targets) - 2), "backorders", "-", *_FROM_WEIGHT.split()]
    found = {header: target for header, target in zip(headers, targets, strict=False) if target != "-"}
    # Familiar headers in other places mean that columns were chosen or moved.
    if sum(WOOCOMMERCE.meaning(header)[0] not in ("", target) for header, target in found.items()) > 1:
        return {}
    # An attribute's four columns carry its number: name, values, visible, global. A download has fewer.
    rest = headers[len(targets) :]
    numbers = [re.sub(r"\D", "", header) if ":" not in header else "" for header in rest]
    for place, number in enumerate(numbers):
        run = rest[place : place + 4]
        if number and numbers[place : place + 4] == [number] * 4 and f"option_name:{number}" not in found.values():
            flags = {cells.text(row[run[2]]).strip() for row in sample}
            if flags <= {"", "0", "1"}:
                found |= {run[0]: f"option_name:{number}", run[1]: f"option_value:{number}", run[2]: f"shown:{number}"}
    return found


def _key(reference: str) -> str:
    """A product without a SKU is referred to as id:741."""
    return re.sub(r"^id:", "wc-", reference)


def _interpret(values: Values) -> None:
    kind = values.get("kind", "")
    by_id = f"wc-{values['id']}" if values.get("id") else ""
    values["oversold"] = values.get("backorders") in ("1", "notify")
    places = sorted(target.partition(":")[2] for target in values if target.startswith("option_name:"))
    named = {place: (values.pop(f"option_name:{place}"), values.pop(f"option_value:{place}", "")) for place in places}
    if "variation" in kind or (values.get("parent") and not kind):
        values["role"] = Role.VARIANT
        values["parent"] = _key(values.get("parent") or "id:0")
        values["options"] = {name: value.replace("\\,", ",") for name, value in named.values() if name and value}
        if "images" in values:
            values["image_url"] = next(iter(values.pop("images")), "")
        # Its name is the product's with the options added, and must not replace it.
        for shared in ("name", "description", "summary", "category", "tags", "brand"):
            values.pop(shared, None)
        return
    values.pop("parent", None)
    values["sku"] = values.get("sku") or by_id
    if values.get("visibility") == "hidden":
        values["status"] = "inactive"
    if named:
        values["attributes"] = {
            name: cells.listed(value, ",")
            for place, (name, value) in named.items()
            # One that the product page hides is internal, unless variations are chosen by it.
            if name and value and (values.get(f"shown:{place}") != "0" or "variable" in kind)
        }
    if "variable" in kind:
        values |= {"role": Role.PARENT, "alias": by_id}
        for own in (*OFFER_FIELDS[:2], "regular_price", "sale_price"):
            if values.get(own) is None:
                values.pop(own, None)
    elif "grouped" in kind:
        values |= {"role": Role.GROUP, "members": {_key(member): {} for member in values.get("grouped", ())}}
    elif kind:
        values["variants"] = []


def _description(cell: object) -> str:
    return cells.description(_SHORTCODE.sub("", _FORMULA_GUARD.sub("", cells.text(cell))).replace("\\n", "\n"))


WOOCOMMERCE = Layout(
    "woocommerce",
    (
        "visibility in catalog",
        "visibility in catalogue",
        "hiển thị trong danh mục",
        "sichtbarkeit im katalog",
        "visibilité dans le catalogue",
        "visibilidad en el catálogo",
        "type, regular price",
        "parent, regular price",
        "id, regular price, published",
        "regular price, attribute 1 name",
        "type, parent, attribute 1 value(s)",
        "loại, giá bán thường",
        "typ, regulärer preis",
        "type, tarif régulier",
        "tipo, precio normal",
    ),
    {
        "id": "id",
        "kind": "type, loại, typ, tipo",
        "sku": "sku, mã sản phẩm, mã, artikelnummer, ugs",
        "barcode": "gtin upc ean or isbn, gtin upc ean hoặc isbn",
        "name": "name, tên, nom, nombre",
        "status": "published, đã đăng, đã xuất bản, veröffentlicht, publié, publicado",
        "visibility": "visibility in catalog, visibility in catalogue, hiển thị trong danh mục, "
        "sichtbarkeit im katalog, visibilité dans le catalogue, visibilidad en el catálogo",
        "summary": "short description, mô tả ngắn, kurzbeschreibung, description courte, descripción corta",
        "description": "description, mô tả, beschreibung, descripción",
        "sale_from": "date sale price starts, ngày bắt đầu giảm giá",
        "sale_until": "date sale price ends, ngày kết thúc giảm giá",
        "in_stock": "in stock, còn hàng, vorrätig, en stock, en inventario",
        "stock": "stock, kho, tồn kho, lager, bestand, inventario",
        "backorders": "backorders allowed, cho phép đặt trước, cho phép đặt hàng trước",
        "sale_price": "sale price, giá khuyến mãi, angebotspreis, tarif promo, precio rebajado",
        "regular_price": "regular price, giá bán thường, giá thông thường, regulärer preis, tarif régulier, "
        "precio normal, price",
        "category": "categories, danh mục, kategorien, categorías",
        "tags": "tags, từ khóa, thẻ, schlagwörter, étiquettes, etiquetas",
        "images": "images, hình ảnh, bilder, imágenes",
        "parent": "parent, gốc, cha, übergeordnetes produkt, superior",
        "grouped": "grouped products, các sản phẩm theo nhóm",
        "url": "external url, url ngoài",
        "brand": "brands, brand, thương hiệu, marken, marques, marcas, marchi, merken, бренды",
    },
    {
        r"attribute(\d+)name|tenthuoctinh(\d+)|thuoctinh(\d+)ten": r"option_name:\1\2\3",
        r"attribute(\d+)values?|giatrithuoctinh(\d+)|thuoctinh(\d+)giatri": r"option_value:\1\2\3",
        r"attribute(\d+)visible": r"shown:\1",
    },
    readers={
        "description": _description,
        "summary": _description,
        "name": lambda cell: cells.name(_FORMULA_GUARD.sub("", cells.text(cell))),
        "brand": lambda cell: next(iter(cells.listed(cell, ",")), ""),
        "category": lambda cell: cells.paths(cell, ","),
        "tags": lambda cell: cells.listed(cell, ","),
        "grouped": lambda cell: cells.listed(cell, ","),
    },
    interpret=_interpret,
    exports_orphans=True,
    positional=_by_position,
)
