"""What each child of `serve` runs."""

import copy
import os
import warnings
from importlib import import_module
from typing import Any

from celery.exceptions import SecurityWarning
from django.conf import settings
from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels
from granian.server.mp import WorkerProcess

from config.celery import JOBS_QUEUE, app
from operations.supervisor import STOP_SECONDS, die_with_parent

# Searches need one. The rest are for requests that wait, on an import or the database, without blocking searches.
WEB_THREADS = 8
TASK_THREADS = 4
JOBS_NICENESS = 5


def run_web(host: str, port: int, workers: int) -> None:
    # Granian would start each worker as a new interpreter, with its own copy of Django and the kernels.
    WorkerProcess._spawn_method = "fork"
    server = Granian(
        "config.wsgi:application",
        address=host,
        port=port,
        interface=Interfaces.WSGI,
        http=HTTPModes.http1,
        websockets=False,
        workers=workers,
        blocking_threads=WEB_THREADS,
        blocking_threads_idle_timeout=600,
        respawn_failed_workers=True,
        workers_kill_timeout=int(STOP_SECONDS) - 1,
        log_level=LogLevels.error,
        log_dictconfig=copy.deepcopy(settings.LOGGING),
    )
    server.serve(target_loader=_load_application, wrap_loader=False)


def _load_application() -> Any:
    die_with_parent()
    return import_module("config.wsgi").application


def run_worker(queue: str) -> None:
    if queue == JOBS_QUEUE:
        os.nice(JOBS_NICENESS)
    warnings.simplefilter("ignore", SecurityWarning)  # about running as root, which is the operator's choice
    app.Worker(
        hostname=f"{queue}@%h",
        queues=[queue],
        concurrency=TASK_THREADS,
        quiet=True,
        redirect_stdouts=False,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    ).start()
