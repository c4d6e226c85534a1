from config.celery import JOBS_QUEUE, app, every
from products.importers import jobs
from products.importers.applying import finish_import
from products.models import ImportJob
from tenants.models import Shop

State = ImportJob.State


@app.task(queue=JOBS_QUEUE)
def run_imports(shop_id: int) -> None:
    if shop := Shop.objects.filter(pk=shop_id).first():
        finish_import(shop)
        jobs.run_uploads(shop)


@every(2)
@app.task(queue=JOBS_QUEUE)
def finish_committed_imports() -> None:
    """Apart from the sweep below, because a shop's writes wait for this and must not wait for another's upload."""
    for shop in jobs.shops_with_jobs(State.APPLYING, State.INDEXING):
        finish_import(shop)


@every(5)
@app.task(queue=JOBS_QUEUE)
def run_forgotten_imports() -> None:
    for shop in jobs.shops_with_jobs(State.QUEUED, State.CHECKING, State.CHECKED):
        jobs.run_uploads(shop)


@every(3600)
@app.task(queue=JOBS_QUEUE)
def expire_imports() -> None:
    jobs.expire()
