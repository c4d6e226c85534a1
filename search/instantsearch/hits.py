"""Hits and facet values with Algolia's highlights."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import chain
from typing import Any

from search.instantsearch.protocol import Search
from search.shopper.types import ProductHit
from search.shopper.wire import hit_json
from search.text.analysers import STEMS, WORDS, Analyser
from search.text.highlight import highlight_all
from tenants.models import Shop

SNIPPET_WORDS = 10  # Algolia's default
SNIPPET_SOURCE_CHARACTERS = 5000  # reading all of every long description would outlast the search
HIGHLIGHTED = ("name", "brand")


def hits(shop: Shop, page: Sequence[ProductHit], search: Search, terms: Collection[str]) -> list[dict[str, Any]]:
    def texts(attribute: str) -> list[str]:
        return [getattr(found.document, attribute) for found in page]

    highlights = {name: _marked(texts(name), search, terms) for name in HIGHLIGHTED}
    snippets = {
        name: _marked([_excerpt(text, terms, length) for text in texts(name)], search, terms)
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
        name: int(words[:4]) if words.isdecimal() else SNIPPET_WORDS
        for name, _, words in (wanted.partition(":") for wanted in search.attributes_to_snippet)
        if name in (*HIGHLIGHTED, "description")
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


def _marked(texts: list[str], search: Search, terms: Collection[str]) -> list[dict[str, Any]]:
    wanted, typed = frozenset(terms), search.query.split()

    @cache
    def matched_words(present: frozenset[str]) -> list[str]:
        return [word for word in typed if any(term.startswith(STEMS.chunk_terms(word)) for term in present)]

    marked = []
    for text, value in zip(texts, _tagged(texts, search, STEMS, wanted), strict=True):
        present = wanted.intersection(chain.from_iterable(map(STEMS.chunk_terms, text.split())))
        matched = matched_words(present)
        level = "none" if not present else "full" if len(matched) == len(typed) else "partial"
        marked.append({"value": value, "matchLevel": level, "matchedWords": matched})
    return marked


def _tagged(texts: list[str], search: Search, analyser: Analyser, terms: Collection[str]) -> list[str]:
    # InstantSearch asks for placeholder tags and escapes the text itself. Real tags go straight into a page.
    before, after = search.highlight_pre_tag, search.highlight_post_tag
    return highlight_all(texts, analyser, terms, before, after, escape="<" in before)


def _excerpt(text: str, terms: Collection[str], length: int) -> str:
    words = text[:SNIPPET_SOURCE_CHARACTERS].split()
    first = next((at for at, word in enumerate(words) if any(term in terms for term in STEMS.chunk_terms(word))), 0)
    start = max(0, min(first - length // 3, len(words) - length))
    return ("… " if start else "") + " ".join(words[start : start + length]) + (" …" * (start + length < len(words)))
