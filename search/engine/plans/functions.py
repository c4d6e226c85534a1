"""Scores from a product's numbers: function_score and rank_feature."""

from collections.abc import Callable
from math import inf, log, prod

import numpy as np

from config.errors import Refusal
from search.engine.kernels.base import places
from search.engine.kernels.ceilings import raise_members, raise_rows
from search.engine.layout import Array, Bits
from search.engine.plans.base import Plan
from search.engine.space import Candidates, Space
from search.query.tree import Decay, FieldValue, Function, FunctionScore, RankFeature

_MODIFIERS: dict[str, Callable[[Array], Array]] = {
    "none": lambda value: value,
    "log": np.log10,
    "log1p": lambda value: np.log10(value + 1),
    "log2p": lambda value: np.log10(value + 2),
    "ln": np.log,
    "ln1p": np.log1p,
    "ln2p": lambda value: np.log(value + 2),
    "square": np.square,
    "sqrt": np.sqrt,
    "reciprocal": np.reciprocal,
}
_COMBINERS: dict[str, Callable[[Array, Array], Array]] = {
    "multiply": np.multiply,
    "sum": np.add,
    "max": np.maximum,
    "min": np.minimum,
    "avg": lambda first, second: (first + second) / 2,
    "first": lambda first, _: first,
    "replace": lambda _, second: second,
}


def function_values(function: Function, space: Space, candidates: Candidates) -> Array:
    source = function.source
    if source is None:
        return np.full(candidates.count, function.weight, np.float64)
    values = space.values(source.field, candidates.documents)
    values = _decayed(source, values) if isinstance(source, Decay) else _modified(source, values)
    values *= function.weight
    return values


def _modified(source: FieldValue, values: Array) -> Array:
    known = values if source.missing is None else np.where(np.isnan(values), source.missing, values)
    modified = _MODIFIERS[source.modifier](known * source.factor)
    if len(modified) and not (modified.min() >= 0 and modified.max() < np.inf):
        if np.isnan(known).any():
            raise Refusal(f"Missing value for field [{source.field}]. Give the function a 'missing' value.", "missing")
        raise Refusal(
            f"field value function must not produce negative or infinite scores, but [{source.modifier}] of "
            f"[{source.field}] does. Try log1p or log2p.",
            "modifier",
        )
    return modified


def _row_bounds(source: FieldValue | Decay | None, space: Space) -> tuple[Array, float]:
    """The most that a source gives in each row of 64 documents, and in all. Every modifier peaks at an extreme."""
    if not isinstance(source, FieldValue):
        return np.ones(len(space.live)), 1.0
    extremes, complete = space.extremes(source.field)
    try:
        with np.errstate(all="ignore"):
            bounds = _modified(source, extremes).reshape(-1, 2).max(axis=1)
            if not complete:
                bounds = np.maximum(bounds, _modified(source, np.array([np.nan])))
    except Refusal:  # scoring every match tells whether one of them is the cause
        return extremes, inf
    return bounds, float(bounds.max())


def _decayed(source: Decay, values: Array) -> Array:
    distance = np.fmax(0, np.abs(values - source.origin) - source.offset) / source.scale  # a missing value is at 0
    if source.shape == "linear":
        return np.maximum(0, 1 - (1 - source.decay) * distance)
    return np.exp(log(source.decay) * (distance * distance if source.shape == "gauss" else distance))


class Functions(Plan):
    __slots__ = ("_boost", "_filters", "_inner", "_query", "_space")

    def __init__(
        self, space: Space, query: FunctionScore, inner: Plan, filters: list[Plan | None], boost: float
    ) -> None:
        self._space, self._query, self._inner, self._filters, self._boost = space, query, inner, filters, boost

    def match(self, within: Bits) -> Bits:
        return self._inner.match(within)

    def add(self, candidates: Candidates, scores: Array) -> None:
        query = self._query
        with np.errstate(all="ignore"):
            factors = self._factors(candidates)
            if query.max_boost is not None:
                factors = np.minimum(factors, query.max_boost)
            combined = _COMBINERS[query.boost_mode](self._inner.score(candidates), factors)
            scores += combined if self._boost == 1 else combined * self._boost

    def most(self) -> float:
        if self._query.boost_mode == "multiply":
            return self._boost * self._inner.most() * self._most_factor()
        return self._boost * (self._inner.most() + self._most_factor())

    def raise_ceilings(self, within: Bits, scale: float, ceilings: Array) -> None:
        """No way of combining two scores but multiplying gives more than their sum."""
        query, scale = self._query, scale * self._boost
        if query.boost_mode == "multiply":
            self._inner.raise_ceilings(within, scale * self._most_factor(), ceilings)
            return
        self._inner.raise_ceilings(within, scale, ceilings)
        if self._is_plain_sum():
            for function in query.functions:
                raise_rows(self._bounds(function)[0], scale * function.weight, ceilings)
        else:
            raise_members(within, scale * self._most_factor(), ceilings)

    def _bounds(self, function: Function) -> tuple[Array, float]:
        return self._space.remembered(_row_bounds, function.source)

    def _is_plain_sum(self) -> bool:
        return self._query.score_mode == "sum" and None in self._filters

    def _most_factor(self) -> float:
        functions, mode = self._query.functions, self._query.score_mode
        mosts = [self._bounds(each)[1] * (1 if mode == "avg" else each.weight) for each in functions]
        if mode == "multiply":
            return prod([max(most, 1.0) for most in mosts])
        return sum(mosts) + (not self._is_plain_sum())

    def _factors(self, candidates: Candidates) -> Array:
        """The functions' combined value; 1 for a product that none applies to."""
        query = self._query
        combine = _COMBINERS["sum" if query.score_mode == "avg" else query.score_mode]
        if self._filters == [None] and query.score_mode != "avg":
            return function_values(query.functions[0], self._space, candidates)
        factors, applied = np.ones(candidates.count), np.zeros(candidates.count, np.bool_)
        weights = np.zeros(candidates.count)
        for function, condition in zip(query.functions, self._filters, strict=True):
            chosen = Candidates(condition.match(candidates.bits)) if condition else candidates
            if chosen.count:
                at = places(chosen.bits, candidates.bits, candidates.ranks) if condition else slice(None)
                values = function_values(function, self._space, chosen)
                factors[at] = np.where(applied[at], combine(factors[at], values), values)
                applied[at] = True
                weights[at] += function.weight
        if query.score_mode == "avg":
            return np.divide(factors, weights, out=np.ones_like(factors), where=weights > 0)
        return factors


class Feature(Plan):
    __slots__ = ("_boost", "_positive", "_query", "_space")

    def __init__(self, space: Space, query: RankFeature, positive: Plan, boost: float) -> None:
        self._space, self._query, self._positive, self._boost = space, query, positive, boost

    def match(self, within: Bits) -> Bits:
        return self._positive.match(within)

    def add(self, candidates: Candidates, scores: Array) -> None:
        query = self._query
        single = self._space.values(query.field, candidates.documents).astype(np.float32)
        single = (single.view(np.uint32) >> 15 << 15).view(np.float32)
        values = single.astype(np.float64)
        with np.errstate(over="ignore"):
            if query.shape == "saturation":  # in single precision, whose rounding shows in Lucene's small scores
                values = (1 - np.float32(query.pivot) / (single + np.float32(query.pivot))).astype(np.float64)
            elif query.shape == "sigmoid":
                values = 1 / (1 + (query.pivot / values) ** query.exponent)
            elif query.shape == "log":
                values = np.log(query.pivot + values)
        scores += self._boost * values

    def most(self) -> float:
        return self._boost if self._query.shape in ("saturation", "sigmoid") else inf

    def raise_ceilings(self, within: Bits, scale: float, ceilings: Array) -> None:
        raise_members(within, scale * self._boost, ceilings)
