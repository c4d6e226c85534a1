"""Hits and facet values with Algolia's highlights."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache, partial
from itertools import chain
from typing import Any

from search.instantsearch.protocol import Search
from search.ranking.matching import highlight_terms
from search.ranking.reading import Reading
from search.shopper.types import ProductHit
from search.shopper.wire import hit_json
from search.text.analysers import STEMS, WORDS, Analyser, stem
from search.text.highlight import highlight_all
from search.text.spelling import fold
from tenants.models import Shop

SNIPPET_WORDS = 10  # Algolia's default
SNIPPET_SOURCE_CHARACTERS = 5000  # reading all of every long description would outlast the search
HIGHLIGHTED = ("name", "brand")
SNIPPETED = (*HIGHLIGHTED, "description")


def hits(shop: Shop, page: Sequence[ProductHit], search: Search, reading: Reading) -> list[dict[str, Any]]:
    def texts(attribute: str) -> list[str]:
        return [getattr(found.document, attribute) for found in page]

    terms = frozenset(highlight_terms(reading))
    highlights = {name: _marked(texts(name), search, reading, terms) for name in HIGHLIGHTED}
    snippets = {
        name: _marked([_excerpt(text, terms, length) for text in texts(name)], search, reading, terms)
        for name, length in snippet_lengths(search).items()
    }
    shaped = [hit_json(shop, found) for found in page]
    for at, hit in enumerate(shaped):
        del hit["highlight"]
        hit["objectID"] = hit["sku"]
        hit["_highlightResult"] = {name: marked[at] for name, marked in highlights.items()}
        if snippets:
            hit["_snippetResult"] = {name: marked[at] for name, marked in snippets.items()}
    return shaped


def snippet_lengths(search: Search) -> dict[str, int]:
    return {
        name: (words.isdecimal() and int(words[:4])) or SNIPPET_WORDS
        for asked, _, words in (wanted.partition(":") for wanted in search.attributes_to_snippet)
        for name in SNIPPETED
        if asked in (name, "*")
    }


def facet_hits(counts: list[tuple[str, int]], search: Search) -> Iterator[dict[str, Any]]:
    """The values in which each typed word starts a word, accents aside."""
    typed = WORDS.terms(search.facet_query)
    for value, count in counts:
        words = WORDS.terms(value)
        started = [[word for word in words if word.startswith(start)] for start in typed]
        if all(started):
            terms = {word for group in started for word in group}
            yield {"value": value, "highlighted": _tagged([value], search, WORDS, terms)[0], "count": count}


def _marked(texts: list[str], search: Search, reading: Reading, wanted: frozenset[str]) -> list[dict[str, Any]]:
    typed = [word for word in reading.words if word.typed]
    matched_words = cache(partial(_matched_words, reading))

    marked = []
    for text, value in zip(texts, _tagged(texts, search, STEMS, wanted), strict=True):
        present = wanted.intersection(chain.from_iterable(map(STEMS.chunk_terms, text.split())))
        matched = matched_words(present)
        level = "none" if not present else "full" if len(matched) == len(typed) else "partial"
        marked.append({"value": value, "matchLevel": level, "matchedWords": matched})
    return marked


def _matched_words(reading: Reading, present: frozenset[str]) -> list[str]:
    """The typed words that a text has, be it as a correction, a completion or a synonym."""
    met = {at for at, word in enumerate(reading.words) if stem(word.text) in present}
    for other in reading.alternatives:
        if present.issuperset(stem(fold(word)) for word in other.words):
            met.update(range(other.start, other.end))
    return [word.typed for at, word in enumerate(reading.words) if word.typed and at in met]


def _tagged(texts: list[str], search: Search, analyser: Analyser, terms: Collection[str]) -> list[str]:
    # InstantSearch asks for placeholder tags and escapes the text itself. Real tags go straight into a page.
    before, after = search.highlight_pre_tag, search.highlight_post_tag
    return highlight_all(texts, analyser, terms, before, after, escape="<" in before)


def _excerpt(text: str, terms: Collection[str], length: int) -> str:
    words = text[:SNIPPET_SOURCE_CHARACTERS].split()
    first = next((at for at, word in enumerate(words) if any(term in terms for term in STEMS.chunk_terms(word))), 0)
    start = max(0, min(first - length // 3, len(words) - length))
    return ("… " if start else "") + " ".join(words[start : start + length]) + (" …" * (start + length < len(words)))
