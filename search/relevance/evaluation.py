"""Measures a ranking by running judged queries through the search that shoppers use."""

from collections.abc import Callable, Mapping, Sequence
from statistics import fmean
from typing import Literal, TypeAlias
from zlib import crc32

from msgspec import Struct
from msgspec.structs import replace

from config.errors import Refusal
from search.ranking.config import Profile, RankingConfig
from search.ranking.reading import Reading
from search.relevance import metrics
from search.relevance.statistics import Interval, paired_gain
from search.shopper.search import search
from search.shopper.types import SearchParams
from tenants.models import Shop

DEPTH = 10
LISTED_QUERIES = 10

Grades: TypeAlias = Mapping[str, int]  # by SKU
Judgements: TypeAlias = Mapping[str, Grades]  # by query
Progress: TypeAlias = Callable[[float], None]  # told the share that is done


class QueryScore(Struct):
    query: str
    ndcg: float
    reciprocal_rank: float
    precision: float
    recall: float
    hits: int
    unjudged: int


class Summary(Struct):
    """Means over the queries, of the first DEPTH hits. `unjudged` is a share of all those hits."""

    queries: int
    ndcg: float
    mrr: float
    precision: float
    recall: float
    unjudged: float


class Move(Struct):
    query: str
    before: float
    after: float

    @property
    def change(self) -> float:
        return self.after - self.before


class Comparison(Struct):
    summary: Summary
    gain: Interval
    won: int
    lost: int
    winners: list[Move]
    losers: list[Move]


class Report(Struct):
    summary: Summary
    weakest: list[QueryScore]
    draft: Comparison | None = None


def score_query(query: str, skus: Sequence[str], judged: Grades) -> QueryScore:
    top = skus[:DEPTH]
    grades = [judged.get(sku, 0) for sku in top]
    return QueryScore(
        query,
        ndcg=metrics.ndcg(grades, judged.values(), DEPTH),
        reciprocal_rank=metrics.reciprocal_rank(grades),
        precision=metrics.precision(grades),
        recall=metrics.recall(grades, judged.values()),
        hits=len(top),
        unjudged=sum(sku not in judged for sku in top),
    )


def summarise(scores: Sequence[QueryScore]) -> Summary:
    return Summary(
        queries=len(scores),
        ndcg=fmean(score.ndcg for score in scores),
        mrr=fmean(score.reciprocal_rank for score in scores),
        precision=fmean(score.precision for score in scores),
        recall=fmean(score.recall for score in scores),
        unjudged=sum(score.unjudged for score in scores) / max(1, sum(score.hits for score in scores)),
    )


def compare(before: Sequence[QueryScore], after: Sequence[QueryScore]) -> Comparison:
    moves = [Move(old.query, old.ndcg, new.ndcg) for old, new in zip(before, after, strict=True)]
    winners = sorted((move for move in moves if move.change > 0), key=lambda move: -move.change)
    losers = sorted((move for move in moves if move.change < 0), key=lambda move: move.change)
    gain = paired_gain([move.before for move in moves], [move.after for move in moves])
    return Comparison(
        summarise(after), gain, len(winners), len(losers), winners[:LISTED_QUERIES], losers[:LISTED_QUERIES]
    )


def scatter(text: str) -> int:
    """A sort key that shuffles queries the same way every time."""
    return crc32(text.encode())


class Evaluator:
    """Tries profiles with the shop's synonyms and rules. A query is understood once, whatever the profile."""

    def __init__(self, shop: Shop, config: RankingConfig, ranking: Literal["default", "classic"] = "default") -> None:
        self._shop = shop
        self.live = config.profile
        self._config = config
        self._ranking = ranking
        self._readings: dict[str, Reading] = {}

    def top_skus(self, query: str, profile: Profile) -> list[str]:
        if profile != self._config.profile:
            self._config = replace(self._config, profile=profile)
        params = SearchParams(q=query, size=DEPTH, ranking=self._ranking)
        try:
            page = search(self._shop, params, self._config, self._readings.get(query))
        except Refusal as refusal:
            if refusal.field != "q":
                raise
            return []  # a shopper who typed this would see no product either
        self._readings[query] = page.plan.reading
        return [hit.document.sku for hit in page.hits]

    def scores(self, judgements: Judgements, profile: Profile, progress: Progress | None = None) -> list[QueryScore]:
        scores = []
        for done, (query, judged) in enumerate(judgements.items(), 1):
            scores.append(score_query(query, self.top_skus(query, profile), judged))
            if progress:
                progress(done / len(judgements))
        return scores

    def report(self, judgements: Judgements, draft: Profile | None = None, progress: Progress | None = None) -> Report:
        tell, passes = progress or (lambda share: None), 2 if draft else 1
        live = self.scores(judgements, self.live, lambda share: tell(share / passes))
        weakest = sorted((score for score in live if score.ndcg < 1), key=lambda score: score.ndcg)
        report = Report(summarise(live), weakest[:LISTED_QUERIES])
        if draft:
            report.draft = compare(live, self.scores(judgements, draft, lambda share: tell((1 + share) / 2)))
        return report
