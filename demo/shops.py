"""The two shops that `serve --demo` opens with."""

from itertools import chain
from operator import itemgetter

from django.db import transaction

from demo.blueprint import Blueprint, read_blueprint
from demo.catalogue import Catalogue, invent_catalogue
from demo.judgements import invent_judgements
from demo.traffic import invent_traffic
from products.repository import ProductRepository
from search.analytics.models import Search
from search.indexing.drain import drain
from search.ranking.config import Pin, Rule, SynonymSet
from search.relevance.judgements import add_judgements, judged_queries
from search.relevance.rules import save_rule
from search.relevance.synonyms import add_synonyms
from tenants.models import Shop
from tenants.scope import shop_scope
from tenants.shops import create_shop

SLUGS = ("cho-may", "fernhill")


def install() -> list[Shop]:
    """Creates whichever is missing. One that exists keeps every change made to it."""
    return [_install(slug, read_blueprint(slug)) for slug in SLUGS]


def _install(slug: str, blueprint: Blueprint) -> Shop:
    shop = Shop.objects.filter(slug=slug).first() or _create(slug, blueprint)
    drain(shop)
    with shop_scope(shop):
        has_traffic = Search.objects.exists()
    if not has_traffic:
        invent_traffic(shop, blueprint, list(judged_queries(shop)))
    return shop


@transaction.atomic
def _create(slug: str, blueprint: Blueprint) -> Shop:
    shop = create_shop(
        slug, blueprint.name, blueprint.language, blueprint.currency, colour=blueprint.colour, explain_public=True
    )
    catalogue = invent_catalogue(blueprint)
    ProductRepository(shop).upsert(sorted(chain(*catalogue.values()), key=itemgetter("created_at")))
    add_synonyms(shop, [SynonymSet(terms) for terms in blueprint.synonyms])
    for rule in _rules(blueprint, catalogue):
        save_rule(shop, rule)
    add_judgements(shop, invent_judgements(blueprint, catalogue), generated=True)
    return shop


def _rules(blueprint: Blueprint, catalogue: Catalogue) -> list[Rule]:
    return [
        Rule(
            query=rule.query,
            pins=(Pin(max(catalogue[rule.pin], key=itemgetter("sold"))["sku"], 1),) if rule.pin else (),
            bury=tuple(product["sku"] for product in catalogue.get(rule.bury, ())),
        )
        for rule in blueprint.rules
    ]
