"""KiotViet: a row for each variant. All but the first carry the first one's code as their related code."""

from products.importers.layouts import plain
from products.importers.layouts.layout import Layout, Values


def _interpret(values: Values) -> None:
    # Services and combos have no stock of their own, and show 0.
    values["untracked"] = values.get("kind", "").startswith(("dichvu", "combo"))


KIOTVIET = Layout(
    "kiotviet",
    ("mã hh liên quan", "mã hàng, nhóm hàng(3 cấp)", "mã hàng, mã đvt cơ bản"),
    {
        "kind": "loại hàng",
        **plain.COLUMNS,
        "parent": "mã hh liên quan",
        "category": "nhóm hàng(3 cấp), nhóm hàng",
        "price": f"giá bán sau thuế, {plain.COLUMNS['price']}, giá bán trước thuế",
        "unit": "đvt",
    },
    interpret=_interpret,
    first_row_is_variant=True,
    day_first=True,
)
