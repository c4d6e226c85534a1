"""A whole installation, run as an operator runs it."""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import psycopg
import requests

from tests.support.services import Postgres, Redis, Service, answers, program

ROOT = Path(__file__).resolve().parents[2]


class Server(Service):
    """`serve` with its own data directory. Keyword arguments are environment variables.

    Unless they name a database, it runs on the same kind of database and broker as the rest of the suite.
    """

    launcher = (sys.executable, ROOT / "manage.py")

    def __init__(self, *arguments, **variables):
        self.arguments = arguments or ("--workers", "1")
        self.variables = variables

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def data_dir(self):
        return Path(self.environment()["SHELFRANK_DATA_DIR"])

    def prepare(self):
        if "DATABASE_URL" in os.environ and "DATABASE_URL" not in self.variables:
            self.variables["DATABASE_URL"] = self.cleanup.enter_context(Postgres()).url
            self.variables.setdefault("REDIS_URL", self.cleanup.enter_context(Redis()).url)

    def environment(self):
        own = {"SHELFRANK_DATA_DIR": str(self.folder / "data"), "DJANGO_SETTINGS_MODULE": "config.settings"}
        return {**os.environ, **own, "REDIS_URL": "", **self.variables}

    def command(self):
        return [*self.launcher, "serve", "--port", str(self.port), *self.arguments]

    def is_ready(self):
        return answers(f"{self.url}/healthz")

    def manage(self, *arguments, check=True):
        """Runs a command on this installation, and returns the finished process with its output as text."""
        command = [*self.launcher, *map(str, arguments)]
        finished = subprocess.run(command, capture_output=True, text=True, **self.popen_options())
        assert not check or finished.returncode == 0, finished.stdout + finished.stderr
        return finished

    def create_shop(self, slug, *options):
        """Returns `slug`, `search_key`, `admin_key` and, with `--owner`, `owner_password`."""
        return json.loads(self.manage("create_shop", slug, "--json", *options).stdout)

    def call(self, method, path, key=None, **options):
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        return requests.request(
            method, self.url + path, headers=headers | options.pop("headers", {}), timeout=90, **options
        )

    def count(self, rows):
        """Counts rows in its database, such as `products_product WHERE status = 'active'`."""
        url = self.variables.get("DATABASE_URL")
        with closing(psycopg.connect(url) if url else sqlite3.connect(self.data_dir / "shelfrank.sqlite3")) as database:
            return database.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]

    def descendants(self):
        """The ids of the processes under `serve`."""
        table = subprocess.check_output([program("ps"), "-A", "-o", "pid=,ppid="], text=True)
        parents = dict(map(int, line.split()) for line in table.splitlines())
        found = [self.process.pid]
        for parent in found:
            found.extend(sorted(pid for pid in parents if parents[pid] == parent))
        return found[1:]


class ShopClient:
    """A new shop on a server, called with its admin key."""

    def __init__(self, server, slug):
        self.server, self.slug = server, slug
        self.key = server.create_shop(slug, "--language", "en")["admin_key"]

    def call(self, method, path, **options):
        return self.server.call(method, f"/api/v1/shops/{self.slug}/{path}", self.key, **options)

    def write(self, sku, name, **fields):
        return self.call("POST", "products", json={"sku": sku, "name": name, **fields})

    def found(self, words):
        """The SKUs of the first page, or None while the server cannot answer."""
        with suppress(requests.ConnectionError):
            if response := self.call("GET", "search", params={"q": words, "size": 250}):
                return [hit["sku"] for hit in response.json()["hits"]]
        return None
