"""How a shop's attributes are shown as filters: merged, renamed, ordered or hidden."""

from collections.abc import Sequence

from config import limits
from search.ranking.config import FacetSetting
from search.relevance.checks import check_count, checked_text, checked_words
from search.relevance.live import changing
from search.relevance.models import Facet
from search.text.spelling import normalise
from tenants.models import Shop


def save_facets(shop: Shop, settings: Sequence[FacetSetting]) -> None:
    """Replaces the shop's settings, in display order. Settings that share a label and are shown become one facet."""
    check_count(len(settings), limits.FACET_VALUES, "facets")
    rows: dict[tuple[str, bool], Facet] = {}
    for setting in settings:
        sources = [checked_text(source, "sources", limits.LABEL_CHARACTERS) for source in setting.sources]
        label = checked_words(setting.label, "label", limits.LABEL_CHARACTERS) or sources[0]
        blank = Facet(shop=shop, label=label, sources=[], hidden=setting.hidden, position=len(rows))
        rows.setdefault((normalise(label), setting.hidden), blank).sources += sources
    with changing(shop):
        Facet.objects.all().delete()
        Facet.objects.bulk_create(rows.values())
