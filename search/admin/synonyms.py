"""The synonym editor."""

from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils.translation import gettext as _
from msgspec.structs import replace

from config.errors import Refusal
from search.admin.pages import done, download, page_url, paged, render_page, shop_view, uploaded, whole_number
from search.admin.previews import preview
from search.ranking.config import SynonymSet
from search.relevance import solr
from search.relevance.checks import row_with_id
from search.relevance.live import fresh_config
from search.relevance.synonyms import add_synonyms, checked_synonym, delete_synonym, save_synonym, synonyms_of
from search.shopper.types import SearchParams
from tenants.models import Shop


@shop_view("GET", "POST")
def synonyms(request: HttpRequest, shop: Shop, synonym_id: int | None = None) -> HttpResponse:
    form = {"terms": request.GET.get("terms", ""), "one_way": False}
    refusal = None
    if request.method == "POST":
        form = {"terms": request.POST.get("terms", ""), "one_way": "one_way" in request.POST}
        try:
            save_synonym(shop, _read(request.POST), synonym_id)
            return done(request, _("Saved. Searches use it within two seconds."), page_url(shop, "synonyms"))
        except Refusal as error:
            refusal = error
    elif synonym_id is not None:
        row = row_with_id(synonyms_of(shop), synonym_id)
        form = {"terms": solr.join_terms(row.terms), "one_way": row.one_way}
    rows = synonyms_of(shop, request.GET.get("find", "").strip()).reverse()
    context = {"form": form, "editing": synonym_id, "rows": paged(request, rows), "refusal": refusal}
    return render_page(request, shop, "workbench/synonyms.html", _("Synonyms"), context)


@shop_view("GET")
def preview_synonym(request: HttpRequest, shop: Shop) -> HttpResponse:
    live = fresh_config(shop)
    try:
        synonym = checked_synonym(_read(request.GET))
        edited = synonyms_of(shop).filter(pk=whole_number(request.GET, "editing", 0))
        replaced = [row.as_config() for row in edited]
        draft = replace(live, synonyms=(*(other for other in live.synonyms if other not in replaced), synonym))
        context: dict[str, object] = {"preview": preview(shop, SearchParams(q=synonym.terms[0]), live, draft)}
    except Refusal as refusal:
        context = {"hint": refusal.message}
    return render_page(request, shop, "workbench/parts/preview.html", "", context)


@shop_view("POST")
def remove_synonym(request: HttpRequest, shop: Shop, synonym_id: int) -> HttpResponse:
    delete_synonym(shop, synonym_id)
    return done(request, _("Deleted."), page_url(shop, "synonyms"))


@shop_view("POST")
def import_synonyms(request: HttpRequest, shop: Shop) -> HttpResponse:
    with uploaded(request) as path:
        read = solr.read_synonyms(shop, path)
    added = add_synonyms(shop, read, replace="replace" in request.POST)
    message = _("Read %(read)d synonym sets, and added the %(added)d that were new.")
    return done(request, message % {"read": len(read), "added": added}, page_url(shop, "synonyms"))


@shop_view("GET")
def export_synonyms(request: HttpRequest, shop: Shop) -> HttpResponse:
    text = solr.write_synonyms(row.as_config() for row in synonyms_of(shop))
    return download(text, f"{shop.slug}-synonyms.txt", "text/plain")


def _read(form: QueryDict) -> SynonymSet:
    return SynonymSet(solr.split_terms(form.get("terms", "")), "one_way" in form)
