"""A shop's synonyms."""

from collections.abc import Hashable, Iterable

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from config import limits
from config.errors import Refusal
from search.ranking.config import SynonymSet
from search.relevance.checks import check_count, checked_words, row_with_id
from search.relevance.live import changing
from search.relevance.models import Synonym
from search.text.analysers import WORDS
from search.text.spelling import fold, normalise
from tenants.models import Shop
from tenants.scope import shop_scope


def checked_synonym(synonym: SynonymSet) -> SynonymSet:
    check_count(len(synonym.terms), limits.SYNONYM_TERMS, "terms")
    terms: dict[str, str] = {}
    for typed in synonym.terms:
        term = checked_words(typed, "terms", limits.SYNONYM_CHARACTERS)
        if not WORDS.terms(term):
            raise Refusal(_("“%(term)s” has no letter or digit to search for. Remove it.") % {"term": term}, "terms")
        terms.setdefault(normalise(term), term)
    if len(terms) < 2:
        raise Refusal(_("Give at least two different terms, such as “sofa” and “couch”."), "terms")
    return SynonymSet(tuple(terms.values()), synonym.one_way)


def synonyms_of(shop: Shop, containing: str = "") -> QuerySet[Synonym]:
    with shop_scope(shop):
        rows: QuerySet[Synonym] = Synonym.objects.order_by("pk")
    return rows.filter(folded__contains=fold(normalise(containing))) if containing else rows


def save_synonym(shop: Shop, synonym: SynonymSet, synonym_id: int | None = None) -> Synonym:
    row = _row(shop, checked_synonym(synonym))
    with changing(shop):
        if synonym_id is None:
            check_count(Synonym.objects.count() + 1, limits.SYNONYM_SETS, "synonyms")
        else:
            row.pk = row_with_id(synonyms_of(shop), synonym_id).pk
        row.save()
    return row


def add_synonyms(shop: Shop, synonyms: Iterable[SynonymSet], *, replace: bool = False) -> int:
    """Adds all that the shop lacks, or nothing. Returns how many were new."""
    wanted = {_meaning(synonym): synonym for synonym in map(checked_synonym, synonyms)}
    with changing(shop):
        if replace:
            Synonym.objects.all().delete()
        present = [_meaning(row.as_config()) for row in Synonym.objects.all()]
        for meaning in present:
            wanted.pop(meaning, None)
        check_count(len(present) + len(wanted), limits.SYNONYM_SETS, "synonyms")
        Synonym.objects.bulk_create(_row(shop, synonym) for synonym in wanted.values())
    return len(wanted)


def delete_synonym(shop: Shop, synonym_id: int) -> None:
    with changing(shop):
        row_with_id(synonyms_of(shop), synonym_id).delete()


def _meaning(synonym: SynonymSet) -> Hashable:
    terms = [normalise(term) for term in synonym.terms]
    return frozenset(terms), terms[0] if synonym.one_way else None


def _row(shop: Shop, synonym: SynonymSet) -> Synonym:
    folded = fold(normalise("\n".join(synonym.terms)))
    return Synonym(shop=shop, terms=list(synonym.terms), one_way=synonym.one_way, folded=folded)
