"""One search under the live ranking and under a draft, side by side."""

from typing import NamedTuple

from msgspec.structs import replace

from search.admin.vocabulary import GRADES
from search.ranking.config import RankingConfig
from search.relevance.evaluation import DEPTH, Grades, score_query
from search.relevance.judgements import grades_for
from search.shopper.search import search
from search.shopper.types import ProductHit, SearchPage, SearchParams
from tenants.models import Shop

TRACKED = 100  # how far down a product is followed, to say where it came from or went


class Placed(NamedTuple):
    position: int
    hit: ProductHit
    elsewhere: int | None  # its position on the other side
    grade: int | None

    @property
    def climb(self) -> int:
        return self.elsewhere - self.position if self.elsewhere else 0

    @property
    def grade_label(self) -> str:
        return str(GRADES.get(self.grade or 0, self.grade))


class Side(NamedTuple):
    total: int
    rows: list[Placed]
    ndcg: float | None
    corrected_query: str | None


class Preview(NamedTuple):
    query: str
    live: Side
    draft: Side

    @property
    def unchanged(self) -> bool:
        return self.live.total == self.draft.total and all(row.elsewhere == row.position for row in self.draft.rows)


def preview(shop: Shop, params: SearchParams, live: RankingConfig, draft: RankingConfig) -> Preview:
    params, grades = replace(params, size=TRACKED), grades_for(shop, params.q)
    before = search(shop, params, live)
    # Reading the words again would first compile all of the draft's synonyms.
    after = search(shop, params, draft, before.plan.reading if draft.synonyms is live.synonyms else None)
    return Preview(params.q, _side(before, after, grades), _side(after, before, grades))


def _side(page: SearchPage, other: SearchPage, grades: Grades) -> Side:
    elsewhere = {hit.document.sku: position for position, hit in enumerate(other.hits, 1)}
    skus = [hit.document.sku for hit in page.hits[:DEPTH]]
    rows = [Placed(n + 1, page.hits[n], elsewhere.get(sku), grades.get(sku)) for n, sku in enumerate(skus)]
    return Side(page.total, rows, score_query("", skus, grades).ndcg if grades else None, page.corrected_query)
