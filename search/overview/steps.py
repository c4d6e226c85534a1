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
    possible: bool = True  # whether this member can follow the link


def steps_for(shop: Shop, role: str | None, products: int) -> list[Step]:
    sources = Reports(shop).sources()
    steps = [
        Step(
            _("Add your products"),
            _("Upload a spreadsheet, or the export of the platform that you sell on, just as it is."),
            _("Import a file"),
            f"{reverse('admin:products_importjob_add')}?shop={shop.slug}",
            products > 0,
            role != Role.VIEWER,
        ),
        Step(
            _("Search as a shopper"),
            _("Your storefront works as soon as it has products. Try the words that your customers use."),
            _("Open the storefront"),
            storefront_url(shop),
            bool(sources - {Source.GENERATED}),
            bool(storefront_url(shop)),
        ),
        Step(
            _("Put search on your own site"),
            _("Paste a snippet into your pages, or call the API with a search key."),
            _("Get the snippet"),
            reverse("install-search", args=[shop.slug]),
            bool(sources & {Source.API, Source.INSTANTSEARCH}),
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
    return [step for step in steps if step.possible]


def storefront_url(shop: Shop) -> str:
    """Empty while shoppers cannot open it."""
    return f"/s/{shop.slug}/" if shop.storefront_enabled and not shop.suspended else ""
