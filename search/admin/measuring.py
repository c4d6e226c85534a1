"""Evaluation and tuning: a quick look while the member waits, or the whole of it by the worker."""

from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.defaultfilters import floatformat
from django.utils.translation import gettext as _

from config import limits
from config.celery import wake
from search.admin.drafts import read_draft
from search.admin.pages import page_url, render_page, shop_view
from search.admin.vocabulary import MEASURES, changes
from search.ranking.config import Profile, RankingConfig
from search.relevance.checks import row_with_id
from search.relevance.evaluation import Evaluator, Report, Summary
from search.relevance.judgements import judged_queries, judgements_of, stored_judgements
from search.relevance.live import fresh_config, profile_at, stored_profile
from search.relevance.models import Run
from search.relevance.profiles import draft_query
from search.relevance.runs import outcome, request_run, runs_of
from search.relevance.tasks import finish_relevance_runs
from search.relevance.tuning import MINIMUM_QUERIES, Tuning
from tenants.models import Shop

RECENT_RUNS = 10


@shop_view("GET", "POST")
def evaluation(request: HttpRequest, shop: Shop) -> HttpResponse:
    live = fresh_config(shop)
    profile = read_draft(request.GET, live.profile)
    draft = None if profile == live.profile else profile
    if request.method == "POST":
        return _start(request, shop, Run.Kind.EVALUATION, draft)
    sample = stored_judgements(shop, limits.PREVIEW_QUERIES)
    context = {
        **(_report(Evaluator(shop, live).report(sample, draft)) if sample else {}),
        **_judged(shop, Run.Kind.EVALUATION),
        **_draft(live, live.profile, profile),
    }
    template = "workbench/parts/glance.html" if "HX-Request" in request.headers else "workbench/evaluation.html"
    return render_page(request, shop, template, _("Evaluation"), context)


@shop_view("GET", "POST")
def tune(request: HttpRequest, shop: Shop) -> HttpResponse:
    if request.method == "POST":
        return _start(request, shop, Run.Kind.TUNING)
    context = {"needed": MINIMUM_QUERIES, **_judged(shop, Run.Kind.TUNING)}
    return render_page(request, shop, "workbench/tune.html", _("Tune"), context)


@shop_view("GET")
def run(request: HttpRequest, shop: Shop, kind: str, run_id: int) -> HttpResponse:
    row, live = row_with_id(runs_of(shop).filter(kind=kind), run_id), fresh_config(shop)
    context: dict[str, Any] = {"run": row}
    if row.status == Run.Status.DONE:
        result, measured = outcome(row), profile_at(shop, row.version)
        if isinstance(result, Tuning):
            context |= {"tuning": result, **_draft(live, measured, result.profile)}
        else:
            context |= {
                **_report(result),
                **_draft(live, measured, stored_profile(shop, row.draft) if row.draft else measured),
            }
    return render_page(request, shop, "workbench/run.html", row.get_kind_display(), context)


def _start(request: HttpRequest, shop: Shop, kind: str, draft: Profile | None = None) -> HttpResponse:
    row = request_run(shop, kind, request.user.get_username(), draft)
    wake(finish_relevance_runs)
    return HttpResponseRedirect(page_url(shop, f"{kind}-run", run_id=row.pk))


def _report(report: Report) -> dict[str, Any]:
    tiles = [
        {
            "label": measure.label,
            "help": measure.help,
            "live": _figure(report.summary, name),
            "draft": report.draft and _figure(report.draft.summary, name),
        }
        for name, measure in MEASURES.items()
    ]
    return {"report": report, "tiles": tiles}


def _figure(summary: Summary, name: str) -> str:
    value = getattr(summary, name)
    return floatformat(value, 3) if name in ("ndcg", "mrr") else f"{value:.0%}"


def _judged(shop: Shop, kind: str) -> dict[str, Any]:
    runs = runs_of(shop).filter(kind=kind)[:RECENT_RUNS]
    return {
        "judged": judged_queries(shop).count(),
        "generated": judgements_of(shop).filter(generated=True).exists(),
        "runs": [(row, page_url(shop, f"{kind}-run", run_id=row.pk)) for row in runs],
    }


def _draft(live: RankingConfig, measured: Profile, draft: Profile) -> dict[str, Any]:
    return {
        "version": live.version,
        "changes": changes(measured, draft),
        "draft_query": draft_query(draft, live.profile),
    }
