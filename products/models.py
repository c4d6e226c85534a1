import uuid
from functools import cached_property

from django.db import models
from django.utils.translation import gettext_lazy as _

from config import limits
from products.records import ProductRecord, decode_record
from tenants.models import ShopOwned


class Product(ShopOwned):
    """The whole product, variants included, is one packed record: it is always read and written whole.

    The other columns are copies for finding it. Write through `ProductRepository`, which also fills the outbox.
    """

    class Status(models.TextChoices):
        ACTIVE = "active", _("Active")
        INACTIVE = "inactive", _("Inactive")

    sku = models.CharField(_("SKU"), max_length=limits.SKU_CHARACTERS)
    name = models.CharField(_("name"), max_length=limits.NAME_CHARACTERS)
    status = models.CharField(_("status"), max_length=8, choices=Status, default=Status.ACTIVE)
    packed = models.BinaryField()

    class Meta:
        verbose_name = _("product")
        verbose_name_plural = _("products")
        constraints = (models.UniqueConstraint(fields=["shop", "sku"], name="one_product_per_sku"),)
        indexes = (models.Index(fields=["shop", "status", "id"], name="products_by_status"),)

    def __str__(self) -> str:
        return self.name

    @cached_property
    def record(self) -> ProductRecord:
        return decode_record(self.pk, self.packed)


class VariantSku(ShopOwned):
    """Leads from a variant's SKU to its product, for stock files and orders."""

    sku = models.CharField(max_length=limits.SKU_CHARACTERS)
    product_sku = models.CharField(max_length=limits.SKU_CHARACTERS)

    class Meta:
        indexes = (models.Index(fields=["shop", "sku"]), models.Index(fields=["shop", "product_sku"]))


class OutboxEntry(ShopOwned):
    """A product that the index has yet to see in its present state, which may be deleted."""

    product_id = models.BigIntegerField()
    created_at = models.DateTimeField()


class CountedOrder(ShopOwned):
    """An order whose quantities are already in `sold`."""

    order_id = models.CharField(max_length=limits.SKU_CHARACTERS)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["shop", "order_id"], name="one_count_per_order"),)


class ImportJob(ShopOwned):
    class State(models.TextChoices):
        UPLOADING = "uploading", _("Uploading")
        QUEUED = "queued", _("Waiting")
        CHECKING = "checking", _("Checking")
        CHECKED = "checked", _("Awaiting confirmation")
        APPLYING = "applying", _("Saving")  # the point of no return
        INDEXING = "indexing", _("Indexing")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Cancelled")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    state = models.CharField(_("state"), max_length=9, choices=State, default=State.UPLOADING, db_index=True)
    file_names = models.JSONField(_("files"), default=list)
    mapping = models.JSONField(default=dict)  # column header -> target
    replace = models.BooleanField(default=False)
    skip_invalid = models.BooleanField(default=False)
    dry_run = models.BooleanField(default=False)  # stop once checked, and wait to be confirmed
    confirmed = models.BooleanField(default=False)  # may delete any share of the catalogue
    language = models.CharField(max_length=10, default="en")  # of the report's messages
    attempts = models.PositiveSmallIntegerField(default=0)
    percent = models.PositiveSmallIntegerField(default=0)  # of the present state's work
    report = models.JSONField(default=dict)
    created_at = models.DateTimeField(_("started"), auto_now_add=True)

    class Meta:
        verbose_name = _("import")
        verbose_name_plural = _("imports")

    def __str__(self) -> str:
        return ", ".join(self.file_names)


class ImportChunk(ShopOwned):
    """A piece of an upload or of the checked changes. Web and worker machines share only the database."""

    STAGED = -1

    job = models.ForeignKey(ImportJob, models.CASCADE, related_name="+")
    file = models.SmallIntegerField()  # an index into the job's file names, or STAGED
    data = models.BinaryField()


class SavedMapping(ShopOwned):
    """A merchant's choices for the columns of one layout, used by every later import."""

    layout = models.CharField(max_length=20)
    columns = models.JSONField(default=dict)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["shop", "layout"], name="one_mapping_per_layout"),)
