"""Evaluations and tunings as rows that the worker finishes, even after it was killed."""

import logging

import msgspec
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from msgspec.structs import asdict, replace

from config.errors import Conflict, Refusal
from config.locks import named_lock
from search.ranking.config import Profile
from search.relevance.evaluation import Evaluator, Report
from search.relevance.judgements import judged_queries, stored_judgements
from search.relevance.live import fresh_config, profile_at, stored_profile
from search.relevance.models import Run
from search.relevance.tuning import Tuning, check_enough, tune
from tenants.models import Shop
from tenants.scope import across_shops, shop_scope

KEPT_RUNS = 50
ATTEMPTS = 3
UNFINISHED = (Run.Status.WAITING, Run.Status.RUNNING)

logger = logging.getLogger(__name__)


def runs_of(shop: Shop) -> QuerySet[Run]:
    with shop_scope(shop):
        runs: QuerySet[Run] = Run.objects.order_by("-pk")
    return runs


def request_run(shop: Shop, kind: str, author: str, draft: Profile | None = None) -> Run:
    _check_judgements(kind, judged_queries(shop).count())
    runs = runs_of(shop).filter(kind=kind)
    if runs.filter(status__in=UNFINISHED).exists():
        raise Conflict(_("One is already under way. Wait for it to finish."))
    runs.filter(pk__in=list(runs.values_list("pk", flat=True)[KEPT_RUNS - 1 :])).delete()
    values = asdict(draft) if draft else None
    return runs.create(shop=shop, kind=kind, author=author, version=fresh_config(shop).version, draft=values)


def oldest_unfinished_run() -> Run | None:
    with across_shops():
        runs: QuerySet[Run] = Run.objects.filter(status__in=UNFINISHED)
        return runs.select_related("shop").order_by("pk").first()


def finish_runs() -> None:
    """One at a time over all shops, so that imports always have a thread left."""
    with named_lock("relevance-runs", wait=False) as held:
        while held and (run := oldest_unfinished_run()):
            _finish(run)


def outcome(run: Run) -> Report | Tuning:
    if run.kind == Run.Kind.TUNING:
        return msgspec.convert(run.result, Tuning)
    return msgspec.convert(run.result, Report)


def _finish(run: Run) -> None:
    # Updates, unlike saves, do nothing once the shop has been deleted.
    row = runs_of(run.shop).filter(pk=run.pk)
    if run.attempts >= ATTEMPTS:
        row.update(status=Run.Status.FAILED, error=_("The worker stopped each time that it tried this."))
        return
    row.update(status=Run.Status.RUNNING, attempts=run.attempts + 1, percent=0)
    try:
        row.update(result=msgspec.to_builtins(_measure(run, row)), status=Run.Status.DONE, percent=100)
    except Refusal as refusal:
        row.update(status=Run.Status.FAILED, error=refusal.message)
    except Exception:
        logger.exception("The %s of shop %s failed", run.kind, run.shop.slug)
        row.update(status=Run.Status.FAILED, error=_("Something went wrong. The server's log has the details."))


def _measure(run: Run, row: QuerySet[Run]) -> Report | Tuning:
    def progress(share: float) -> None:
        if int(share * 100) != run.percent:
            run.percent = int(share * 100)
            row.update(percent=run.percent)

    shop, judgements = run.shop, stored_judgements(run.shop)
    _check_judgements(run.kind, len(judgements))
    config = replace(fresh_config(shop), profile=profile_at(shop, run.version), version=run.version)
    if run.kind == Run.Kind.TUNING:
        return tune(shop, config, judgements, progress)
    return Evaluator(shop, config).report(judgements, stored_profile(shop, run.draft) if run.draft else None, progress)


def _check_judgements(kind: str, queries: int) -> None:
    if kind == Run.Kind.TUNING:
        check_enough(queries)
    elif not queries:
        raise Refusal(
            _("There is nothing to measure against. Grade the results of a few searches first."), "judgements"
        )
