"""The search box's filters, filled in from the page's URL."""

from typing import Any

from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from search.admin.pages import search_query

_MENUS = {
    "in_stock": (_("Stock"), {"": _("Any"), "true": _("In stock"), "false": _("Out of stock")}),
    "sort": (
        _("Sort"),
        {
            "": _("Best match"),
            "price_asc": _("Lowest price"),
            "price_desc": _("Highest price"),
            "best_selling": _("Best selling"),
            "newest": _("Newest"),
        },
    ),
    "ranking": (_("Ranking"), {"": _("This shop’s"), "classic": _("Classic")}),
}


def filter_form(request: HttpRequest) -> dict[str, Any]:
    """Each common filter has one input. Any further value that a link brought gets a tick box."""
    query = search_query(request.GET)
    menus = [
        (name, label, [(value, text, value == query.get(name)) for value, text in options.items()])
        for name, (label, options) in _MENUS.items()
    ]
    extra = [
        (name, value)
        for name, values in query.lists()
        for value in (values if name.startswith("attr.") or name == "verbatim" else values[:-1])
    ]
    return {"filters": query, "filtered": bool(query.keys() - {"q"}), "filter_choices": menus, "extra_filters": extra}
