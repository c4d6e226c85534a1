"""One size of catalogue, loaded into each engine, and the way two sides are compared on it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import TypeAlias

from benchmarks.catalogue import Catalogue, Shopper
from benchmarks.client import Call
from benchmarks.meilisearch import Meilisearch
from benchmarks.opensearch import FACETS, OpenSearch, classic_query, page
from benchmarks.report import Row, latency
from benchmarks.shelfrank import Shelfrank
from benchmarks.timing import Timings, time_in_turns

# Makes one round: our call, then the same search as the other side takes it.
Round: TypeAlias = Callable[[], Sequence[Call]]

MEDIUM, LARGE = 100_000, 1_000_000
_MOST_ROUNDS = 300


@dataclass
class Bench:
    catalogue: Catalogue
    queries: list[str]
    ours: Shelfrank
    opensearch: OpenSearch | None
    meilisearch: Meilisearch | None
    seconds: float  # for each kind of search
    seed: int
    stopped: list[str] = field(default_factory=list)  # the groups that an error cut short

    @property
    def size(self) -> int:
        return self.catalogue.size

    @cached_property
    def shopper(self) -> Shopper:
        return Shopper(self.catalogue, f"{self.seed}-{self.size}")

    def classic(self, q: str) -> list[Call]:
        """The classic query with facets, for us and for OpenSearch."""
        return self.beside(self.ours.search(q, ranking="classic", facets=FACETS), page(classic_query(q), FACETS))

    def beside(self, ours: Call, body: dict[str, object]) -> list[Call]:
        return [ours, self.opensearch.call(body)] if self.opensearch else [ours]

    def time(self, make_round: Round) -> list[Timings]:
        """Warms both sides with this kind of search, then times rounds that neither has seen."""
        time_in_turns(_rounds(make_round), self.seconds / 2, turn=5)
        return time_in_turns(_rounds(make_round), self.seconds)

    def against_opensearch(self, work: str, make_round: Round) -> Row:
        return latency(work, self.time(make_round), "OpenSearch", 2 if self.size >= MEDIUM else None)


def _rounds(make_round: Round) -> Iterator[Sequence[Call]]:
    return islice(iter(make_round, None), _MOST_ROUNDS)
