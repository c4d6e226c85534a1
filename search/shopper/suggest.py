"""Suggestions for an unfinished query. Each comes from an active product, so each finds something."""

from collections import Counter
from datetime import UTC, datetime
from itertools import islice, takewhile

from msgspec.structs import replace

from search.query.request import Hit, SearchRequest
from search.query.tree import where
from search.ranking.brief import brief_query
from search.ranking.config import RankingConfig
from search.ranking.default import similarity_of
from search.ranking.reading import Alternative, Reading
from search.ranking.rules import rules_for
from search.ranking.understanding import check_length, words_and_codes
from search.relevance.live import live_config
from search.repository import SearchRepository
from search.shopper.hits import product_hits
from search.shopper.planning import plan_search
from search.shopper.search import search
from search.shopper.types import Plan, SearchParams, Suggestions
from search.text.analysers import WORDS
from search.text.names import QUALIFIERS
from tenants.models import Shop

_QUERIES, _CATEGORIES, _PRODUCTS = 6, 3, 5
_NAMES_READ = 12
_FOLLOWING = 2
_PUNCTUATION = ',.;:!|()[]"'


def suggest(shop: Shop, text: str) -> Suggestions:
    if not text.strip():
        return Suggestions([], [], [])
    check_length(text)
    params = SearchParams(q=text, prefix=True, size=_PRODUCTS)
    repository, config = SearchRepository(shop), live_config(shop)
    plan = _brief_plan(shop, text, config)
    hits = _best(repository, plan) if plan else []
    if not plan or not hits:
        plan = plan_search(repository, params, config)
        hits = _best(repository, plan)
    if plan.pins:
        products = search(shop, params, config, plan.reading).hits
    else:
        shown = hits[:_PRODUCTS]
        unfinished = plan.reading.words and not text[-1].isspace()
        products = product_hits(shown, _with_completions(plan, shown) if unfinished else plan, params)
    names = [f"{hit.document.name} - {hit.document.brand}" for hit in hits if plan.reading.words]
    categories = Counter(path for hit in hits for path in hit.document.categories)
    return Suggestions(
        _queries(names, plan.reading), [path for path, _ in categories.most_common(_CATEGORIES)], products
    )


def _brief_plan(shop: Shop, typed: str, config: RankingConfig) -> Plan | None:
    """Only for plain words: codes, sizes, prices, synonyms and rules need the full ranking."""
    text = " ".join(typed.split())
    words, codes = words_and_codes(text, shop.language)
    if not words or codes or any(map(str.isdigit, text)) or any(config.thesaurus.alternatives(words)):
        return None
    reading = Reading(text, tuple(words))
    if rules_for(config, reading, (), datetime.now(UTC)):
        return None
    query = brief_query(words, config.profile, unfinished=not typed[-1].isspace())
    return Plan(reading, query, {}, similarity_of(config.profile), (), ())


def _best(repository: SearchRepository, plan: Plan) -> list[Hit]:
    query = where(plan.query, *plan.filters.values())
    return repository.search(SearchRequest(query, _NAMES_READ, similarity=plan.similarity)).hits


def _with_completions(plan: Plan, hits: list[Hit]) -> Plan:
    """So that the words that finish the last one are highlighted, however rare they are."""
    reading = plan.reading
    at, start = len(reading.words) - 1, reading.words[-1].text
    chunks = {chunk for hit in hits for chunk in hit.document.name.split()}
    terms = {term for chunk in chunks for term in WORDS.chunk_terms(chunk) if term.startswith(start)}
    completions = (Alternative(at, at + 1, (term,), "completion") for term in terms)
    return replace(plan, reading=replace(reading, alternatives=(*reading.alternatives, *completions)))


def _queries(names: list[str], reading: Reading) -> list[str]:
    """The typed words finished, then the ways in which several names carry them on."""
    counts: Counter[tuple[str, ...]] = Counter()
    for name in names:
        phrase = _carried_on(name, reading)
        counts.update(phrase[: length + 1] for length in range(len(phrase)))
    # What always goes on in one way is half of a word, as "thể" is of "thể thao".
    unfinished = {phrase[:-1] for phrase, count in counts.items() if count > 1 and count == counts[phrase[:-1]]}
    unfinished.update(phrase for phrase in counts if phrase[-1] in QUALIFIERS)
    shared = (
        phrase for phrase, count in counts.most_common() if phrase not in unfinished and (count > 1 or len(phrase) == 1)
    )
    return [" ".join(phrase) for phrase in islice(shared, _QUERIES)]


def _carried_on(name: str, reading: Reading) -> tuple[str, ...]:
    """The query as this name would finish it, and then each of the name's next few words."""
    chunks = name.split()
    terms = list(map(WORDS.chunk_terms, chunks))
    *earlier, last = reading.words
    before, typed = earlier[-1].text if earlier else "", [(word.text,) for word in earlier]
    if len(WORDS.chunk_terms(reading.text.rpartition(" ")[2])) > 1:  # as in "32g"
        places = [at for at, own in enumerate(terms) if before in own[:-1] and own[-1].startswith(last.text)]
    else:
        places = [at for at, own in enumerate(terms) if own and own[0].startswith(last.text) and own not in typed]
    if not places:
        return ()
    at = next((at for at in places if at and before in terms[at - 1]), places[0])
    spelt = dict(zip(terms, chunks, strict=True))
    start = [spelt.get((word.text,), word.spelt) for word in earlier if word.text not in terms[at]]
    words = [chunk.strip(_PUNCTUATION).lower() for chunk in (*start, chunks[at])]
    following = [chunk.lower() for chunk in chunks[at + 1 : at + 1 + _FOLLOWING] if chunks[at].isalnum()]
    return " ".join(words), *takewhile(lambda chunk: chunk.isalnum() and chunk not in words, following)
