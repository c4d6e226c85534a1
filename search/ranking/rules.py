"""A merchandiser's rules: which apply to a search, and what they do to its tree."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from search.query.tree import AnyOf, Constant, Function, FunctionScore, Query, either
from search.ranking.config import Pin, RankingConfig, Rule
from search.ranking.default import OUT_OF_STOCK
from search.ranking.reading import Reading
from search.text.analysers import STEMS, stem

BOOST, BURY = 3.0, 0.05


def rules_for(config: RankingConfig, reading: Reading, categories: Sequence[str], now: datetime) -> tuple[Rule, ...]:
    if not config.rules:
        return ()
    spellings = [STEMS.terms(reading.text), [stem(word.text) for word in reading.words]]
    starts = dict.fromkeys(["", *spellings[0], *spellings[1]])
    return tuple(
        rule
        for start in starts
        for rule in config.rules_by_first_word.get(start, ())
        if (rule.starts_at is None or rule.starts_at <= now)
        and (rule.ends_at is None or now < rule.ends_at)
        and (not rule.category or rule.category in categories)
        and any(_fits(rule, words) for words in spellings)
    )


def _fits(rule: Rule, words: list[str]) -> bool:
    wanted = STEMS.terms(rule.query)
    if rule.match == "exact" or not wanted:
        return words == wanted
    return any(words[at : at + len(wanted)] == wanted for at in range(len(words)))


def _skus(groups: Iterable[Iterable[str]]) -> AnyOf:
    return AnyOf("_id", tuple(dict.fromkeys(sku for group in groups for sku in group)))


def hidden_by(rules: Sequence[Rule]) -> AnyOf:
    return _skus(rule.hide for rule in rules)


def pins_of(rules: Sequence[Rule]) -> tuple[Pin, ...]:
    """In order of position, each product once."""
    pins: dict[str, Pin] = {}
    for pin in sorted((pin for rule in rules for pin in rule.pins), key=lambda pin: pin.position):
        pins.setdefault(pin.sku, pin)
    return tuple(pins.values())


def merchandised(query: Query, rules: Sequence[Rule], pins: Sequence[Pin]) -> Query:
    """Lets pinned products in whatever their words, and scales scores for stock, boosts and burials."""
    if pins:
        query = either(query, Constant(_skus([[pin.sku for pin in pins]]), 0.0, "rule", "pinned"))
    functions = [OUT_OF_STOCK]
    if rules:
        named = (BOOST, _skus(rule.boost for rule in rules)), (BURY, _skus(rule.bury for rule in rules))
        functions += (Function(weight=weight, filter=skus, signal="rule") for weight, skus in named if skus.terms)
    return FunctionScore(query, tuple(functions))
