"""Keeps child processes running until told to stop. Children are forks, so they start at once and share memory."""

import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Mapping
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

from django.db import connections

logger = logging.getLogger(__name__)

STOP_SECONDS = 8.0  # under the 10 s that Docker gives; work that is cut short is found again by a sweep
RESTART_SECONDS = 1.0  # between two starts of one child
STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP)


def supervise(children: Mapping[str, Callable[[], None]]) -> None:
    stop_signals: list[int] = []
    for number in STOP_SIGNALS:
        signal.signal(number, lambda number, _frame: stop_signals.append(number))
    running = {name: fork(name, run) for name, run in children.items()}
    started = dict.fromkeys(children, time.monotonic())
    try:
        while not stop_signals:
            for name, child in running.items():
                if not child.is_alive() and time.monotonic() - started[name] > RESTART_SECONDS:
                    logger.error("A process died, and is starting again.", extra={"role": name, "exit": child.exitcode})
                    running[name], started[name] = fork(name, children[name]), time.monotonic()
            wait([child.sentinel for child in running.values() if child.is_alive()], timeout=0.2)
    finally:
        _stop(list(running.values()))


def fork(name: str, run: Callable[[], None]) -> BaseProcess:
    def child() -> None:
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        die_with_parent()
        run()

    connections.close_all()
    process = multiprocessing.get_context("fork").Process(target=child, name=name)
    process.start()
    return process


def die_with_parent() -> None:
    """Even after `kill -9`, nothing stays behind to hold the port."""

    def watch(parent: BaseProcess) -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, args=(multiprocessing.parent_process(),), name="parent", daemon=True).start()


def _stop(children: list[BaseProcess]) -> None:
    for child in children:
        child.terminate()
    deadline = time.monotonic() + STOP_SECONDS
    for child in children:
        child.join(max(deadline - time.monotonic(), 0))
        child.kill()
        child.join()
