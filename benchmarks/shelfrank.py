"""An installation with one shop, driven only through its commands and over HTTP."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from time import perf_counter
from urllib.parse import urlencode

import msgspec
import requests

from benchmarks.catalogue import Catalogue
from benchmarks.client import BenchmarkError, Call, Json
from benchmarks.processes import free_port, running

ROOT = Path(__file__).resolve().parent.parent
SLUG = "bench"
_OWNER = "owner@example.com"


class Shelfrank:
    def __init__(self, folder: Path, language: str) -> None:
        self.folder = folder
        self.url = f"http://127.0.0.1:{free_port()}"
        self.pid = 0
        self.start_seconds = 0.0
        self.updated = folder / "updated"  # exists while the index holds writes made since it was built
        self._language = language
        self._loaded = folder / "shop.json"
        variables = {"SHELFRANK_DATA_DIR": str(folder), "SHELFRANK_RATE_LIMIT": "off", "PYTHONPATH": str(ROOT)}
        self.environment = {**os.environ, **variables}

    def is_loaded(self) -> bool:
        return self._loaded.exists()

    def load(self, catalogue: Catalogue) -> float:
        """Makes the installation anew, and returns the seconds that `import_products` took."""
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir()
        self.manage("migrate")
        shop = self.manage("create_shop", SLUG, "--language", self._language, "--owner", _OWNER, "--json")
        self.manage("shell", "-c", "from search.engine.warm import warm_up; warm_up()")  # as `make install` does
        file = self.folder / "catalogue.jsonl"
        catalogue.write(file)
        seconds = self.time("import_products", SLUG, str(file), "--json")
        file.unlink()
        self._loaded.write_text(shop)
        return seconds

    def reindex(self) -> float:
        seconds = self.time("reindex", SLUG)
        self.updated.unlink(missing_ok=True)
        return seconds

    def manage(self, *arguments: str) -> str:
        finished = subprocess.run(_command(*arguments), env=self.environment, capture_output=True, text=True)
        if finished.returncode:
            raise BenchmarkError(f"manage.py {arguments[0]} failed:\n{(finished.stdout + finished.stderr)[-2000:]}")
        return finished.stdout

    def time(self, *arguments: str) -> float:
        started = perf_counter()
        self.manage(*arguments)
        return perf_counter() - started

    @contextmanager
    def serving(self) -> Iterator[None]:
        command, started = _command("serve", "--port", self.url.rpartition(":")[2]), perf_counter()
        with running(command, f"{self.url}/healthz", self.folder / "serve.log", env=self.environment) as self.pid:
            self.start_seconds = perf_counter() - started
            yield

    def api(self, method: str, path: str, body: object = None, key: str = "admin", status: int = 200) -> Call:
        return Call(method, f"{self.url}/api/v1/shops/{SLUG}/{path}", body, self._bearer(key), status)

    def search(self, q: str, key: str = "search", status: int = 200, **params: object) -> Call:
        return self.api("GET", f"search?{urlencode({'q': q, **params})}", key=key, status=status)

    def suggest(self, q: str) -> Call:
        return self.api("GET", f"suggest?{urlencode({'q': q})}", key="search")

    def dsl(self, body: Json, endpoint: str = "_search") -> Call:
        return Call("POST", f"{self.url}/es/{SLUG}/{endpoint}", body, self._bearer("admin"))

    def instantsearch(self, *searches: Json) -> Call:
        body = {"requests": [{"indexName": SLUG, **search} for search in searches]}
        return Call("POST", f"{self.url}/1/indexes/*/queries?x-algolia-api-key={self._shop['search_key']}", body)

    def storefront(self, path: str = "", **params: object) -> Call:
        return Call("GET", f"{self.url}/s/{SLUG}/{path}?{urlencode(params)}")

    def admin(self, path: str, **params: object) -> Call:
        return Call("GET", f"{self.url}/admin/{path}?{urlencode(params)}", headers={"Cookie": self._session_cookie})

    def _bearer(self, kind: str) -> dict[str, str]:
        return {"Authorization": f"Bearer {self._shop[f'{kind}_key']}"}

    @cached_property
    def _shop(self) -> dict[str, str]:
        return msgspec.json.decode(self._loaded.read_bytes(), type=dict[str, str])

    @cached_property
    def _session_cookie(self) -> str:
        with requests.Session() as browser:
            login = f"{self.url}/admin/login/"
            [token, *_] = re.findall(r'name="csrfmiddlewaretoken" value="(\w+)"', browser.get(login).text)
            form = {"username": _OWNER, "password": self._shop["owner_password"], "csrfmiddlewaretoken": token}
            browser.post(login, form, allow_redirects=False)
            return f"sessionid={browser.cookies['sessionid']}"


def _command(*arguments: str) -> list[str]:
    return [sys.executable, str(ROOT / "manage.py"), *arguments]
