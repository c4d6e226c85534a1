"""Conditions as query trees."""

import math
import re

from msgspec.structs import replace

from config.errors import Refusal
from search.instantsearch.conditions import Condition
from search.query.tree import AnyOf, AnyVariant, Bool, MatchAll, Query, Range, either
from search.ranking.config import RankingConfig
from search.shopper.planning import attribute_condition
from search.shopper.types import SearchParams

ATTRIBUTE_PREFIX = "attributes."
CATEGORY_LEVEL = re.compile(r"category\.lvl(\d{1,2})")
_KEYWORD_FIELDS = {
    "brand": "brand.keyword",
    "category": "category.tree",
    "tags": "tags",
    "objectID": "_id",
    "sku": "_id",
}
_COLUMNS = {"price": "variants.price", "in_stock": "variants.in_stock", "sold": "sold"}


def filtered(params: SearchParams, groups: list[list[Condition]], config: RankingConfig) -> SearchParams:
    """These filters narrow every facet, as Algolia's do: the widgets ask separately for the counts without one."""
    of_product: list[Query] = []
    of_variant: list[Query] = []
    options_asked: set[str] = set()
    for group in groups:
        attributes = {condition.attribute for condition in group}
        # Size M, red and in stock must hold on one variant. "Comes in red and in blue" cannot.
        if all(_is_of_variant(c) and not c.negated for c in group) and not attributes & options_asked:
            options_asked |= {name for name in attributes if name.startswith(ATTRIBUTE_PREFIX)}
            of_variant.append(either(*(_clause(condition, config) for condition in group)))
        else:
            of_product.append(either(*(_product_clause(condition, config) for condition in group)))
    # Naming the category as well lets the shop's rules for that category's page apply.
    categories = [only.value for only, *others in groups if not others and _is_category(only) and not only.negated]
    return replace(
        params,
        categories=tuple(categories[-1:]),
        extra_filter=Bool(filter=tuple(of_product)) if of_product else None,
        extra_variant_filter=Bool(filter=tuple(of_variant)) if of_variant else None,
    )


def _is_category(condition: Condition) -> bool:
    return condition.attribute == "category" or CATEGORY_LEVEL.fullmatch(condition.attribute) is not None


def _is_of_variant(condition: Condition) -> bool:
    return condition.attribute in ("price", "in_stock") or condition.attribute.startswith(ATTRIBUTE_PREFIX)


def _product_clause(condition: Condition, config: RankingConfig) -> Query:
    clause = _clause(condition, config)
    if _is_of_variant(condition):
        clause = AnyVariant(clause)
    return Bool(filter=(MatchAll(),), must_not=(clause,)) if condition.negated else clause


def _clause(condition: Condition, config: RankingConfig) -> Query:
    attribute = "category" if _is_category(condition) else condition.attribute
    if attribute in _COLUMNS:
        return _range(_COLUMNS[attribute], condition)
    if attribute not in _KEYWORD_FIELDS and not attribute.startswith(ATTRIBUTE_PREFIX):
        known = ", ".join([*_KEYWORD_FIELDS, *_COLUMNS, "category.lvlN"])
        raise Refusal(f"There is no filter on '{attribute[:100]}'. Use {known} or attributes.NAME.", "filters")
    if condition.operator != ":" or condition.to:
        raise Refusal(f"'{attribute[:100]}' is not a number. Filter on it with attribute:value.", "filters")
    if attribute in _KEYWORD_FIELDS:
        return AnyOf(_KEYWORD_FIELDS[attribute], (condition.value,))
    return attribute_condition(attribute.removeprefix(ATTRIBUTE_PREFIX), (condition.value,), config)


def _range(column: str, condition: Condition) -> Range:
    def number(text: str) -> float:
        try:
            value = float({"true": 1, "false": 0}.get(text.lower(), text))
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise Refusal(f"Compare {condition.attribute} with a number, true or false.", "filters")
        return value

    operator, value = condition.operator, number(condition.value)
    if operator.startswith("<"):
        return Range(column, high=value, include_high=operator == "<=")
    if operator.startswith(">"):
        return Range(column, low=value, include_low=operator == ">=")
    return Range(column, value, number(condition.to) if condition.to else value)
