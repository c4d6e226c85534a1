"""Suggestions for an unfinished query. Each comes from an active product, so each finds something."""

from collections import Counter
from collections.abc import Iterator

from search.query.request import SearchRequest
from search.query.tree import where
from search.ranking.reading import Reading
from search.relevance.live import live_config
from search.repository import SearchRepository
from search.shopper.hits import product_hits
from search.shopper.planning import plan_search
from search.shopper.search import search
from search.shopper.types import SearchParams, Suggestions
from search.text.analysers import WORDS
from search.text.spelling import normalise
from tenants.models import Shop

_QUERIES, _CATEGORIES, _PRODUCTS = 6, 3, 5
_NAMES_READ = 12


def suggest(shop: Shop, text: str) -> Suggestions:
    if not text.strip():
        return Suggestions([], [], [])
    params, repository, config = (
        SearchParams(q=text, prefix=True, size=_PRODUCTS),
        SearchRepository(shop),
        live_config(shop),
    )
    plan = plan_search(repository, params, config)
    hits = repository.search(
        SearchRequest(where(plan.query, *plan.filters.values()), _NAMES_READ, similarity=plan.similarity)
    ).hits
    products = (
        search(shop, params, config, plan.reading).hits if plan.pins else product_hits(hits[:_PRODUCTS], plan, params)
    )
    queries: Counter[str] = Counter()
    for hit in hits if plan.reading.words else ():
        queries.update(_continuations(f"{hit.document.name} - {hit.document.brand}", plan.reading, shop.language))
    categories = Counter(path for hit in hits for path in hit.document.categories)
    return Suggestions(
        [query for query, _ in queries.most_common(_QUERIES)],
        [path for path, _ in categories.most_common(_CATEGORIES)],
        products,
    )


def _continuations(name: str, reading: Reading, language: str) -> Iterator[str]:
    """The query as this name would finish it, and then carry it on by a word."""
    chunks = name.split()
    terms = list(map(WORDS.chunk_terms, chunks))
    *earlier, last = reading.words
    at = next((at for at, own in enumerate(terms) if own and own[-1].startswith(last.text)), None)
    if at is None:
        return
    spelt = dict(zip(terms, chunks, strict=True))
    start = [spelt.get((word.text,), word.spelt) for word in earlier if word.text not in terms[at]]
    words = [normalise(word).strip(',.;:!|()[]"') for word in (*start, chunks[at])]
    yield " ".join(words)
    following = chunks[at + 1 : at + (3 if language == "vi" else 2)]  # a Vietnamese word is mostly two syllables
    if following and chunks[at].isalnum() and all(map(str.isalnum, following)):
        added = normalise(" ".join(following)).split()
        if set(words).isdisjoint(added):
            yield " ".join(words + added)
