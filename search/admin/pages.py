"""What every workbench page shares: who may open it, its frame, and how a refusal is shown."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.contrib import admin, messages
from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed, HttpResponseRedirect, QueryDict
from django.shortcuts import render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from config import limits
from config.errors import Refusal
from search.shopper.params import parse_params
from search.shopper.types import SearchParams
from tenants.access import Role, member_shop, role_in
from tenants.models import Shop

View = Callable[..., HttpResponse]

ROWS_PER_PAGE = 50

_FILTERS = ("brand", "category", "price_min", "price_max", "in_stock", "sort", "ranking", "verbatim")
_TABS = (
    (
        ("workbench:order", gettext_lazy("Why this order?")),
        ("workbench:why-not", gettext_lazy("Why not?")),
        ("workbench:what-if", gettext_lazy("What if?")),
    ),
    (
        ("workbench:synonyms", gettext_lazy("Synonyms")),
        ("workbench:rules", gettext_lazy("Rules")),
        ("workbench:facets", gettext_lazy("Facets")),
    ),
    (
        ("workbench:judgements", gettext_lazy("Judgements")),
        ("workbench:evaluation", gettext_lazy("Evaluation")),
        ("workbench:tune", gettext_lazy("Tune")),
        ("workbench:versions", gettext_lazy("Versions")),
    ),
    (("analytics", gettext_lazy("Analytics")),),
)


class Tab(NamedTuple):
    label: str
    url: str
    current: bool


def shop_view(*methods: str) -> Callable[[View], View]:
    """Calls the view with the member's shop. Any member may look, and a POST takes an editor."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponse:
            shop = member_shop(request, slug, Role.EDITOR if request.method == "POST" else Role.VIEWER)
            if request.method not in methods:
                return HttpResponseNotAllowed(methods)
            try:
                _refuse_nul(request.GET, request.POST)
                return view(request, shop, **arguments)
            except Refusal as refusal:
                context = {"refusal": refusal}
                return render_page(request, shop, "workbench/refused.html", _("That did not work"), context)

        return admin.site.admin_view(guarded)

    return decorate


def render_page(
    request: HttpRequest, shop: Shop, template: str, title: str, context: Mapping[str, Any]
) -> HttpResponse:
    """A `refusal` in the context is shown above the page, and sets its status."""
    search = search_query(request.GET).urlencode()
    tabs = [
        [_tab(request, shop, name, label, search if group is _TABS[0] else "") for name, label in group]
        for group in _TABS
    ]
    frame = {
        "title": f"{shop.name} · {title}",
        "shop": shop,
        "tabs": tabs,
        "search": search,
        "q": request.GET.get("q", ""),
        "may_edit": role_in(request, shop) != Role.VIEWER,
    }
    refusal = context.get("refusal")
    status = refusal.status if refusal else 200
    return render(request, template, {**admin.site.each_context(request), **frame, **context}, status=status)


def search_query(source: QueryDict) -> QueryDict:
    """The part of a URL that describes a shopper's search. It follows the member from page to page."""
    query = QueryDict(mutable=True)
    for name, values in source.lists():
        if (name == "q" or name in _FILTERS or name.startswith("attr.")) and any(values):
            query.setlist(name, [value for value in values if value])
    return query


def search_params(request: HttpRequest) -> SearchParams:
    return parse_params(search_query(request.GET))


def page_url(shop: Shop, name: str, query: str | Mapping[str, object] = "", **arguments: object) -> str:
    path = reverse(f"workbench:{name}", kwargs={"slug": shop.slug, **arguments})
    return f"{path}?{query if isinstance(query, str) else urlencode(query)}" if query else path


def done(request: HttpRequest, message: str, url: str) -> HttpResponse:
    messages.success(request, message)
    return HttpResponseRedirect(url)


def whole_number(source: QueryDict, name: str, default: int | None = None) -> int:
    text = source.get(name, "").strip()
    if not text and default is not None:
        return default
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise Refusal(_("%(name)s must be a whole number.") % {"name": name}, name)
    return int(text)


def paged(request: HttpRequest, rows: Any) -> "Page[Any]":
    return Paginator(rows, ROWS_PER_PAGE).get_page(request.GET.get("page"))


@contextmanager
def uploaded(request: HttpRequest) -> Iterator[Path]:
    upload = request.FILES.get("file")
    if upload is None:
        raise Refusal(_("Choose a file to import."), "file")
    with NamedTemporaryFile() as copy:
        # One byte past the limit is enough for the reader to refuse it.
        copy.write(upload.read(limits.RELEVANCE_FILE_BYTES + 1))
        copy.flush()
        yield Path(copy.name)


def download(content: str | bytes, filename: str, content_type: str) -> HttpResponse:
    disposition = str(content_disposition_header(True, filename))
    return HttpResponse(content, f"{content_type}; charset=utf-8", headers={"Content-Disposition": disposition})


def _tab(request: HttpRequest, shop: Shop, name: str, label: object, query: str) -> Tab:
    path = reverse(name, args=[shop.slug])
    current = request.path == path or (name != "workbench:order" and request.path.startswith(path))
    return Tab(str(label), f"{path}?{query}" if query else path, current)


def _refuse_nul(*sources: QueryDict) -> None:
    for source in sources:
        for name, values in source.lists():
            if any("\0" in value for value in values):
                raise Refusal(_("%(field)s holds a character that is not text. Remove it.") % {"field": name}, name)
