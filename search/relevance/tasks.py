from config.celery import JOBS_QUEUE, app, every
from search.relevance.runs import finish_runs


@every(30)
@app.task(queue=JOBS_QUEUE)
def finish_relevance_runs() -> None:
    finish_runs()
