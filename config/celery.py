"""The Celery app. Work is always a database row: a message only wakes a worker, and a sweep finds what was missed."""

import logging
import os
import threading
from collections.abc import Callable
from time import monotonic
from typing import Any, TypeVar

from celery import Celery, signals
from django.db import close_old_connections

logger = logging.getLogger(__name__)

INDEXING_QUEUE = "indexing"
JOBS_QUEUE = "jobs"
REST_SECONDS = 2.0  # after a failure, so that an outage neither slows every write nor floods the log

Sweep = TypeVar("Sweep", bound=Callable[[], Any])

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
app = Celery("shelfrank")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.conf.task_default_queue = INDEXING_QUEUE
app.set_default()
app.autodiscover_tasks()

_sweeps: list[tuple[float, Callable[[], Any]]] = []
_stopping = threading.Event()
_broker_rests_until = 0.0


def every(seconds: float) -> Callable[[Sweep], Sweep]:
    """Runs a task when the worker of its queue starts, and again this long after each run. Goes above `@app.task`.

    Each sweep has its own thread and does not pass through the broker, so it runs while the broker is down.
    """

    def register(sweep: Sweep) -> Sweep:
        _sweeps.append((seconds, sweep))
        return sweep

    return register


def wake(task: Any, *args: object) -> bool:
    """Sends a task, and says whether the broker took it. A broker that is down costs one short wait, then none."""
    global _broker_rests_until
    if monotonic() < _broker_rests_until:
        return False
    try:
        task.apply_async(args, retry=False)
    except Exception as error:
        _broker_rests_until = monotonic() + REST_SECONDS
        logger.warning("The broker did not take %s, so a sweep will find the work: %s", task.name, error)
        return False
    return True


def _start_sweeps(**_: object) -> None:
    for seconds, sweep in _sweeps:
        if (getattr(sweep, "queue", None) or INDEXING_QUEUE) in app.amqp.queues.consume_from:
            threading.Thread(target=_repeat, args=(seconds, sweep), name=sweep.__name__, daemon=True).start()


def _repeat(seconds: float, sweep: Callable[[], Any]) -> None:
    while not _stopping.is_set():
        try:
            sweep()
        except Exception:
            logger.exception("The sweep %s failed, and will run again.", sweep.__name__)
            _stopping.wait(REST_SECONDS)
        close_old_connections()
        _stopping.wait(seconds)


signals.celeryd_after_setup.connect(_start_sweeps)
signals.worker_shutting_down.connect(lambda **_: _stopping.set(), weak=False)
# A receiver stops Celery from replacing the logging that the settings configure.
signals.setup_logging.connect(lambda **_: None, weak=False)
