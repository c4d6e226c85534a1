import hashlib
import secrets
import uuid

from django.conf import settings
from django.core.validators import RegexValidator
from django.db import models
from django.utils.translation import gettext_lazy as _
from django_scopes import ScopedManager


class Shop(models.Model):
    class Language(models.TextChoices):
        VIETNAMESE = "vi", "Tiếng Việt"
        ENGLISH = "en", "English"

    slug = models.SlugField(_("slug"), max_length=63, unique=True)
    # Names the shop's index, so that a reused slug or row id never inherits another's files.
    uid = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    name = models.CharField(_("name"), max_length=200)
    language = models.CharField(_("language"), max_length=2, choices=Language, default=Language.VIETNAMESE)
    currency = models.CharField(_("currency"), max_length=3, default="VND")
    suspended = models.BooleanField(_("suspended"), default=False)
    storefront_enabled = models.BooleanField(_("storefront is on"), default=True)
    explain_public = models.BooleanField(_("anyone may see why a product ranks"), default=False)
    show_sold = models.BooleanField(_("show how many were sold"), default=True)
    logo_url = models.URLField(_("logo URL"), max_length=2048, blank=True)
    colour = models.CharField(
        _("colour"), max_length=7, default="#0f766e", validators=[RegexValidator(r"^#[0-9a-fA-F]{6}\Z")]
    )
    origins = models.JSONField(_("sites that may search from a browser"), default=list, blank=True)
    product_url_template = models.CharField(_("product link template"), max_length=2048, blank=True)
    created_at = models.DateTimeField(_("created"), auto_now_add=True)

    class Meta:
        verbose_name = _("shop")
        verbose_name_plural = _("shops")

    def __str__(self) -> str:
        return self.name


class ShopOwned(models.Model):
    """The base of every row that belongs to one shop."""

    shop = models.ForeignKey(Shop, models.CASCADE, verbose_name=_("shop"), related_name="+")

    objects = ScopedManager(shop="shop")

    class Meta:
        abstract = True


class Membership(ShopOwned):
    class Role(models.TextChoices):
        VIEWER = "viewer", _("Viewer")
        EDITOR = "editor", _("Editor")
        OWNER = "owner", _("Owner")

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    role = models.CharField(_("role"), max_length=6, choices=Role)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["shop", "user"], name="one_membership_per_shop"),)


class ApiKey(models.Model):
    class Kind(models.TextChoices):
        SEARCH = "search", _("Search")
        ADMIN = "admin", _("Admin")
        OPERATOR = "operator", _("Operator")

    # Operator keys belong to no shop.
    shop = models.ForeignKey(Shop, models.CASCADE, null=True, related_name="+")
    kind = models.CharField(_("kind"), max_length=8, choices=Kind)
    name = models.CharField(_("name"), max_length=200, blank=True)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    ending = models.CharField(_("ends with"), max_length=4, editable=False)
    requests_per_minute = models.PositiveIntegerField(_("requests a minute"), null=True, blank=True)
    created_at = models.DateTimeField(_("created"), auto_now_add=True)
    revoked_at = models.DateTimeField(_("revoked"), null=True, blank=True)

    objects = ScopedManager(shop="shop")

    @staticmethod
    def digest_of(secret: str) -> str:
        # Keys are 192 random bits, so a slow password hash would add nothing.
        return hashlib.sha256(secret.encode(errors="replace")).hexdigest()

    @classmethod
    def issue(cls, shop: Shop | None, kind: str, name: str = "") -> tuple["ApiKey", str]:
        """Returns the key and its secret, which is never stored."""
        secret = f"sr_{kind}_{secrets.token_hex(24)}"
        key = cls(shop=shop, kind=kind, name=name, digest=cls.digest_of(secret), ending=secret[-4:])
        key.save()
        return key, secret
