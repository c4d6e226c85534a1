"""What shoppers searched for and did next. No table has a column that could identify one of them."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from config import limits
from tenants.models import ShopOwned

QUERY_CHARACTERS = 200  # enough to recognise a query, and short enough for PostgreSQL to index
COUNTS = ("searches", "empty", "clicked", "converted")  # the columns of a tally


class Source(models.TextChoices):
    STOREFRONT = "storefront", _("Storefront")
    API = "api", _("API")
    INSTANTSEARCH = "instantsearch", _("InstantSearch")
    GENERATED = "generated", _("Generated for the demo")


class Search(ShopOwned):
    """One search, kept so that a click can be traced back to it. Reports read the daily tallies instead."""

    id = models.UUIDField(primary_key=True)  # the query id, which starts with the time
    day = models.DateField()
    source = models.CharField(max_length=13, choices=Source)
    query = models.CharField(max_length=QUERY_CHARACTERS)
    latency_band = models.SmallIntegerField()
    clicked = models.BooleanField(db_default=False)
    converted = models.BooleanField(db_default=False)


class Event(ShopOwned):
    class Type(models.TextChoices):
        CLICK = "click"
        CONVERSION = "conversion"

    # Not a foreign key: the search may still be in another process's buffer.
    query_id = models.UUIDField()
    type = models.CharField(max_length=10, choices=Type)
    sku = models.CharField(max_length=limits.SKU_CHARACTERS)
    position = models.PositiveIntegerField(null=True)
    day = models.DateField(null=True)  # its search's; None until the event is tallied

    class Meta:
        constraints = (models.UniqueConstraint(fields=["query_id", "shop", "type", "sku"], name="one_event_of_a_kind"),)
        indexes = (
            models.Index(fields=["query_id"], condition=models.Q(day=None), name="untallied_events"),
            models.Index(fields=["shop", "sku", "day", "type", "position"], name="product_report"),
        )


class Tally(ShopOwned):
    day = models.DateField()
    searches = models.IntegerField()
    # How many of those searches found nothing, led to a click, and led to a purchase.
    empty = models.IntegerField()
    clicked = models.IntegerField()
    converted = models.IntegerField()

    class Meta:
        abstract = True


class QueryTally(Tally):
    KEY = ("shop_id", "day", "query")

    query = models.CharField(max_length=QUERY_CHARACTERS)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["day", "shop", "query"], name="one_tally_per_query"),)
        # Holds all that a report reads, already grouped by query.
        indexes = (
            models.Index(
                fields=["shop", "query", "day", "searches", "empty", "clicked", "converted"], name="query_report"
            ),
        )


class TrafficTally(Tally):
    KEY = ("shop_id", "day", "source", "latency_band")

    source = models.CharField(max_length=13, choices=Source)
    latency_band = models.SmallIntegerField()

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["shop", "day", "source", "latency_band"], name="one_tally_per_band"),
        )
