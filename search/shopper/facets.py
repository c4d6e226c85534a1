"""Disjunctive facets: each is counted under every filter but its own."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from config import limits
from search.query.fields import ATTRIBUTE_SEPARATOR, VARIANT_ATTRIBUTES, attribute_term
from search.query.request import Buckets, Facet, Stats, StatsFacet, TermsFacet
from search.query.tree import AnyVariant, Query
from search.ranking.config import RankingConfig
from search.shopper.params import ATTRIBUTE
from search.shopper.planning import IN_STOCK, all_of, attribute_sources
from search.shopper.types import Plan, SearchParams

_DISCOVERED_VALUES = 400  # over all attributes, when the shopper did not name them


class FacetPlan:
    def __init__(self, params: SearchParams, plan: Plan, config: RankingConfig) -> None:
        self._params, self._plan, self._config = params, plan, config
        names = params.facets
        if "attributes" in names:
            names = (*names, *(ATTRIBUTE + label for label in params.attributes))
        self._asked = {name: self._requests(name) for name in names}
        self.requests = tuple([facet for facets in self._asked.values() for facet in facets])

    def _filter(self, without: str, variants: Query | None) -> Query | None:
        if not self._plan.filters and not variants:
            return None
        others = [clause for name, clause in self._plan.filters.items() if name not in (without, "variants")]
        return all_of([*others, AnyVariant(variants)] if variants else others)

    def _requests(self, name: str) -> list[Facet]:
        params = self._params
        conditions = [clause for key, clause in self._plan.variant_conditions.items() if key != name]
        variants = all_of(conditions)
        within = self._filter(name, variants)
        if name == "brand":
            return [TermsFacet(field="brand.keyword", size=params.facet_size, filter=within)]
        if name == "category":
            if params.ranking == "classic":
                return [TermsFacet(field="category", size=params.facet_size, filter=within)]
            return [TermsFacet(field="category.tree", size=params.category_facet_size, filter=within)]
        if name == "price":
            column = "variants.price" if variants else "price"
            return [StatsFacet(field=column, filter=within, variants=variants, summed=False)]
        if name == "in_stock":
            return [
                StatsFacet(field="id", filter=self._filter(name, all_of([*conditions, each])), summed=False)
                for each in IN_STOCK.values()
            ]
        field = VARIANT_ATTRIBUTES if variants else "attributes"
        if name == "attributes":
            return [TermsFacet(field=field, size=_DISCOVERED_VALUES, filter=within, variants=variants)]
        sources = attribute_sources(name.removeprefix(ATTRIBUTE), self._config)
        size = params.facet_size if len(sources) == 1 else limits.FACET_VALUES
        return [
            TermsFacet(field=field, prefix=attribute_term(source), size=size, filter=within, variants=variants)
            for source in sources
        ]

    def answers(self, results: Sequence[Buckets | Stats]) -> dict[str, Any]:
        remaining: Any = iter(results)
        facets: dict[str, Any] = {}
        attributes: dict[str, Counter[str]] = {}
        for name, requests in self._asked.items():
            own = [next(remaining) for _ in requests]
            if name in ("brand", "category"):
                facets[name] = [{"value": value, "count": count} for value, count in own[0].counts]
            elif name == "price":
                facets[name] = {"min": _plain(own[0].min), "max": _plain(own[0].max)}
            elif name == "in_stock":
                facets[name] = [
                    {"value": value, "count": each.count}
                    for value, each in zip(IN_STOCK, own, strict=True)
                    if each.count
                ]
            elif name == "attributes":
                attributes = self._by_label(own[0]) | attributes
            else:
                counts = attributes[name.removeprefix(ATTRIBUTE)] = Counter()
                for buckets in own:
                    counts.update({term.partition(ATTRIBUTE_SEPARATOR)[2]: count for term, count in buckets.counts})
        return facets | self._shown(attributes) if attributes else facets

    def _by_label(self, buckets: Buckets) -> dict[str, Counter[str]]:
        labels = {source: setting.label for setting in self._config.facets for source in setting.sources}
        found: dict[str, Counter[str]] = {}
        for term, count in buckets.counts:
            source, _, value = str(term).partition(ATTRIBUTE_SEPARATOR)
            label = labels.get(source, source)
            if label not in found:
                found[label] = Counter()
            found[label][value] = found[label].get(value, 0) + count
        return found

    def _shown(self, attributes: dict[str, Counter[str]]) -> dict[str, Any]:
        """The merchandiser's order first, and then the attributes that most of the hits have."""
        settings = self._config.facets
        order = {setting.label: at for at, setting in enumerate(settings)}
        hidden = {name for setting in settings if setting.hidden for name in (setting.label, *setting.sources)}
        labels = sorted(
            attributes.keys() - hidden,
            key=lambda label: (order.get(label, len(order)), -attributes[label].total(), label),
        )
        return {
            ATTRIBUTE + label: [
                {"value": value, "count": count}
                for value, count in sorted(attributes[label].items(), key=lambda item: (-item[1], item[0]))[
                    : self._params.facet_size
                ]
            ]
            for at, label in enumerate(labels)
            if at < limits.FACETS or ATTRIBUTE + label in self._asked
        }


def _plain(price: float | None) -> float | None:
    return int(price) if price is not None and price.is_integer() else price
