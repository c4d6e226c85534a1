"""A shop's rules, which pin, hide, boost or bury products."""

from collections import Counter
from collections.abc import Iterable
from typing import TypeVar

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from msgspec import to_builtins
from msgspec.structs import asdict, replace

from config import limits
from config.errors import Refusal
from products.records import CATEGORY_SEPARATOR
from search.ranking.config import Pin, Rule
from search.relevance import models
from search.relevance.checks import check_count, checked_text, checked_words, row_with_id
from search.relevance.live import changing
from search.text.analysers import WORDS
from search.text.spelling import normalise
from tenants.models import Shop
from tenants.scope import shop_scope

T = TypeVar("T")

SKU_LISTS = ("hide", "boost", "bury")


def rule_skus(rule: Rule) -> list[str]:
    return [*(pin.sku for pin in rule.pins), *rule.hide, *rule.boost, *rule.bury]


def checked_rule(rule: Rule) -> Rule:
    check_count(len(rule_skus(rule)), limits.RULE_PRODUCTS, "products")
    levels = checked_words(rule.category, "category", limits.LABEL_CHARACTERS).split(CATEGORY_SEPARATOR.strip())
    rule = replace(
        rule,
        query=checked_words(rule.query, "query", limits.QUERY_CHARACTERS),
        category=CATEGORY_SEPARATOR.join(level.strip() for level in levels if level.strip()),
        pins=tuple(Pin(_sku(pin.sku, "pins"), pin.position) for pin in rule.pins),
        **{name: tuple(dict.fromkeys(_sku(sku, name) for sku in getattr(rule, name))) for name in SKU_LISTS},
    )
    if (rule.query or not rule.category) and not WORDS.terms(rule.query):
        raise Refusal(_("Say where the rule applies: give a query with a word in it, a category, or both."), "query")
    if not rule_skus(rule):
        raise Refusal(_("Name at least one product to pin, hide, boost or bury."), "pins")
    if sku := _repeated(rule_skus(rule)):
        field = next((name for name in SKU_LISTS if sku in getattr(rule, name)), "pins")
        raise Refusal(_("%(sku)s is named twice. Choose one thing to do with it.") % {"sku": sku}, field)
    if not all(1 <= pin.position <= limits.PAGE_SIZE for pin in rule.pins):
        raise Refusal(_("Pin products at positions from 1 to %(limit)d.") % {"limit": limits.PAGE_SIZE}, "pins")
    if position := _repeated(pin.position for pin in rule.pins):
        raise Refusal(_("Two products are pinned at position %(position)d. Move one.") % {"position": position}, "pins")
    if rule.starts_at and rule.ends_at and rule.ends_at <= rule.starts_at:
        raise Refusal(_("The rule ends before it starts. Choose a later end."), "ends_at")
    return rule


def rules_of(shop: Shop) -> QuerySet[models.Rule]:
    with shop_scope(shop):
        rows: QuerySet[models.Rule] = models.Rule.objects.order_by("pk")
    return rows


def save_rule(shop: Shop, rule: Rule) -> models.Rule:
    """Replaces the rule with this id, or adds one if the id is 0."""
    rule = checked_rule(rule)
    lists = {name: list(to_builtins(getattr(rule, name))) for name in ("pins", *SKU_LISTS)}
    row = models.Rule(shop=shop, **{**asdict(rule), **lists, "id": rule.id or None})
    with changing(shop):
        if rule.id:
            row_with_id(rules_of(shop), rule.id)
        else:
            check_count(rules_of(shop).count() + 1, limits.RULES, "rules")
        row.save()
    return row


def delete_rule(shop: Shop, rule_id: int) -> None:
    with changing(shop):
        row_with_id(rules_of(shop), rule_id).delete()


def act_on(shop: Shop, query: str, sku: str, action: str) -> None:
    """Pins the product first, or hides, boosts or buries it, in the standing rule for exactly this query."""
    with changing(shop):
        standing = rules_of(shop).filter(match="exact", category="", starts_at=None, ends_at=None)
        same = (row.as_config() for row in standing if normalise(row.query).split() == normalise(query).split())
        rule = _without(next(same, Rule(query=query)), sku)
        if action in SKU_LISTS:
            save_rule(shop, replace(rule, **{action: (*getattr(rule, action), sku)}))
            return
        pins = [Pin(sku, 1)]
        for pin in sorted(rule.pins, key=lambda pin: pin.position):
            pins.append(Pin(pin.sku, max(pin.position, pins[-1].position + 1)))
        save_rule(shop, replace(rule, pins=tuple(pins)))


def release(shop: Shop, rule_id: int, sku: str) -> None:
    """Takes the product out of the rule. A rule with no product left is deleted."""
    with changing(shop):
        rule = _without(row_with_id(rules_of(shop), rule_id).as_config(), sku)
        if rule_skus(rule):
            save_rule(shop, rule)
        else:
            delete_rule(shop, rule_id)


def _without(rule: Rule, sku: str) -> Rule:
    lists = {name: tuple(other for other in getattr(rule, name) if other != sku) for name in SKU_LISTS}
    return replace(rule, pins=tuple(pin for pin in rule.pins if pin.sku != sku), **lists)


def _sku(text: str, field: str) -> str:
    if sku := checked_text(text, field, limits.SKU_CHARACTERS):
        return sku
    raise Refusal(_("A SKU is empty. Fill it in or remove it."), field)


def _repeated(values: Iterable[T]) -> T | None:
    return next((value for value, times in Counter(values).items() if times > 1), None)
