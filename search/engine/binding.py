"""Binds a query tree to a snapshot, as a plan."""

from collections.abc import Iterable, Sequence

from search.engine.kernels.postings import UNCOUNTED
from search.engine.plans.base import Nothing, Optional, Plan
from search.engine.plans.compound import AtLeast, Best, Fixed, Sum
from search.engine.plans.filters import Scan, WithIds, WithVariant
from search.engine.plans.functions import Feature, Functions
from search.engine.plans.terms import Terms, TermTable, Words
from search.engine.space import Space
from search.query import similarity as formulas
from search.query.request import Similarity
from search.query.tree import (
    AnyOf,
    AnyVariant,
    Bool,
    Constant,
    DisMax,
    FunctionScore,
    Ids,
    MatchAll,
    MatchNone,
    Phrase,
    Query,
    Range,
    RankFeature,
    Term,
)

_UNSCORED = Similarity()


class Binder:
    """Bind any number of queries, then call `terms.look_up()` before running their plans."""

    def __init__(self, space: Space, similarity: Similarity = _UNSCORED) -> None:
        self._space = space
        self._scale = formulas.scale(similarity)
        self.terms = TermTable(space, similarity)

    def bind(self, query: Query, boost: float = 0.0, certain: bool = True) -> Plan:
        """With no boost the plan only matches. `certain` says that it will be asked to score only its matches."""
        if type(query) is Term:
            return self._terms((query,), boost)
        if type(query) is Bool:
            plan = self._bool(query, boost * query.boost)
            certain = certain or not (query.must or query.filter or query.must_not or query.minimum_should > 1)
        elif type(query) is DisMax:
            return self._dis_max(query, boost * query.boost)
        elif type(query) is Phrase:
            start = len(self.terms.keys)
            self._slots(query.field, query.terms, boost * query.boost)
            return Words(self.terms, start, len(self.terms.keys), self._space.fields[query.field], query.slop)
        elif type(query) is Constant:
            plan = Fixed(self.bind(query.filter), boost * query.score)
        elif type(query) is FunctionScore:
            if not boost or not query.functions:
                return self.bind(query.query, boost * query.boost, certain)
            filters = [self.bind(function.filter) if function.filter else None for function in query.functions]
            plan = Functions(self._space, query, self.bind(query.query, 1.0), filters, boost * query.boost)
        elif type(query) is RankFeature:
            positive = Scan(self._space, Range(query.field, 0, include_low=False))
            plan = Feature(self._space, query, positive, boost * query.boost)
        else:
            return self._filter(query)
        return plan if certain or not boost else Optional(plan)

    def _filter(self, query: Query) -> Plan:
        match query:
            case AnyOf():
                start = len(self.terms.keys)
                self._slots(query.field, query.terms, 0.0)
                return _Unscored(self.terms, start, len(self.terms.keys))
            case AnyVariant():
                variants = self._space.variants
                return WithVariant(self._space, variants, bound(variants, query.query))
            case Ids():
                return WithIds(self._space, query)
            case MatchAll():
                return Plan()
            case MatchNone():
                return Nothing()
        return Scan(self._space, query)  # type: ignore[arg-type]

    def _slots(self, field: str, terms: Sequence[str], boost: float) -> None:
        self.terms.keys += [term.encode(errors="surrogatepass") for term in terms]
        row = self._space.fields[field], boost * self._scale, UNCOUNTED if boost else 0.0, 0.0, 0.0, 0.0
        self.terms.rows += row * len(terms)

    def _terms(self, terms: Iterable[Term], boost: float, best: bool = False) -> Terms:
        keys, rows, fields = self.terms.keys, self.terms.rows, self._space.fields
        start, boost, own_count = len(keys), boost * self._scale, UNCOUNTED if boost else 0.0
        for term in terms:
            keys.append(term.term.encode(errors="surrogatepass"))
            if rarity := term.rarity:
                rows += fields[term.field], boost * term.boost, rarity.matching, rarity.total, 0.0, 0.0
            else:
                rows += fields[term.field], boost * term.boost, own_count, 0.0, 0.0, 0.0
        return Terms(self.terms, start, len(keys), best)

    def _bool(self, query: Bool, boost: float) -> Plan:
        if query.minimum_should > len(query.should):
            return Nothing()
        must = [self.bind(clause, boost) for clause in query.must]
        required = [*map(self.bind, query.filter), *must]
        should: list[Plan] = []
        if query.should and query.minimum_should <= 1 and _only_terms(query.should):
            should = [self._terms(query.should, boost)]  # type: ignore[arg-type]
        elif boost or query.minimum_should:
            all_needed = query.minimum_should == len(query.should) > 1
            should = [self.bind(clause, boost, all_needed) for clause in query.should]
        if query.minimum_should == len(should):
            required += should
        elif query.minimum_should:
            required.append(self._union(should) if query.minimum_should == 1 else AtLeast(should, query.minimum_should))
        if len(required) == 1 and required == must + should and not query.must_not:
            return required[0]
        return Sum(required, [*map(self.bind, query.must_not)], must + should if boost else [])

    def _dis_max(self, query: DisMax, boost: float) -> Plan:
        if not query.tie_breaker and _only_terms(query.queries):
            return self._terms(query.queries, boost, best=True)  # type: ignore[arg-type]
        clauses = [self.bind(clause, boost, False) for clause in query.queries]
        return Best(self._union(clauses), clauses, query.tie_breaker) if clauses and boost else self._union(clauses)

    def _union(self, clauses: list[Plan]) -> Plan:
        """Only matches. Runs of terms that were bound one after another take one call."""
        runs: list[Plan] = []
        for clause in clauses:
            last = runs[-1] if runs else None
            if isinstance(clause, Terms) and isinstance(last, Terms) and last.stop == clause.start:
                runs[-1] = _Unscored(self.terms, last.start, clause.stop)
            else:
                runs.append(clause)
        return runs[0] if len(runs) == 1 else AtLeast(runs, 1)


class _Unscored(Terms):
    __slots__ = ()
    add, most, raise_ceilings = Plan.add, Plan.most, Plan.raise_ceilings


def _only_terms(clauses: Iterable[Query]) -> bool:
    return set(map(type, clauses)) == {Term}


def bound(space: Space, query: Query) -> Plan:
    """A plan that is ready to match."""
    binder = Binder(space)
    plan = binder.bind(query)
    binder.terms.look_up()
    return plan
