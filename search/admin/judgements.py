"""Grading hits, and the list of what has been graded."""

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from search.admin.pages import done, download, page_url, paged, render_page, shop_view, uploaded, whole_number
from search.relevance import judgement_files
from search.relevance.judgements import (
    add_judgements,
    forget,
    judgements_of,
    query_key,
    stored_judgements,
    unknown_products,
)
from tenants.models import Shop


@shop_view("GET")
def judgements(request: HttpRequest, shop: Shop) -> HttpResponse:
    found = judgements_of(shop).filter(query__contains=query_key(request.GET.get("find", "")))
    queries = found.order_by("query").values("query")
    counted = queries.annotate(
        products=Count("pk"), relevant=Count("pk", Q(grade__gt=0)), made_up=Count("pk", Q(generated=True))
    )
    return render_page(request, shop, "workbench/judgements.html", _("Judgements"), {"rows": paged(request, counted)})


@shop_view("POST")
def grade(request: HttpRequest, shop: Shop) -> HttpResponse:
    """With no grade, forgets the product's."""
    query, sku = request.POST.get("q", ""), request.POST.get("sku", "")
    if request.POST.get("grade"):
        add_judgements(shop, {query: {sku: whole_number(request.POST, "grade")}})
    else:
        forget(shop, query, sku)
    return HttpResponse(status=204)


@shop_view("POST")
def remove_query(request: HttpRequest, shop: Shop) -> HttpResponse:
    forget(shop, request.POST.get("q", ""))
    return done(request, _("Deleted."), page_url(shop, "judgements"))


@shop_view("POST")
def import_judgements(request: HttpRequest, shop: Shop) -> HttpResponse:
    with uploaded(request) as path:
        read = judgement_files.read_judgements(shop, path)
    add_judgements(shop, read, replace="replace" in request.POST)
    if unknown := unknown_products(shop, read):
        warning = _("SKUs in the file that are not active products of this shop: %(count)d. They count as not found.")
        messages.warning(request, warning % {"count": unknown})
    counts = {"grades": sum(map(len, read.values())), "queries": len(read)}
    return done(
        request, _("Imported %(grades)d grades for %(queries)d searches.") % counts, page_url(shop, "judgements")
    )


@shop_view("GET")
def export_judgements(request: HttpRequest, shop: Shop) -> HttpResponse:
    stored, name = stored_judgements(shop), f"{shop.slug}-judgements"
    if request.GET.get("format") == "csv":
        return download(judgement_files.as_csv(stored), f"{name}.csv", "text/csv")
    return download(judgement_files.as_json_lines(stored), f"{name}.jsonl", "application/jsonl")
