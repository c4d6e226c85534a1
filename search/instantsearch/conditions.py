"""Algolia's three ways to write filters, read into one: groups that must all hold, of conditions of which one must."""

import re
from typing import NamedTuple

from config import limits
from config.errors import Refusal
from search.instantsearch.protocol import Filters, Search

_TEXT = r"""(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|[^\s()<>=!:"']++)"""
_CLAUSE = re.compile(
    rf"(?P<open>[\s(]*+)(?P<negated>NOT\s++)?(?P<attribute>{_TEXT})\s*+(?P<operator>[<>!]=|[<>=:])\s*+"
    rf"(?P<value>{_TEXT})(?:\s++TO\s++(?P<to>{_TEXT}))?(?P<close>[\s)]*+)(?P<joiner>AND\b|OR\b|\Z)"
)


class Condition(NamedTuple):
    attribute: str
    operator: str  # ":", "=", "<", "<=", ">" or ">="
    value: str
    negated: bool = False
    to: str = ""  # the end of `price:10 TO 20`


def conditions(search: Search) -> list[list[Condition]]:
    groups = [[_facet_condition(text) for text in group] for group in _groups(search.facet_filters)]
    for group in _groups(search.numeric_filters):
        groups.append(
            [condition for text in group for parsed in _parse(text, "numericFilters") for condition in parsed]
        )
    groups += _parse(search.filters, "filters")
    _check_count(sum(map(len, groups)))
    return [group for group in groups if group]


def _check_count(count: int) -> None:
    if count > limits.FILTER_VALUES:
        raise Refusal(f"Send at most {limits.FILTER_VALUES} filters in one search.", "filters")


def _groups(filters: Filters) -> list[list[str]]:
    groups = [
        [group] if isinstance(group, str) else group for group in ([filters] if isinstance(filters, str) else filters)
    ]
    _check_count(sum(map(len, groups)))
    return [[text for text in group if text] for group in groups]


def _facet_condition(text: str) -> Condition:
    attribute, colon, value = text.partition(":")
    if not colon:
        raise Refusal("Write each of facetFilters as attribute:value.", "facetFilters")
    if value.startswith("\\-"):
        return Condition(attribute, ":", value[1:])
    return Condition(attribute, ":", value.removeprefix("-"), negated=value.startswith("-"))


def _parse(text: str, field: str) -> list[list[Condition]]:
    groups: list[list[Condition]] = [[]]
    text, at, depth, count, joiner = text.strip(), 0, 0, 0, ""
    deepest_and = 0
    while at < len(text) or joiner:
        clause = _CLAUSE.match(text, at)
        if clause is None:
            raise Refusal(f'Write {field} like brand:"Acme" AND (price < 10 OR sold >= 5).', field)
        at, joiner, count = clause.end(), clause["joiner"], count + 1
        _check_count(count)
        depth += clause["open"].count("(") - clause["close"].count(")")
        attribute, value, to = (_unquoted(clause[name] or "") for name in ("attribute", "value", "to"))
        unequal = clause["operator"] == "!="
        groups[-1].append(
            Condition(attribute, "=" if unequal else clause["operator"], value, bool(clause["negated"]) != unequal, to)
        )
        if joiner == "AND":
            deepest_and = max(deepest_and, depth)
            groups.append([])
    if depth or (deepest_and and any(len(group) > 1 for group in groups)):
        raise Refusal(f"In {field}, put each OR group in one pair of brackets, and join the groups with AND.", field)
    return groups


def _unquoted(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text[1:-1]) if text.startswith(("'", '"')) else text
