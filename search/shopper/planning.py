"""Turns a shopper's search into trees: one that ranks, and filters that never score."""

from collections.abc import Iterable
from datetime import UTC, datetime

from search.query.fields import VARIANT_ATTRIBUTES, attribute_term
from search.query.request import Similarity
from search.query.tree import AnyOf, AnyVariant, Bool, Query, Range
from search.ranking.classic import classic_query
from search.ranking.config import RankingConfig
from search.ranking.default import DAY, default_query, similarity_of
from search.ranking.reading import PricePhrase, Reading
from search.ranking.rules import hidden_by, merchandised, pins_of, rules_for
from search.ranking.understanding import check_length, understand
from search.repository import SearchRepository
from search.shopper.params import ATTRIBUTE
from search.shopper.types import Plan, SearchParams

IN_STOCK = {True: Range("variants.in_stock", low=1), False: Range("variants.in_stock", high=0)}


def plan_search(
    repository: SearchRepository,
    params: SearchParams,
    config: RankingConfig,
    reading: Reading | None = None,
    now: datetime | None = None,
) -> Plan:
    check_length(params.q)
    classic, shop = params.ranking == "classic", repository.shop
    if classic:
        reading = Reading(params.q.strip())
    elif reading is None:
        reading = understand(
            params.q, repository, config.thesaurus, shop.language, shop.currency, params.prefix, params.verbatim
        )
    conditions = _variant_conditions(params, reading.price, config)
    filters = _filters(params, conditions)
    if classic:
        return Plan(reading, classic_query(reading.text), filters, Similarity(), (), (), conditions)
    now = now or datetime.now(UTC)
    rules = rules_for(config, reading, params.categories, now)
    pins = pins_of(rules) if rules and params.sort == "relevance" else ()
    if rules and (hidden := hidden_by(rules)).terms:
        filters["hidden"] = Bool(must_not=(hidden,))
    today = int(now.timestamp() * 1000) // DAY * DAY
    query = merchandised(default_query(reading, config.profile, today), rules, pins)
    return Plan(reading, query, filters, similarity_of(config.profile), rules, pins, conditions)


def attribute_sources(label: str, config: RankingConfig) -> tuple[str, ...]:
    return next((setting.sources for setting in config.facets if setting.label == label), (label,))


def attribute_condition(label: str, values: Iterable[str], config: RankingConfig) -> Query:
    sources = attribute_sources(label, config)
    return AnyOf(VARIANT_ATTRIBUTES, tuple(attribute_term(source, value) for value in values for source in sources))


def all_of(clauses: Iterable[Query]) -> Query | None:
    filters = tuple(clauses)
    return None if not filters else filters[0] if len(filters) == 1 else Bool(filter=filters)


def _variant_conditions(params: SearchParams, phrase: PricePhrase | None, config: RankingConfig) -> dict[str, Query]:
    conditions = {
        ATTRIBUTE + label: attribute_condition(label, values, config) for label, values in params.attributes.items()
    }
    if params.price_min is not None or params.price_max is not None:
        conditions["price"] = Range("variants.price", params.price_min, params.price_max)
    if phrase:
        conditions["price_phrase"] = Range("variants.price", phrase.low, phrase.high)
    if params.in_stock is not None:
        conditions["in_stock"] = IN_STOCK[params.in_stock]
    if params.extra_variant_filter:
        conditions["extra"] = params.extra_variant_filter
    return conditions


def _filters(params: SearchParams, conditions: dict[str, Query]) -> dict[str, Query]:
    filters: dict[str, Query] = {}
    if params.brands:
        filters["brand"] = AnyOf("brand.keyword", params.brands)
    if params.categories:
        filters["category"] = AnyOf("category.tree", params.categories)
    if one_variant := all_of(conditions.values()):
        filters["variants"] = AnyVariant(one_variant)
    if params.extra_filter:
        filters["extra"] = params.extra_filter
    return filters
