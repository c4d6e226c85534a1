"""What a shop should do next, worked out from what it has done."""

from typing import NamedTuple

from django.urls import reverse
from django.utils.translation import gettext as _

from search.admin.pages import page_url
from search.analytics.models import Source
from search.analytics.reports import Reports
from search.relevance.judgements import judgements_of
from search.relevance.synonyms import synonyms_of
from tenants.access import Role
from tenants.models import Shop


class Step(NamedTuple):
    title: str
    why: str
    action: str
    url: str
    done: bool
    role: str = Role.VIEWER  # the least that may follow the link


def steps_for(shop: Shop, products: int) -> list[Step]:
    sources = Reports(shop).sources()
    return [
        Step(
            _("Add your products"),
            _("Upload a spreadsheet, or the export of the platform that you sell on, just as it is."),
            _("Import a file"),
            shop_admin_url(shop, "products_importjob_add"),
            products > 0,
            Role.EDITOR,
        ),
        Step(
            _("Search as a shopper"),
            _("Your storefront works as soon as it has products. Try the words that your customers use."),
            _("Open the storefront"),
            storefront_url(shop),
            bool(sources - {Source.GENERATED}),
        ),
        Step(
            _("Put search on your own site"),
            _("A search key is safe to publish. It lets your site search and report clicks."),
            _("Get a key"),
            shop_admin_url(shop, "tenants_apikey_changelist"),
            bool(sources & {Source.API, Source.INSTANTSEARCH}),
            Role.OWNER,
        ),
        Step(
            _("Teach it your shoppers' words"),
            _("When a search finds nothing because you use another word, a synonym fixes it at once."),
            _("Add a synonym"),
            page_url(shop, "synonyms"),
            synonyms_of(shop).exists(),
        ),
        Step(
            _("Grade some results"),
            _("Say which results are good, and every change to the ranking can be measured before shoppers see it."),
            _("Start grading"),
            page_url(shop, "judgements"),
            judgements_of(shop).exists(),
        ),
    ]


def shop_admin_url(shop: Shop, name: str) -> str:
    return f"{reverse(f'admin:{name}')}?shop={shop.slug}"


def storefront_url(shop: Shop) -> str:
    return f"/s/{shop.slug}/"
