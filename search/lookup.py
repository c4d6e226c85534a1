"""Finds products for the shop's own staff: withdrawn ones too, with no guess at what was meant."""

from config import limits
from search.query.request import SearchRequest
from search.query.tree import Bool, Prefix, Query, either
from search.ranking.matching import has_word
from search.repository import SearchRepository
from search.text.analysers import WORDS, joined_code
from tenants.models import Shop


def find_products(shop: Shop, text: str, limit: int) -> list[int]:
    text = text[: limits.QUERY_CHARACTERS]
    words = WORDS.terms(text)[: limits.RANKED_WORDS]
    if not words:
        return []
    clauses: list[Query] = [*map(has_word, words[:-1]), either(has_word(words[-1]), Prefix("words", words[-1]))]
    request = SearchRequest(either(Bool(must=tuple(clauses)), Prefix("codes", joined_code(text))), limit)
    return [hit.document.id for hit in SearchRepository(shop, include_inactive=True).search(request).hits]
