"""From the values that documents have in a field to its vocabulary and postings."""

import secrets
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence, Sized
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from search.engine.kernels.inverting import expand, invert, split_chunks
from search.engine.layout import Array
from search.query.document import Document
from search.query.fields import TEXT_FIELDS

_READ_TOGETHER = 128  # documents, so that sources which share a step can remember it
_THREADS = 2  # kernels run beside Python, but no two threads run Python at once


class Postings(NamedTuple):
    vocabulary: list[bytes]
    values: Array  # each document's terms, as places in the vocabulary
    offsets: Array
    counts: Array
    frequencies: Array
    lists: Array
    bitmaps: Array


def text_postings(documents: Sequence[Document], descriptions: Sequence[bytes]) -> list[Postings]:
    """For each text field. Texts are split on white space, so that an analyser runs once for each distinct chunk."""
    texts: dict[Callable[[Document], str], list[bytes]] = {field.source: [] for field in TEXT_FIELDS.values()}
    for start in range(0, len(documents), _READ_TOGETHER):
        for source, encoded in texts.items():
            encoded += map(str.encode, map(source, documents[start : start + _READ_TOGETHER]))
    texts[TEXT_FIELDS["description"].source] = list(descriptions)  # kept apart, since text takes less room encoded
    term_of = {field.analyser: cache(field.analyser.term) for field in TEXT_FIELDS.values()}
    found = {}

    def analyse(source: Callable[[Document], str]) -> None:
        encoded = texts.pop(source)
        distinct, chunks, offsets = split_chunks(joined(encoded), offsets_of(encoded), secrets.randbits(62))
        del encoded
        spelt = distinct.tobytes().decode().split(" ")[:-1]
        for name, field in TEXT_FIELDS.items():
            if field.source is source:
                pieces = list(map(field.analyser.pieces, spelt))
                vocabulary, numbers = _numbered(map(term_of[field.analyser], chain.from_iterable(pieces)))
                found[name] = _inverted(vocabulary, *expand(chunks, offsets, numbers, offsets_of(pieces)))

    with ThreadPoolExecutor(_THREADS) as pool:
        list(pool.map(analyse, list(texts)))
    return [found[name] for name in TEXT_FIELDS]


def keyword_postings(values: Iterable[Sequence[str]], normaliser: Callable[[str], str]) -> tuple[Postings, Array]:
    """Also gives each document's kind, which it shares with those that have the same values."""
    numbers: dict[tuple[str, ...], int] = {}
    kinds = np.array([numbers.setdefault(each, len(numbers)) for each in map(tuple, values)], np.uint32)
    vocabulary, terms = _numbered(map(normaliser, chain.from_iterable(numbers)))
    owners = np.repeat(np.arange(len(numbers)), np.diff(offsets_of(list(numbers))))
    pairs = np.sort((owners << 32 | terms)[terms >= 0])
    pairs = pairs[np.diff(pairs, prepend=-1) > 0]  # a document has a value once
    offsets = np.searchsorted(pairs, np.arange(len(numbers) + 1) << 32).astype(np.uint32)
    each_document = np.arange(len(kinds) + 1, dtype=np.uint32)
    return _inverted(vocabulary, *expand(kinds, each_document, pairs & 0xFFFFFFFF, offsets)), kinds


def joined(pieces: Iterable[bytes]) -> Array:
    return np.frombuffer(bytearray().join(pieces), np.uint8)


def offsets_of(items: Sequence[Sized]) -> Array:
    return np.cumsum(np.fromiter(chain([0], map(len, items)), np.uint32, len(items) + 1), dtype=np.uint32)


def _numbered(terms: Iterable[str]) -> tuple[list[bytes], Array]:
    """The sorted distinct terms, and each given term's place among them: -1 if it is empty."""
    arrivals = defaultdict(count(1).__next__, {"": 0})
    numbers = np.fromiter(map(arrivals.__getitem__, terms), np.int64)
    encoded = list(map(str.encode, arrivals))
    order = sorted(range(len(encoded)), key=encoded.__getitem__)
    return list(map(encoded.__getitem__, order[1:])), np.argsort(order)[numbers] - 1


def _inverted(vocabulary: list[bytes], values: Array, offsets: Array) -> Postings:
    return Postings(vocabulary, values, offsets, *invert(values, offsets, len(vocabulary)))
