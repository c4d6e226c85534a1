from config.celery import app, every
from search.relevance.runs import finish_runs


@every(30)
@app.task(queue="jobs")
def finish_relevance_runs() -> None:
    finish_runs()
