"""Crossing between a snapshot's products and its variants. The two tables have a row for each segment."""

import numpy as np

from search.engine.kernels.base import column_of, kernel, members, place, section, share
from search.engine.layout import PARENTS, Array, Bits


@kernel
def products_of(products: Array, variants: Array, chosen: Bits, within: Bits) -> Bits:
    bits = np.zeros(len(within), np.int64)
    for number in range(len(products)):
        source, target = share(variants[number], chosen), share(products[number], bits)
        parents = section(variants[number], PARENTS, np.uint32)
        if len(parents):
            for variant in members(source):
                target[parents[variant] >> 6] |= 1 << (parents[variant] & 63)
        else:
            for at in range(len(source)):
                target[at] = source[at]
    for at in range(len(bits)):
        bits[at] &= within[at]
    return bits


@kernel
def variants_of(products: Array, variants: Array, chosen: Bits, words: int) -> Bits:
    bits = np.zeros(words, np.int64)
    for number in range(len(products)):
        source, target = share(products[number], chosen), share(variants[number], bits)
        parents = section(variants[number], PARENTS, np.uint32)
        for variant in range(len(parents)):
            target[variant >> 6] |= (source[parents[variant] >> 6] >> (parents[variant] & 63) & 1) << (variant & 63)
        if not len(parents):
            for at in range(len(source)):
                target[at] = source[at]
    return bits


@kernel
def lowest_values(products: Array, variants: Array, column: int, chosen: Bits, bits: Bits, ranks: Array) -> Array:
    """For each candidate product, the lowest value among its chosen variants."""
    lowest = np.full(ranks[-1], np.nan)
    for number in range(len(products)):
        values, parents = column_of(variants[number], column), section(variants[number], PARENTS, np.uint32)
        own_bits, own_ranks = share(products[number], bits), share(products[number], ranks)
        for variant in members(share(variants[number], chosen)):
            at = place(own_bits, own_ranks, parents[variant] if len(parents) else variant)
            if values[variant] < lowest[at] or lowest[at] != lowest[at]:
                lowest[at] = values[variant]
    return lowest
