"""Hits and facet values with Algolia's highlights."""

from collections.abc import Collection, Iterator
from typing import Any

from search.instantsearch.protocol import Search
from search.shopper.types import ProductHit
from search.shopper.wire import hit_json
from search.text.analysers import STEMS, WORDS, Analyser
from search.text.highlight import highlight
from tenants.models import Shop

SNIPPET_WORDS = 10  # Algolia's default
SNIPPET_SOURCE_CHARACTERS = 5000  # reading all of every long description would outlast the search
HIGHLIGHTED = ("name", "brand")


def hit(shop: Shop, found: ProductHit, search: Search, terms: Collection[str]) -> dict[str, Any]:
    document = found.document
    shaped = {name: value for name, value in hit_json(shop, found).items() if name != "highlight"}
    shaped["objectID"] = document.sku
    shaped["_highlightResult"] = {name: _marked(getattr(document, name), search, terms) for name in HIGHLIGHTED}
    snippets = {}
    for name, words in dict(wanted.partition(":")[::2] for wanted in search.attributes_to_snippet).items():
        if name in (*HIGHLIGHTED, "description"):
            length = int(words[:4]) if words.isdecimal() else SNIPPET_WORDS
            snippets[name] = _marked(_excerpt(getattr(document, name), terms, length), search, terms)
    return {**shaped, "_snippetResult": snippets} if snippets else shaped


def facet_hits(counts: list[tuple[str, int]], search: Search) -> Iterator[dict[str, Any]]:
    """The values in which each typed word starts a word, accents aside."""
    typed = WORDS.terms(search.facet_query)
    for value, count in counts:
        words = WORDS.terms(value)
        started = [[word for word in words if word.startswith(start)] for start in typed]
        if all(started):
            terms = {word for group in started for word in group}
            yield {"value": value, "highlighted": _tagged(value, search, WORDS, terms), "count": count}


def _marked(text: str, search: Search, terms: Collection[str]) -> dict[str, Any]:
    present = set(STEMS.terms(text)).intersection(terms)
    typed = search.query.split()
    matched = [word for word in typed if any(t.startswith(s) for s in STEMS.terms(word) for t in present)]
    level = "none" if not present else "full" if len(matched) == len(typed) else "partial"
    return {"value": _tagged(text, search, STEMS, present), "matchLevel": level, "matchedWords": matched}


def _tagged(text: str, search: Search, analyser: Analyser, terms: Collection[str]) -> str:
    # InstantSearch asks for placeholder tags and escapes the text itself. Real tags go straight into a page.
    before, after = search.highlight_pre_tag, search.highlight_post_tag
    return highlight(text, analyser, terms, before, after, escape="<" in before)


def _excerpt(text: str, terms: Collection[str], length: int) -> str:
    words = text[:SNIPPET_SOURCE_CHARACTERS].split()
    first = next((at for at, word in enumerate(words) if any(term in terms for term in STEMS.terms(word))), 0)
    start = max(0, min(first - length // 3, len(words) - length))
    return ("… " if start else "") + " ".join(words[start : start + length]) + (" …" * (start + length < len(words)))
