"""The facet editor: a row for each attribute. Rows that are given one name become one filter."""

from collections import Counter, defaultdict
from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from search.admin.pages import done, page_url, render_page, shop_view
from search.query.fields import ATTRIBUTE_SEPARATOR
from search.query.request import Buckets, SearchRequest, TermsFacet
from search.query.tree import MatchAll
from search.ranking.config import FacetSetting
from search.relevance.facets import save_facets
from search.relevance.live import fresh_config
from search.repository import SearchRepository
from search.shopper.search import search
from search.shopper.types import SearchParams
from tenants.models import Shop

ATTRIBUTES = 300  # three inputs each stay under Django's limit on a form's fields
SCANNED_VALUES = 20_000
EXAMPLE_VALUES = 5


class Attribute(NamedTuple):
    source: str
    label: str
    hidden: bool
    examples: list[str]


@shop_view("GET", "POST")
def facets(request: HttpRequest, shop: Shop) -> HttpResponse:
    if request.method == "POST":
        hidden = set(request.POST.getlist("hidden"))
        typed = zip(request.POST.getlist("source"), request.POST.getlist("label"), strict=False)
        save_facets(shop, [FacetSetting(label, (source,), source in hidden) for source, label in typed])
        return done(request, _("Saved. These settings stay through later imports."), page_url(shop, "facets"))
    config, values = fresh_config(shop), _values_by_attribute(shop)
    settings = {source: setting for setting in config.facets for source in setting.sources}
    settings |= {source: FacetSetting(source, ()) for source in values if source not in settings}
    rows = [
        Attribute(source, setting.label, setting.hidden, values.get(source, [])[:EXAMPLE_VALUES])
        for source, setting in settings.items()
    ]
    shown = search(shop, SearchParams(size=1, facets=("attributes",), facet_size=EXAMPLE_VALUES), config).facets
    context = {"rows": rows[:ATTRIBUTES], "shown": {name.removeprefix("attr."): shown[name] for name in shown}}
    return render_page(request, shop, "workbench/facets.html", _("Facets"), context)


def _values_by_attribute(shop: Shop) -> dict[str, list[str]]:
    """Commonest first."""
    request = SearchRequest(MatchAll(), size=0, facets=(TermsFacet(field="attributes", size=SCANNED_VALUES),))
    [buckets] = SearchRepository(shop).search(request).facets
    assert isinstance(buckets, Buckets)
    values, uses = defaultdict(list), Counter[str]()
    for term, products in buckets.counts:
        name, _separator, value = str(term).partition(ATTRIBUTE_SEPARATOR)
        values[name].append(value)
        uses[name] += products
    return {name: values[name] for name, _uses in uses.most_common()}
