"""The admin's analytics page."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from config import limits
from products.repository import ProductRepository
from search.admin.pages import render_page, shop_view
from search.analytics.models import Source
from search.analytics.reports import Reports, Traffic
from tenants.models import Shop

_PERIODS = {str(days): days for days in (1, 7, 30, limits.EVENT_RETENTION_DAYS)}
_DEFAULT_DAYS = 30
_QUERY_REPORTS = {
    "top": Reports.top_queries,
    "no-results": Reports.queries_without_results,
    "no-clicks": Reports.queries_without_clicks,
}
_DAILY = ("searches", "empty", "click_percent", "conversion_percent", "median_ms", "p95_ms")


@shop_view("GET")
def analytics(request: HttpRequest, shop: Shop) -> HttpResponse:
    labels = {
        "top": _("Top queries"),
        "no-results": _("No results"),
        "no-clicks": _("No clicks"),
        "products": _("Most clicked products"),
    }
    days = _PERIODS.get(request.GET.get("days", ""), _DEFAULT_DAYS)
    report = asked if (asked := request.GET.get("report", "")) in labels else "top"
    reports = Reports(shop, days)
    traffic = reports.traffic()
    context = {
        "periods": _PERIODS.values(),
        "days": days,
        "report_labels": labels,
        "report": report,
        "traffic": traffic,
        "sources": [(Source(source).label, count) for source, count in traffic.searches_by_source.most_common()],
        "generated": traffic.searches_by_source[Source.GENERATED],
        "series": _series(traffic),
        "rows": _QUERY_REPORTS[report](reports) if report in _QUERY_REPORTS else _named_products(shop, reports),
        "retention_days": limits.EVENT_RETENTION_DAYS,
    }
    return render_page(request, shop, "analytics/page.html", _("Analytics"), context)


def _series(traffic: Traffic) -> dict[str, list[Any]]:
    daily = {name: [getattr(figures, name) for figures in traffic.by_day.values()] for name in _DAILY}
    return {"days": list(traffic.by_day), **daily}


def _named_products(shop: Shop, reports: Reports) -> list[dict[str, Any]]:
    rows = reports.top_products()
    records = ProductRepository(shop).by_sku(row.sku for row in rows)
    return [{"figures": row, "record": records.get(row.sku)} for row in rows]
