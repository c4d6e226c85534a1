from config.celery import JOBS_QUEUE, app, every
from search.analytics.expiry import expire
from search.analytics.tallying import tally_events


@every(2)
@app.task(queue=JOBS_QUEUE)
def tally_new_events() -> None:
    tally_events()


@every(3600)
@app.task(queue=JOBS_QUEUE)
def expire_old_traffic() -> None:
    expire()
