"""Why a product is, or is not, in a search's results. Each test is a clause of the search that shoppers run."""

from collections.abc import Iterator
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from config import limits
from products.repository import ProductRepository
from search.indexing.documents import to_document
from search.query.document import Document
from search.query.tree import AnyVariant, Ids, Query, where
from search.ranking.config import RankingConfig, Rule
from search.ranking.matching import word_filters
from search.ranking.reading import Reading, Word
from search.repository import SearchRepository
from search.shopper.planning import plan_search
from search.shopper.search import search
from search.shopper.types import Plan, SearchParams
from tenants.models import Shop

SCANNED = 1000  # how far down the results a product's position is looked for

Kind: TypeAlias = Literal[
    "unknown", "inactive", "not_indexed", "hidden", "filtered", "no_such_variant", "other_code", "lacks_words"
]


class Obstacle(Struct, frozen=True):
    kind: Kind
    rule: Rule | None = None  # hidden: by this rule
    filter: str = ""  # filtered: by brand, category, price, price_phrase, in_stock or attr.NAME
    words: tuple[Word, ...] = ()  # lacks_words


class Diagnosis(Struct, kw_only=True):
    """With no obstacle the product is in the results: at `position`, or below the first SCANNED."""

    name: str = ""
    obstacles: list[Obstacle] = []
    document: Document | None = None
    plan: Plan | None = None
    position: int | None = None
    pinned: bool = False
    change_pending: bool = False  # the index has an older state of the product than the catalogue


def diagnose(shop: Shop, params: SearchParams, config: RankingConfig, sku: str) -> Diagnosis:
    record = ProductRepository(shop).get(sku)
    repository = SearchRepository(shop)
    document = repository.documents([sku]).get(sku)
    if document is None:
        if record is None:
            return Diagnosis(obstacles=[Obstacle("unknown")])
        return Diagnosis(
            name=record.name, obstacles=[Obstacle("not_indexed" if record.status == "active" else "inactive")]
        )
    plan = plan_search(repository, params, config)
    diagnosis = Diagnosis(
        name=document.name,
        obstacles=list(_obstacles(repository, plan, document)),
        document=document,
        plan=plan,
        change_pending=record is None or to_document(shop, record).updated_at != document.updated_at,
    )
    if not diagnosis.obstacles:
        diagnosis.position, diagnosis.pinned = _place(shop, params, config, plan.reading, sku)
    return diagnosis


def _place(
    shop: Shop, params: SearchParams, config: RankingConfig, reading: Reading, sku: str
) -> tuple[int | None, bool]:
    for offset in range(0, SCANNED, limits.PAGE_SIZE):
        page = search(shop, replace(params, size=limits.PAGE_SIZE, offset=offset), config, reading)
        for position, hit in enumerate(page.hits, offset + 1):
            if hit.document.sku == sku:
                return position, hit.pinned
    return None, False


def _obstacles(repository: SearchRepository, plan: Plan, document: Document) -> Iterator[Obstacle]:
    def passes(clause: Query) -> bool:
        return repository.count([where(Ids((document.id,)), clause)]) == [1]

    yield from (Obstacle("hidden", rule=rule) for rule in plan.rules if document.sku in rule.hide)
    for name in ("brand", "category"):
        if name in plan.filters and not passes(plan.filters[name]):
            yield Obstacle("filtered", filter=name)
    if "variants" in plan.filters and not passes(plan.filters["variants"]):
        failed = [name for name, condition in plan.variant_conditions.items() if not passes(AnyVariant(condition))]
        yield from [Obstacle("filtered", filter=name) for name in failed] or [Obstacle("no_such_variant")]
    if not passes(plan.query):
        reading = plan.reading
        words = zip(reading.words, word_filters(reading), strict=True)
        lacking = tuple(word for word, has_word in words if not word.optional and not passes(has_word))
        yield Obstacle("lacks_words", words=lacking) if not reading.code else Obstacle("other_code")
