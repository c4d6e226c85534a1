"""Counts and statistics over a set of products."""

import numpy as np

from search.engine.binding import bound
from search.engine.kernels.base import members
from search.engine.kernels.values import column_stats, commonest
from search.engine.kernels.variants import variants_of
from search.engine.layout import Bits
from search.engine.space import Space
from search.query.request import Buckets, Facet, Stats, StatsFacet, TermsFacet
from search.query.tree import Query


def chosen_variants(products: Space, bits: Bits, condition: Query | None) -> Bits:
    variants = products.variants
    own = variants_of(products.table, variants.table, bits, len(variants.live))
    return bound(variants, condition).match(own) if condition else own


def summarise(facet: Facet, space: Space, bits: Bits) -> Buckets | Stats:
    if facet.field not in space.fields and facet.field not in space.columns:
        space, bits = space.variants, chosen_variants(space, bits, facet.variants)
    if isinstance(facet, StatsFacet):
        count, least, most, total = column_stats(space.table, space.columns[facet.field], bits, facet.summed)
        return Stats(count, least, most, total) if count else Stats(0, None, None, 0.0)
    assert isinstance(facet, TermsFacet)
    if facet.field in space.fields:
        return Buckets(*space.vocabulary(facet.field, facet.prefix).commonest(bits, facet.size))  # type: ignore[arg-type]
    values = space.values(facet.field, members(bits))
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    places, kept, others = commonest(counts, facet.size)
    return Buckets(list(zip(distinct[places].tolist(), kept.tolist(), strict=True)), others)
