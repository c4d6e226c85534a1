"""Suggestions for an unfinished query. Each comes from an active product, so each finds something."""

from collections import Counter
from itertools import islice, takewhile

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
from tenants.models import Shop

_QUERIES, _CATEGORIES, _PRODUCTS = 6, 3, 5
_NAMES_READ = 12
_FOLLOWING = 2
_PUNCTUATION = ',.;:!|()[]"'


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
    names = [f"{hit.document.name} - {hit.document.brand}" for hit in hits if plan.reading.words]
    categories = Counter(path for hit in hits for path in hit.document.categories)
    return Suggestions(
        _queries(names, plan.reading), [path for path, _ in categories.most_common(_CATEGORIES)], products
    )


def _queries(names: list[str], reading: Reading) -> list[str]:
    """The typed words finished, then the ways in which several names carry them on."""
    counts: Counter[tuple[str, ...]] = Counter()
    for name in names:
        phrase = _carried_on(name, reading)
        counts.update(phrase[: length + 1] for length in range(len(phrase)))
    # What always goes on in one way is half of a word, as "thể" is of "thể thao".
    unfinished = {phrase[:-1] for phrase, count in counts.items() if count > 1 and count == counts[phrase[:-1]]}
    shared = (
        phrase for phrase, count in counts.most_common() if phrase not in unfinished and (count > 1 or len(phrase) == 1)
    )
    return [" ".join(phrase) for phrase in islice(shared, _QUERIES)]


def _carried_on(name: str, reading: Reading) -> tuple[str, ...]:
    """The query as this name would finish it, and then each of the name's next few words."""
    chunks = name.split()
    terms = list(map(WORDS.chunk_terms, chunks))
    *earlier, last = reading.words
    at = next((at for at, own in enumerate(terms) if own and own[-1].startswith(last.text)), None)
    if at is None:
        return ()
    spelt = dict(zip(terms, chunks, strict=True))
    start = [spelt.get((word.text,), word.spelt) for word in earlier if word.text not in terms[at]]
    words = [chunk.strip(_PUNCTUATION).lower() for chunk in (*start, chunks[at])]
    following = [chunk.lower() for chunk in chunks[at + 1 : at + 1 + _FOLLOWING] if chunks[at].isalnum()]
    return " ".join(words), *takewhile(lambda chunk: chunk.isalnum() and chunk not in words, following)
