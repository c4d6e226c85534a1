"""Requests to a cluster, with its failures turned into ours."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

import msgspec
from opensearchpy import JSONSerializer, OpenSearch, TransportError
from opensearchpy.helpers import streaming_bulk

from config import limits
from config.errors import Refusal, Unavailable
from search.dsl.render import Json

logger = logging.getLogger(__name__)

_CONNECTIONS = 16  # kept alive, per process
_SEARCH_SECONDS = 20  # so that a cluster which hangs does not hold every web thread for long
_BULK_BYTES = 5 * limits.MB
_BULK_RETRIES = 6  # of items that a busy node turns away: half a minute in all
# Faults of a query that come with a 5xx status. A function that meets a missing value is a plain "exception".
_QUERY_FAULTS = {"exception", "too_many_buckets_exception"}


class Missing(Unavailable):
    """The index or point in time that a request named is not there."""


class Busy(Unavailable):
    """The cluster is at one of its limits."""


class _Serializer(JSONSerializer):
    def loads(self, s: str) -> Any:
        return msgspec.json.decode(s)

    def dumps(self, data: Any) -> str:
        return data if isinstance(data, str) else msgspec.json.encode(data).decode()


class Cluster:
    def __init__(self, url: str) -> None:
        self._client = OpenSearch(
            url, serializer=_Serializer(), timeout=limits.WAIT_SECONDS, pool_maxsize=_CONNECTIONS, max_retries=1
        )

    def request(
        self, method: str, path: str, body: Json | str | None = None, timeout: float | None = None, **params: str
    ) -> Json:
        with _translated():
            answer: Json = self._client.transport.perform_request(method, path, params, body, timeout)
        return answer

    def search(self, path: str, body: Json) -> Json:
        return self.request("POST", f"{path}/_search", body, _SEARCH_SECONDS, allow_partial_search_results="false")

    def search_each(self, searches: Sequence[tuple[Json, Json]]) -> list[Json]:
        """Runs (header, body) pairs in one round trip. Pass each answer through `checked`."""
        if not searches:
            return []
        lines = msgspec.json.Encoder().encode_lines(line for search in searches for line in search)
        return list(self.request("POST", "/_msearch", lines.decode(), _SEARCH_SECONDS)["responses"])

    def write(self, actions: Iterable[Json], **params: str) -> None:
        """Sends bulk actions, and raises unless every one of them took effect."""
        with _translated():
            for _, outcome in streaming_bulk(
                self._client,
                actions,
                max_chunk_bytes=_BULK_BYTES,
                max_retries=_BULK_RETRIES,
                initial_backoff=0.5,  # type: ignore[arg-type]
                raise_on_error=False,
                yield_ok=False,
                params=params,
            ):
                [item] = outcome.values()
                if "error" in item:  # deleting what is not there has none
                    logger.error("OpenSearch did not store document %s: %s", item["_id"], item["error"])
                    failure = Missing if item["status"] == 404 else Unavailable
                    raise failure("The search cluster did not store a change. It will be sent again.")


@cache
def cluster_at(url: str) -> Cluster:
    return Cluster(url)


def checked(answer: Json) -> Json:
    if "error" in answer:
        raise _failure(answer["status"], answer)
    return answer


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except TransportError as error:
        raise _failure(error.status_code, error.info) from error


def _failure(status: int | str, answer: object) -> Refusal:
    error = answer.get("error") if isinstance(answer, dict) else None
    cause = (error.get("root_cause") or [error])[0] if isinstance(error, dict) else {}
    kind = cause.get("type", "")
    if status == 404:
        return Missing("The shop's index has just changed. Try again.")
    if status == 429 or kind == "rejected_execution_exception":
        return Busy("The search cluster is busy. Try again shortly.")
    if "clauses" in kind or "maxClauseCount" in str(cause):
        return Refusal("The query has more terms than the search cluster allows. Shorten it.", "q", "too_many_clauses")
    if kind and (status == 400 or kind in _QUERY_FAULTS):
        return Refusal(f"The search cluster refused the query: {cause['reason']}", "query")
    logger.warning("OpenSearch failed with status %s: %s", status, cause or answer)
    return Unavailable("The search cluster cannot answer now. Try again shortly.")
