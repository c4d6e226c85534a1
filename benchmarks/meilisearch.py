"""Meilisearch with its own ranking and typo tolerance, over the fields that the default ranking searches."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from benchmarks.catalogue import Catalogue
from benchmarks.client import BenchmarkError, Call, Json, send, status_of
from benchmarks.opensearch import FACETS, PAGE
from benchmarks.processes import free_port, running

_BATCH_PRODUCTS = 50_000  # under its limit of 100 MB a request
_SHOWN = ["sku", "name", "brand", "category", "price", "sold"]


class Meilisearch:
    def __init__(self, url: str, catalogue: Catalogue) -> None:
        self._url = url
        self._catalogue = catalogue
        self._index = f"{url}/indexes/benchmark-{catalogue.name}"

    def search(self, q: str) -> Call:
        """With facets and an estimated total: Meilisearch's usual way, and its cheapest."""
        return self._search({"q": q, "limit": PAGE, "facets": FACETS.split(","), "filter": "status = active"})

    def suggest(self, q: str) -> Call:
        return self._search({"q": q, "limit": 6, "filter": "status = active"})

    def is_loaded(self) -> bool:
        stats = Call("GET", f"{self._index}/stats")
        return status_of(stats.url) == 200 and send(stats).json()["numberOfDocuments"] == self._catalogue.size

    def load(self) -> float:
        self.delete()
        settings = {
            "searchableAttributes": ["name", "brand", "category", "sku", "description"],
            "filterableAttributes": [*FACETS.split(","), "status"],
            "faceting": {"maxValuesPerFacet": 10},
        }
        tasks = [self._task("PATCH", "/settings", settings)]
        # Its ids allow fewer characters than a SKU does.
        products = (product | {"id": number} for number, product in enumerate(self._catalogue.products()))
        started = time.perf_counter()
        while batch := list(islice(products, _BATCH_PRODUCTS)):
            tasks.append(self._task("POST", "/documents?primaryKey=id", batch))
        for task in tasks:
            if error := self._await(task)["error"]:
                raise BenchmarkError(f"Meilisearch could not load the products: {error['message']}")
        return time.perf_counter() - started

    def delete(self) -> None:
        self._await(self._task("DELETE", ""))

    def _search(self, body: Json) -> Call:
        return Call("POST", f"{self._index}/search", body | {"attributesToRetrieve": _SHOWN})

    def _task(self, method: str, path: str, body: object = None) -> int:
        return int(send(Call(method, self._index + path, body, status=202)).json()["taskUid"])

    def _await(self, task_id: int) -> Json:
        while not (task := send(Call("GET", f"{self._url}/tasks/{task_id}")).json())["finishedAt"]:
            time.sleep(0.1)
        return dict(task)


@contextmanager
def start_meilisearch(program: Path, folder: Path) -> Iterator[str]:
    address = f"127.0.0.1:{free_port()}"
    # At its usual level it logs every request, which the other engines do not.
    command = [str(program), "--no-analytics", "--http-addr", address, "--log-level", "WARN"]
    with running(command, f"http://{address}/health", folder / "log", cwd=folder):
        yield f"http://{address}"
