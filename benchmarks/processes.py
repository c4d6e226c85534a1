"""Starting a server, waiting for it, and weighing it."""

import socket
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from benchmarks.client import BenchmarkError, status_of

_START_SECONDS = 600  # a first start compiles the kernels


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def running(command: Sequence[str | Path], health_url: str, log: Path, **options: Any) -> Iterator[int]:
    """Yields the process id once `health_url` answers 200."""
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output, **options) as process:
        try:
            deadline = time.monotonic() + _START_SECONDS
            while status_of(health_url) != 200:
                if process.poll() is not None or time.monotonic() > deadline:
                    raise BenchmarkError(f"{command[0]} did not start:\n{log.read_text()[-2000:]}")
                time.sleep(0.02)
            yield process.pid
        finally:
            process.terminate()


def memory_of(pid: int) -> int:
    """The proportional set size (PSS) of a process and its descendants, in bytes. Linux only."""
    folder = Path(f"/proc/{pid}")
    with suppress(FileNotFoundError, ProcessLookupError):  # a process or thread may end meanwhile
        lines = (folder / "smaps_rollup").read_text().splitlines()
        own = sum(int(line.split()[1]) * 1024 for line in lines if line.startswith("Pss:"))
        children = [int(child) for task in folder.glob("task/*/children") for child in task.read_text().split()]
        return own + sum(map(memory_of, children))
    return 0


def bytes_under(folder: Path) -> int:
    sizes = {}
    for path in folder.rglob("*"):
        with suppress(FileNotFoundError):  # a merge may delete it meanwhile
            if path.is_file():
                stat = path.stat()
                sizes[stat.st_ino] = stat.st_size
    return sum(sizes.values())
