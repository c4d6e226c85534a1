"""One shop's index: an alias, the indexes built behind it, and the writes to them."""

import logging
import math
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from config import limits
from config.errors import RateLimited, Refusal, Unavailable
from search.backends.contract import IndexUnusable, SnapshotGone
from search.backends.opensearch.cluster import Busy, Missing, cluster_at
from search.backends.opensearch.mapping import FORMAT, INDEX_BODY, MANIFEST_ID, to_source
from search.backends.opensearch.reader import OpenSearchReader
from search.backends.opensearch.views import READ_MANIFEST, UNHELD, View, view_from
from search.dsl.render import Json
from search.query.document import Document

logger = logging.getLogger(__name__)


class OpenSearchIndex:
    """Keep one instance a shop: it remembers the PIT that its readers share."""

    def __init__(self, url: str, uid: str) -> None:
        self._cluster = cluster_at(url)
        self._alias = f"shelfrank-{uid}"
        self._shared: View | None = None

    def reader(self, token: str | None = None) -> OpenSearchReader:
        if view := self._still_shared() if token is None else self._reopen(token):
            return OpenSearchReader(lambda: view)
        self.verify()
        return OpenSearchReader(self._share)

    def open_pit(self, seconds: float) -> str:
        self.verify()
        with suppress(Busy):
            if sum(self._open_pits().values()) < limits.OPEN_PITS:
                return self._hold(seconds).pit
        raise RateLimited("Too many points in time are open. Close one, or let it expire.", code="too_many_pits")

    def extend_pit(self, token: str, seconds: float) -> None:
        self._held(token)  # first, so that another shop's token extends nothing
        self._cluster.search("", {"size": 0, "pit": {"id": token, "keep_alive": _duration(seconds)}})

    def close_pit(self, token: str) -> bool:
        try:
            self._held(token)
        except SnapshotGone:
            return False
        self._cluster.request("DELETE", "/_search/point_in_time", {"pit_id": [token]})
        return True

    def apply(self, documents: Iterable[Document], deleted_ids: Sequence[int]) -> None:
        # The clock outruns any batch that failed unseen, whose late requests then lose to this one.
        generation = max(self._live().generation + 1, _microseconds())
        try:
            self._write(self._alias, generation, documents, deleted_ids)
        except Missing as error:
            raise _absent() from error

    def rebuild(self, documents: Iterable[Document]) -> None:
        builds = self._builds()
        newest = _generation_in_use(builds)
        for abandoned in (name for name in builds if _generation_of(name) > newest):
            self._delete(abandoned)
        generation = max(newest + 1, _microseconds())
        build, draft = f"{self._alias}.{generation}", f"{self._alias}.{generation}.draft"
        # Written through an alias, which, unlike an index, a bulk request cannot create anew if it is deleted.
        self._cluster.request("PUT", f"/{build}", INDEX_BODY | {"aliases": {draft: {}}})
        self._write(draft, generation, documents, ())
        actions = [{"remove": {"index": name, "alias": self._alias}} for name, in_use in builds.items() if in_use]
        actions += {"remove": {"index": build, "alias": draft}}, {"add": {"index": build, "alias": self._alias}}
        self._cluster.request("POST", "/_aliases", {"actions": actions})
        self.maintain()

    def maintain(self) -> None:
        """Deletes the indexes that rebuilds replaced, once no cursor or PIT reads them."""
        builds = self._builds()
        newest = _generation_in_use(builds)
        if retired := [name for name in builds if _generation_of(name) < newest]:
            pits = self._open_pits()
            for name in retired:
                if not pits.get(name):
                    self._delete(name)

    def verify(self) -> None:
        self._live()

    def documents(self) -> Iterator[Document]:
        return self.reader().documents()

    def size_in_bytes(self) -> int:
        """Of the index in use, without its replica."""
        with suppress(Missing):
            statistics = self._cluster.request("GET", f"/{self._alias}/_stats/store")
            return int(statistics["_all"]["primaries"]["store"]["size_in_bytes"])
        return 0

    def drop(self) -> None:
        for name in self._builds():
            self._delete(name)

    def _live(self) -> View:
        try:
            return view_from(self._cluster, self._cluster.search(f"/{self._alias}", READ_MANIFEST))
        except Missing as error:
            raise _absent() from error

    def _still_shared(self) -> View | None:
        """The shared view, if nothing has been written since. Reading its PIT renews the lease."""
        if shared := self._shared:
            searches = [({"index": self._alias}, READ_MANIFEST), shared.addressed(READ_MANIFEST)]
            live, held = self._cluster.search_each(searches)
            if "error" not in live | held and view_from(self._cluster, live) == shared:
                return shared
        return None

    def _share(self) -> View:
        try:
            view = self._hold(limits.SNAPSHOT_SECONDS)
        except Busy:
            logger.warning("Cursors keep no snapshot: raise search.max_open_pit_context in OpenSearch.")
            view = self._live()
        self._shared = view
        return view

    def _hold(self, seconds: float) -> View:
        path = f"/{self._alias}/_search/point_in_time"
        try:
            opened = self._cluster.request(
                "POST", path, keep_alive=_duration(seconds), allow_partial_pit_creation="false"
            )
            pit = opened["pit_id"]
            return view_from(self._cluster, self._cluster.search("", READ_MANIFEST | {"pit": {"id": pit}}), pit)
        except Missing as error:
            raise _absent() from error

    def _reopen(self, token: str) -> View:
        if not token.startswith(UNHELD):
            return self._held(token)
        view = self._live()
        if token != view.token:
            raise _gone()
        return view

    def _held(self, pit: str) -> View:
        try:
            view = view_from(self._cluster, self._cluster.search("", READ_MANIFEST | {"pit": {"id": pit}}), pit)
        except Refusal as error:
            if isinstance(error, Unavailable) and not isinstance(error, Missing | IndexUnusable):
                raise
            raise _gone() from error
        if not view.index.startswith(f"{self._alias}."):
            raise _gone()
        return view

    def _write(self, alias: str, generation: int, documents: Iterable[Document], deleted_ids: Sequence[int]) -> None:
        """Nothing shows until the refresh. The manifest goes first, so no product changes under an old generation."""
        versioned = {"_index": alias, "version": generation, "version_type": "external_gte"}
        self._cluster.write((action | versioned for action in _actions(documents, deleted_ids)), require_alias="true")
        if self._cluster.request("POST", f"/{alias}/_refresh")["_shards"]["failed"]:
            raise Unavailable("The search cluster did not show a change. It will be sent again.")

    def _builds(self) -> dict[str, bool]:
        """Each of the shop's indexes, and whether the alias points at it."""
        indexes = self._cluster.request("GET", f"/{self._alias}.*/_alias")
        return {name: self._alias in index["aliases"] for name, index in indexes.items()}

    def _open_pits(self) -> dict[str, int]:
        indexes = self._cluster.request("GET", f"/{self._alias}.*/_stats/search")["indices"]
        return {name: stats["total"]["search"]["point_in_time_current"] for name, stats in indexes.items()}

    def _delete(self, name: str) -> None:
        self._cluster.request("DELETE", f"/{name}", ignore_unavailable="true")


def _actions(documents: Iterable[Document], deleted_ids: Sequence[int]) -> Iterator[Json]:
    yield {"_id": MANIFEST_ID, "_source": {"document": {"format": FORMAT}}}
    gone = set(deleted_ids)
    for document in documents:
        gone.discard(document.id)
        yield {"_id": document.id, "_source": to_source(document)}
    yield from ({"_id": product_id, "_op_type": "delete"} for product_id in sorted(gone))


def _absent() -> IndexUnusable:
    return IndexUnusable("The shop's index is missing, and has to be rebuilt.")


def _gone() -> SnapshotGone:
    return SnapshotGone("That view of the index has expired. Start the search again.")


def _generation_of(build: str) -> int:
    return int(build.rpartition(".")[2])


def _generation_in_use(builds: dict[str, bool]) -> int:
    return max((_generation_of(name) for name, in_use in builds.items() if in_use), default=0)


def _microseconds() -> int:
    return time.time_ns() // 1000


def _duration(seconds: float) -> str:
    return f"{math.ceil(seconds * 1000)}ms"
