"""A shop's judgements: how well each product answers a query."""

from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from config import limits
from config.errors import Refusal
from search.query.tree import AnyOf
from search.relevance.checks import check_count, checked_text, checked_words
from search.relevance.evaluation import Judgements, scatter
from search.relevance.models import Judgement
from search.repository import SearchRepository
from search.text.spelling import normalise
from tenants.models import Shop
from tenants.scope import shop_scope

# The ORM would take several times as long, and on SQLite every shop's writes wait meanwhile.
_UPSERT = """
    INSERT INTO relevance_judgement (shop_id, query, sku, grade, generated) VALUES (%s, %s, %s, %s, %s)
    ON CONFLICT (shop_id, query, sku) DO UPDATE SET grade = excluded.grade, generated = excluded.generated
"""


def query_key(query: str) -> str:
    """Case and spacing make no difference to a search, so such spellings share their grades."""
    return checked_words(normalise(query), "query", limits.QUERY_CHARACTERS)


def checked_judgement(query: str, sku: str, grade: int) -> tuple[str, str, int]:
    query, sku = query_key(query), checked_text(sku, "sku", limits.SKU_CHARACTERS)
    if not query:
        raise Refusal(_("The query is empty. Fill it in."), "query")
    if not sku:
        raise Refusal(_("A SKU is empty. Fill it in or remove it."), "sku")
    if not 0 <= grade <= limits.MAX_GRADE:
        message = _("The grade of %(sku)s must be a whole number from 0 to %(limit)d.")
        raise Refusal(message % {"sku": sku, "limit": limits.MAX_GRADE}, "grade")
    return query, sku, grade


def judgements_of(shop: Shop) -> QuerySet[Judgement]:
    with shop_scope(shop):
        rows: QuerySet[Judgement] = Judgement.objects.all()
    return rows


def add_judgements(shop: Shop, judgements: Judgements, *, generated: bool = False, replace: bool = False) -> None:
    """Adds all of them or none. A product that already has a grade for the query takes the new one."""
    checked = (checked_judgement(query, *graded) for query, grades in judgements.items() for graded in grades.items())
    rows = [(shop.pk, *judgement, generated) for judgement in checked]
    stored = judgements_of(shop)
    with transaction.atomic(), connection.cursor() as cursor:
        if replace:
            stored.delete()
        cursor.executemany(_UPSERT, rows)
        check_count(stored.count(), limits.JUDGEMENTS, "judgements")
        check_count(judged_queries(shop).count(), limits.JUDGED_QUERIES, "queries")


def forget(shop: Shop, query: str, sku: str | None = None) -> None:
    """Removes one grade, or all of the query's."""
    rows = judgements_of(shop).filter(query=query_key(query))
    (rows if sku is None else rows.filter(sku=sku)).delete()


def grades_for(shop: Shop, query: str) -> dict[str, int]:
    return dict(judgements_of(shop).filter(query=query_key(query)).values_list("sku", "grade"))


def judged_queries(shop: Shop) -> QuerySet[Judgement, str]:
    return judgements_of(shop).order_by("query").values_list("query", flat=True).distinct()


def stored_judgements(shop: Shop, sample: int | None = None) -> dict[str, dict[str, int]]:
    """By query and SKU. With `sample`, of that many queries, which are the same each time."""
    rows = judgements_of(shop).order_by("query", "sku")
    if sample is not None:
        rows = rows.filter(query__in=sorted(judged_queries(shop), key=scatter)[:sample])
    judgements: dict[str, dict[str, int]] = {}
    for query, sku, grade in rows.values_list("query", "sku", "grade").iterator():
        judgements.setdefault(query, {})[sku] = grade
    return judgements


def unknown_products(shop: Shop, judgements: Judgements) -> int:
    """How many of the judged SKUs no search can find: a sign of a list that was made for another catalogue."""
    skus = tuple({sku for grades in judgements.values() for sku in grades})
    batches = [AnyOf("_id", skus[start : start + limits.DSL_TERMS]) for start in range(0, len(skus), limits.DSL_TERMS)]
    return len(skus) - sum(SearchRepository(shop).count(batches))
