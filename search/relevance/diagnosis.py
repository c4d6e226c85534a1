"""Why a product is, or is not, in a search's results. Each test is a clause of the search that shoppers run."""

from collections.abc import Iterator
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from config import limits
from products.repository import ProductRepository
from search.indexing.documents import to_document
from search.query.document import Document
from search.query.tree import Ids, Query, where
from search.ranking.config import RankingConfig, Rule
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
    document = SearchRepository(shop).documents([sku]).get(sku)
    if document is None:
        if record is None:
            return Diagnosis(obstacles=[Obstacle("unknown")])
        return Diagnosis(
            name=record.name, obstacles=[Obstacle("not_indexed" if record.status == "active" else "inactive")]
        )
    plan = search(shop, replace(params, size=1), config).plan
    diagnosis = Diagnosis(
        name=document.name,
        obstacles=list(_Probe(shop, config, document).obstacles(params, plan)),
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


class _Probe:
    """Puts one product to the parts of a search, one at a time."""

    def __init__(self, shop: Shop, config: RankingConfig, document: Document) -> None:
        self._repository = SearchRepository(shop)
        self._config = replace(config, rules=(), synonyms=())
        self._document = document

    def obstacles(self, params: SearchParams, plan: Plan) -> Iterator[Obstacle]:
        sku, reading = self._document.sku, plan.reading
        yield from (Obstacle("hidden", rule=rule) for rule in plan.rules if sku in rule.hide)
        if not self._passes(*(query for name, query in plan.filters.items() if name != "hidden")):
            failed = [name for name, alone in _single_filters(params, reading) if not self._finds(alone, Reading())]
            yield from [Obstacle("filtered", filter=name) for name in failed] or [Obstacle("no_such_variant")]
        pinned = params.sort == "relevance" and any(pin.sku == sku for pin in plan.pins)
        if not pinned and not self._passes(plan.query):
            yield (
                Obstacle("other_code")
                if reading.code
                else Obstacle("lacks_words", words=self._lacking(params, reading))
            )

    def _lacking(self, params: SearchParams, reading: Reading) -> tuple[Word, ...]:
        lacking = []
        for index, word in enumerate(reading.words):
            others = (
                replace(other, start=0, end=1) for other in reading.alternatives if other.start <= index < other.end
            )
            alone = replace(reading, text=word.typed, words=(word,), alternatives=tuple(others), required=1, price=None)
            if not self._finds(SearchParams(q=word.typed, ranking=params.ranking), alone):
                lacking.append(word)
        return tuple(lacking)

    def _finds(self, params: SearchParams, reading: Reading) -> bool:
        plan = plan_search(self._repository, params, self._config, reading)
        return self._passes(plan.query, *plan.filters.values())

    def _passes(self, *queries: Query) -> bool:
        return self._repository.count([where(Ids((self._document.id,)), *queries)]) == [1]


def _single_filters(params: SearchParams, reading: Reading) -> Iterator[tuple[str, SearchParams]]:
    bare = SearchParams(ranking=params.ranking)
    yield "brand", replace(bare, brands=params.brands)
    yield "category", replace(bare, categories=params.categories)
    yield "price", replace(bare, price_min=params.price_min, price_max=params.price_max)
    yield "in_stock", replace(bare, in_stock=params.in_stock)
    if reading.price:
        yield "price_phrase", replace(bare, price_min=reading.price.low, price_max=reading.price.high)
    for name, values in params.attributes.items():
        yield f"attr.{name}", replace(bare, attributes={name: values})
