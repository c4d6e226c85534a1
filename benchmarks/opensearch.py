"""OpenSearch as a shop would set it up, with its own analysers and Elasticsearch's BM25."""

import os
import pwd
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec

from benchmarks.catalogue import ATTRIBUTES, Catalogue
from benchmarks.client import BenchmarkError, Call, Json, send, status_of
from benchmarks.processes import free_port, memory_of, running

PAGE = 24
_PREFIX = "benchmark-"
_BULK_PRODUCTS = 2000
_HEAP = "3g"

_KEYWORD = {"type": "keyword"}
_STEMMED = {"type": "text", "analyzer": "english"}
_INDEX = {
    "settings": {
        "index": {"number_of_shards": 1, "number_of_replicas": 0, "similarity.default.type": "LegacyBM25"},
        "analysis.analyzer.folded": {"tokenizer": "standard", "filter": ["lowercase", "asciifolding"]},
        "analysis.normalizer.lower": {"type": "custom", "filter": ["lowercase"]},
    },
    "mappings": {
        "dynamic": False,
        "properties": {
            "name": {"type": "text", "fields": {"folded": {"type": "text", "analyzer": "folded"}, "english": _STEMMED}},
            "brand": {"type": "text", "fields": {"keyword": _KEYWORD}},
            "description": {"type": "text", "fields": {"english": _STEMMED}},
            "sku": _KEYWORD | {"normalizer": "lower", "use_similarity": True},
            "category": _KEYWORD,
            "status": _KEYWORD,
            "attributes": {"properties": dict.fromkeys(ATTRIBUTES, _KEYWORD)},
            "price": {"type": "double"},
            "sold": {"type": "long"},
            "popularity": {"type": "rank_feature"},
            "created_at": {"type": "date"},
            "createdAt": {"type": "alias", "path": "created_at"},
        },
    },
}

TEXT_FIELDS = ["name^3", "name.folded", "brand^2", "description"]
AGGREGATIONS: dict[str, Json] = {
    "brand": {"terms": {"field": "brand.keyword", "size": 10}},
    "category": {"terms": {"field": "category", "size": 10}},
    "price": {"stats": {"field": "price"}},
    **{f"attr.{name}": {"terms": {"field": f"attributes.{name}", "size": 10}} for name in ATTRIBUTES},
}
FACETS = "brand,category,price"


def classic_query(q: str, filters: Sequence[Json] = (), **matching: object) -> Json:
    """What `ranking=classic` runs. `matching` are further options of its `multi_match`."""
    clauses: Json = {"filter": [{"term": {"status": "active"}}, *filters]}
    if q:
        clauses["must"] = {"multi_match": {"query": q, "fields": TEXT_FIELDS, **matching}}
        phrase = {"match_phrase": {"name.folded": {"query": q, "boost": 2}}}
        clauses["should"] = [phrase, {"term": {"sku": {"value": q, "boost": 10}}}]
    sales = {"field_value_factor": {"field": "sold", "factor": 0.1, "modifier": "log1p"}}
    return {"function_score": {"query": {"bool": clauses}, "functions": [sales], "boost_mode": "sum"}}


def page(query: Json, facets: str = "", **options: object) -> Json:
    """A page of product cards with its exact total. `facets` is written as in the REST API."""
    body = {"query": query, "size": PAGE, "track_total_hits": True}
    body["_source"] = ["sku", "name", "brand", "category", "price", "sold"]
    if facets:
        body["aggs"] = {name: AGGREGATIONS[name] for name in facets.split(",")}
    return body | options


class OpenSearch:
    def __init__(self, url: str, catalogue: Catalogue) -> None:
        self.url = url
        self._catalogue = catalogue
        self._index = f"/{_PREFIX}{catalogue.name}"

    def call(self, body: Json, endpoint: str = "_search?request_cache=false") -> Call:
        return Call("POST", f"{self.url}{self._index}/{endpoint}", body)

    def is_loaded(self) -> bool:
        exists = status_of(self.url + self._index) == 200
        return exists and self._request("GET", f"{self._index}/_count")["count"] == self._catalogue.size

    def load(self) -> float:
        """Returns the seconds until every product was searchable. Preparing the requests is not counted."""
        self.delete()
        self._request("PUT", self._index, _INDEX)
        return self.write(self._catalogue.products())

    def write(self, products: Iterable[Json]) -> float:
        seconds, remaining = 0.0, iter(products)
        while batch := list(islice(remaining, _BULK_PRODUCTS)):
            lines = msgspec.json.Encoder().encode_lines(line for product in batch for line in _bulk_lines(product))
            answer = send(Call("POST", f"{self.url}{self._index}/_bulk?filter_path=errors,items.*.error", lines))
            if answer.json()["errors"]:
                raise BenchmarkError(f"OpenSearch rejected a product: {answer.body[:500]!r}")
            seconds += answer.seconds
        return seconds + send(Call("POST", f"{self.url}{self._index}/_refresh")).seconds

    def settle(self) -> None:
        """Merges the index to one segment, and forgets the filters that an earlier run cached."""
        for action in ("_forcemerge?max_num_segments=1", "_refresh", "_flush", "_cache/clear"):
            self._request("POST", f"{self._index}/{action}")

    def searches_served(self) -> int:
        """By the benchmark's indexes, since the node started."""
        return int(self._request("GET", f"/{_PREFIX}*/_stats/search")["_all"]["total"]["search"]["query_total"])

    def size_in_bytes(self) -> int:
        return int(self._request("GET", f"{self._index}/_stats/store")["_all"]["total"]["store"]["size_in_bytes"])

    def memory(self) -> int:
        """0 unless the node runs on this machine."""
        [node] = self._request("GET", "/_nodes/_local/process")["nodes"].values()
        return memory_of(node["process"]["id"]) if node["ip"].startswith("127.") else 0

    @contextmanager
    def point_in_time(self) -> Iterator[str]:
        pit = self._request("POST", f"{self._index}/_search/point_in_time?keep_alive=10m")["pit_id"]
        yield pit
        self._request("DELETE", "/_search/point_in_time", {"pit_id": [pit]})

    def delete(self) -> None:
        self._request("DELETE", f"{self._index}?ignore_unavailable=true")

    def _request(self, method: str, path: str, body: object = None) -> Any:
        return send(Call(method, self.url + path, body)).json()


def _bulk_lines(product: Json) -> tuple[Json, Json]:
    return {"index": {"_id": product["sku"]}}, product | {"popularity": product["sold"] or None}


@contextmanager
def start_opensearch(program: Path, folder: Path) -> Iterator[str]:
    """Runs a distribution's `bin/opensearch` with its stock JVM options, and yields its URL."""
    config = folder / "config"
    shutil.copytree(program.resolve().parent.parent / "config", config, dirs_exist_ok=True)
    stock = (config / "jvm.options").read_text().splitlines()
    # The stock options log into the distribution's own folder, which may be read-only.
    (config / "jvm.options").write_text("\n".join(option for option in stock if "logs/" not in option))
    port = free_port()
    settings = f"http.port={port} network.host=127.0.0.1 discovery.type=single-node".split()
    settings += f"path.data={folder / 'data'}", f"path.logs={folder / 'logs'}"
    settings.append("cluster.routing.allocation.disk.threshold_enabled=false")
    variables = {"OPENSEARCH_PATH_CONF": str(config), "OPENSEARCH_JAVA_OPTS": f"-Xms{_HEAP} -Xmx{_HEAP}"}
    options: Json = {"env": {**variables, **os.environ, "HOME": str(folder)}, "cwd": folder}
    if os.geteuid() == 0:  # which OpenSearch refuses
        options |= {"user": "nobody", "group": pwd.getpwnam("nobody").pw_gid, "extra_groups": []}
        for path in (folder, *folder.rglob("*")):
            shutil.chown(path, "nobody")
    url = f"http://127.0.0.1:{port}"
    command = [str(program), *(f"-E{setting}" for setting in settings)]
    with running(command, f"{url}/_cluster/health?wait_for_status=yellow", folder / "log", **options):
        yield url
