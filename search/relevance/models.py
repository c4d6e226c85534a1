"""What a merchandiser has set, judged and measured. Write through this package's functions, which tell searches."""

import uuid

import msgspec
from django.db import models
from django.utils.translation import gettext_lazy as _

from config import limits
from search.ranking import config
from tenants.models import ShopOwned

NOTE_CHARACTERS = 200


class Revision(ShopOwned):
    """Changes whenever the shop's ranking does, so that one small query tells a process to reload."""

    token = models.UUIDField(default=uuid.uuid4)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["shop"], name="one_revision_per_shop"),)


class ProfileVersion(ShopOwned):
    """A published profile, never edited. The highest number is live; a roll-back publishes a copy."""

    number = models.PositiveIntegerField()
    values = models.JSONField()
    restores = models.PositiveIntegerField(null=True)
    note = models.CharField(max_length=NOTE_CHARACTERS, blank=True)
    author = models.CharField(max_length=254)  # a name, so that the history outlives the account
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["shop", "number"], name="one_profile_per_number"),)


class Synonym(ShopOwned):
    terms = models.JSONField()
    one_way = models.BooleanField(default=False)
    # The terms without case or accents, a line each, for the editor's search box.
    folded = models.TextField()

    def as_config(self) -> config.SynonymSet:
        return config.SynonymSet(tuple(self.terms), self.one_way)


class Rule(ShopOwned):
    class Match(models.TextChoices):
        EXACT = "exact", _("is exactly these words")
        CONTAINS = "contains", _("contains these words")

    query = models.CharField(max_length=limits.QUERY_CHARACTERS, blank=True)
    match = models.CharField(max_length=8, choices=Match, default=Match.EXACT)
    category = models.CharField(max_length=limits.LABEL_CHARACTERS, blank=True)
    pins = models.JSONField(default=list)
    hide = models.JSONField(default=list)
    boost = models.JSONField(default=list)
    bury = models.JSONField(default=list)
    starts_at = models.DateTimeField(null=True)
    ends_at = models.DateTimeField(null=True)

    def as_config(self) -> config.Rule:
        return msgspec.convert(self, config.Rule, from_attributes=True)


class Facet(ShopOwned):
    """Names attributes rather than pointing at products, so that it survives any import."""

    label = models.CharField(max_length=limits.LABEL_CHARACTERS)
    sources = models.JSONField()
    hidden = models.BooleanField(default=False)
    position = models.PositiveIntegerField()

    def as_config(self) -> config.FacetSetting:
        return config.FacetSetting(self.label, tuple(self.sources), self.hidden)


class Judgement(ShopOwned):
    """How well one product answers one query."""

    query = models.CharField(max_length=limits.QUERY_CHARACTERS)
    sku = models.CharField(max_length=limits.SKU_CHARACTERS)
    grade = models.PositiveSmallIntegerField()
    generated = models.BooleanField(default=False)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["shop", "query", "sku"], name="one_grade_per_product"),)


class Run(ShopOwned):
    """An evaluation or a tuning that the worker carries out."""

    class Kind(models.TextChoices):
        EVALUATION = "evaluation", _("Evaluation")
        TUNING = "tuning", _("Tuning")

    class Status(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")

    kind = models.CharField(max_length=10, choices=Kind)
    status = models.CharField(max_length=7, choices=Status, default=Status.WAITING, db_index=True)
    version = models.PositiveIntegerField()  # the profile that was live when it was asked for
    draft = models.JSONField(null=True)  # the profile that an evaluation compares with that one
    percent = models.PositiveSmallIntegerField(default=0)
    attempts = models.PositiveSmallIntegerField(default=0)
    result = models.JSONField(null=True)
    error = models.TextField(blank=True)
    author = models.CharField(max_length=254)
    created_at = models.DateTimeField(auto_now_add=True)

    @property
    def unfinished(self) -> bool:
        return self.status in (self.Status.WAITING, self.Status.RUNNING)
