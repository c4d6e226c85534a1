"""Real servers for the tests, each on a free loopback port with its files in a folder of its own."""

import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import urllib.request
import uuid
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import pytest


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(condition, seconds=60):
    """Polls until the condition gives something true, and returns that."""
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, f"Still false after {seconds} s: {condition}"
        time.sleep(0.05)
    return outcome


def answers(url):
    with suppress(OSError), urllib.request.urlopen(url, timeout=5):
        return True
    return False


def program(name, *folders):
    """The path of a program. Skips the test on a machine without it."""
    path = shutil.which(name, path=os.pathsep.join([*map(str, folders), os.environ["PATH"]]))
    return path or pytest.skip(f"{name} is not installed")


@contextmanager
def scratch_folder():
    with tempfile.TemporaryDirectory(prefix="shelfrank-test-", ignore_cleanup_errors=True) as folder:
        yield Path(folder)


class Service:
    """A server process that a test may stop and start again, on the same port and files."""

    refuses_root = False
    stop_signal = signal.SIGTERM

    def __enter__(self):
        with ExitStack() as stack:
            self.folder = stack.enter_context(scratch_folder())
            self.port = free_port()
            self.process = None
            self.cleanup = stack
            self.prepare()
            stack.callback(self.stop)
            self.start()
            self.cleanup = stack.pop_all()
        return self

    def __exit__(self, *_):
        self.cleanup.close()

    def prepare(self):
        pass

    def environment(self):
        return os.environ

    def popen_options(self):
        options = {"cwd": self.folder, "env": self.environment()}
        if self.refuses_root and os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            for path in (self.folder, *self.folder.rglob("*")):
                os.chown(path, nobody.pw_uid, nobody.pw_gid)
            options |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        return options

    def start(self):
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(self.command(), stdout=log, stderr=log, **self.popen_options())
        eventually(lambda: self.process.poll() is not None or self.is_ready(), seconds=300)
        assert self.process.poll() is None, self.log()

    def stop(self):
        if self.process:
            self.process.send_signal(self.stop_signal)
            self.process.wait(60)

    def log(self):
        return (self.folder / "log").read_text()


class Redis(Service):
    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        return [program("redis-server"), "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]

    def is_ready(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class Postgres(Service):
    refuses_root = True
    stop_signal = signal.SIGINT  # does not wait for clients to leave

    @property
    def url(self):
        return f"postgres://shelfrank@127.0.0.1:{self.port}/postgres"

    def new_database_url(self):
        name = f"shelfrank_{uuid.uuid4().hex}"
        subprocess.run([self._program("createdb"), *self._address(), name], check=True)
        return self.url.removesuffix("postgres") + name

    def prepare(self):
        initdb = [self._program("initdb"), "--no-sync", "-A", "trust", "-U", "shelfrank", "-E", "UTF8", "-D", "data"]
        subprocess.run([*initdb, "--locale", "C.UTF-8"], check=True, capture_output=True, **self.popen_options())

    def command(self):
        return [self._program("postgres"), "-D", "data", "-F", "-k", "", "-h", "127.0.0.1", "-p", str(self.port)]

    def is_ready(self):
        return subprocess.run([self._program("pg_isready"), "-q", *self._address()]).returncode == 0

    def _address(self):
        return ["-h", "127.0.0.1", "-p", str(self.port), "-U", "shelfrank"]

    def _program(self, name):
        # Debian keeps the server's programs off the PATH.
        return program(name, *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))


class OpenSearch(Service):
    """Runs the distribution unpacked at SHELFRANK_TEST_OPENSEARCH_HOME."""

    refuses_root = True
    stop_signal = signal.SIGKILL

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def prepare(self):
        home = os.environ.get("SHELFRANK_TEST_OPENSEARCH_HOME")
        self.home = Path(home or pytest.skip("Set SHELFRANK_TEST_OPENSEARCH_HOME or SHELFRANK_TEST_OPENSEARCH_URL"))
        shutil.copytree(self.home / "config", self.folder / "config")
        # The stock options log garbage collection into the distribution's own folder, which may be read-only.
        options = self.folder / "config" / "jvm.options"
        options.write_text(options.read_text().replace("logs/", f"{self.folder}/"))

    def environment(self):
        own = {"HOME": str(self.folder), "OPENSEARCH_PATH_CONF": str(self.folder / "config")}
        # The quick compiler alone starts the node sooner.
        return {**os.environ, **own, "OPENSEARCH_JAVA_OPTS": "-XX:TieredStopAtLevel=1"}

    def command(self):
        options = {
            "discovery.type": "single-node",
            "network.host": "127.0.0.1",
            "http.port": self.port,
            "transport.port": free_port(),
            "path.data": self.folder / "data",
            "path.logs": self.folder / "logs",
            "cluster.routing.allocation.disk.threshold_enabled": "false",
        }
        return [self.home / "bin" / "opensearch", *(f"-E{name}={value}" for name, value in options.items())]

    def is_ready(self):
        return answers(f"{self.url}/_cluster/health?wait_for_status=yellow&timeout=1s")
