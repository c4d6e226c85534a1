import os
import resource
import socket
import tempfile
from argparse import ArgumentParser
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, call_command

from config.celery import INDEXING_QUEUE, JOBS_QUEUE, app
from config.locks import named_lock
from operations.memory import shrink_heap
from operations.roles import run_web, run_worker
from operations.supervisor import fork, supervise
from search.engine.warm import warm_up

MOST_DEFAULT_WORKERS = 4


class Command(BaseCommand):
    help = "Migrates, then runs the web server and the Celery workers until stopped."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        workers = min(os.cpu_count() or 1, MOST_DEFAULT_WORKERS)
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
        parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")
        parser.add_argument("--workers", type=int, default=workers, help="web processes (default: %(default)s)")
        parser.add_argument("--demo", action="store_true", help="add two demo shops and an account to explore them")
        parser.add_argument("--only", choices=["web", "worker"], help="run one half, to scale the two apart")

    def handle(self, *, host: str, port: int, workers: int, demo: bool, only: str | None, **_: Any) -> None:
        if workers < 1:
            raise CommandError("--workers must be 1 or more.")
        children = {}
        if only != "worker":
            children["web"] = partial(run_web, _free_address(host, port), port, workers)
        if only != "web":
            children |= {queue: partial(run_worker, queue) for queue in (INDEXING_QUEUE, JOBS_QUEUE)}
        url = f"http://[{host}]:{port}" if ":" in host else f"http://{host.replace('0.0.0.0', '127.0.0.1')}:{port}"

        # The counters are mapped files, and writing to one on a full disk would kill the process.
        memory = "/dev/shm" if Path("/dev/shm").is_dir() else None
        with tempfile.TemporaryDirectory(prefix="shelfrank-metrics-", dir=memory) as counters:
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = counters
            self.stdout.write("Starting. The first start also compiles the search kernels.")
            self.stdout.flush()
            self._prepare()
            if demo:
                self._install_demo(url)
            if "web" in children:
                self.stdout.write(f"Serving on {url}. Stop with Ctrl-C.")
            self.stdout.flush()
            supervise(children)

    def _prepare(self) -> None:
        from operations.handler import warm_handler  # prometheus_client reads its setting when imported

        # Each connection and each large segment takes a file, and the usual soft limit is only 1,024.
        with suppress(ValueError):  # macOS reports a hard limit that it does not allow
            resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
        # Compiling leaves 160 MB behind, so a child fills the kernels' cache and this process only reads it.
        compiler = fork("kernels", warm_up)
        with named_lock("migrate"):
            call_command("migrate", verbosity=0)
        os.environ["CELERY_SKIP_CHECKS"] = "1"
        app.loader.import_default_modules()
        compiler.join()
        warm_handler()
        shrink_heap()

    def _install_demo(self, url: str) -> None:
        from operations.demo import install_demo

        # In a child, so that the servers do not inherit the memory that it takes.
        installer = fork("demo", partial(install_demo, url))
        installer.join()
        if installer.exitcode:
            raise CommandError("The demo shops could not be installed.")


def _free_address(host: str, port: int) -> str:
    # Granian binds with SO_REUSEPORT, so a second server would silently take half of the first one's requests.
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        with socket.create_server((host, port), family=family) as listener:
            return str(listener.getsockname()[0])
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot listen on {host}:{port}. Choose another --host or --port. ({error})") from None
