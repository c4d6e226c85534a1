"""One generation of an index, held still by a point in time (PIT) that all of a process's searches share."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from search.backends.contract import IndexUnusable
from search.backends.opensearch.cluster import Cluster, checked
from search.backends.opensearch.mapping import FORMAT, MANIFEST_ID
from search.dsl.render import Json

READ_MANIFEST: Json = {"query": {"ids": {"values": [MANIFEST_ID]}}, "version": True}
UNHELD = "generation:"  # starts the token of a view that has no PIT


@dataclass(frozen=True)
class View:
    """Without a PIT, which a node at its limit refuses, the view reads whatever the index now holds."""

    cluster: Cluster = field(compare=False)
    index: str
    generation: int
    pit: str = field(default="", compare=False)

    @property
    def token(self) -> str:
        return self.pit or f"{UNHELD}{self.generation}"

    def search(self, body: Json) -> Json:
        if self.pit:
            return self.cluster.search("", body | {"pit": {"id": self.pit}})
        return self.cluster.search(f"/{self.index}", body)

    def search_each(self, bodies: Sequence[Json]) -> list[Json]:
        return list(map(checked, self.cluster.search_each(list(map(self.addressed, bodies)))))

    def addressed(self, body: Json) -> tuple[Json, Json]:
        """The header and body that send a search of `_msearch` to this view."""
        return ({}, body | {"pit": {"id": self.pit}}) if self.pit else ({"index": self.index}, body)


def view_from(cluster: Cluster, answer: Json, pit: str = "") -> View:
    """The view that answered READ_MANIFEST."""
    for hit in answer["hits"]["hits"]:
        if hit["_source"]["document"].get("format") == FORMAT:
            return View(cluster, hit["_index"], hit["_version"], pit)
    raise IndexUnusable("The shop's index was built by another version, and has to be rebuilt.")
