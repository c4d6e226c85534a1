import hashlib
import secrets
import uuid

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django_scopes import ScopedManager

from config import limits
from tenants import validators


class Shop(models.Model):
    class Language(models.TextChoices):
        VIETNAMESE = "vi", "Tiếng Việt"
        ENGLISH = "en", "English"

    slug = models.SlugField(_("slug"), max_length=63, unique=True, validators=[validators.validate_slug])
    # Names the shop's index, so that a reused slug or row id never inherits another's files.
    uid = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    name = models.CharField(_("name"), max_length=200)
    language = models.CharField(_("language"), max_length=2, choices=Language, default=Language.VIETNAMESE)
    currency = models.CharField(_("currency"), max_length=3, default="VND", validators=[validators.validate_currency])
    suspended = models.BooleanField(_("suspended"), default=False)
    storefront_enabled = models.BooleanField(_("storefront is on"), default=True)
    explain_public = models.BooleanField(_("anyone may see why a product ranks"), default=False)
    show_sold = models.BooleanField(_("show how many were sold"), default=True)
    logo_url = models.URLField(_("logo URL"), max_length=2048, blank=True)
    colour = models.CharField(_("colour"), max_length=7, default="#0f766e", validators=[validators.validate_colour])
    origins = models.JSONField(
        _("sites that may search from a browser"), default=list, blank=True, validators=[validators.validate_origins]
    )
    product_url_template = models.CharField(
        _("product link template"), max_length=2048, blank=True, validators=[validators.validate_link_template]
    )
    created_at = models.DateTimeField(_("created"), auto_now_add=True)

    class Meta:
        verbose_name = _("shop")
        verbose_name_plural = _("shops")

    def __str__(self) -> str:
        return self.name


class ShopOwned(models.Model):
    """The base of every row that belongs to one shop."""

    shop = models.ForeignKey(Shop, models.CASCADE, verbose_name=_("shop"), related_name="+")

    objects = ScopedManager(shop="shop")  # type: ignore[django-manager-missing]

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
        verbose_name = _("member")
        verbose_name_plural = _("members")

    def __str__(self) -> str:
        return self.user.username


class ApiKey(models.Model):
    class Kind(models.TextChoices):
        SEARCH = "search", _("Search")
        ADMIN = "admin", _("Admin")
        OPERATOR = "operator", _("Operator")

    SHOP_KINDS = tuple((kind.value, kind.label) for kind in (Kind.SEARCH, Kind.ADMIN))

    # Operator keys belong to no shop.
    shop = models.ForeignKey(Shop, models.CASCADE, null=True, verbose_name=_("shop"), related_name="+")
    kind = models.CharField(_("kind"), max_length=8, choices=Kind)
    name = models.CharField(_("name"), max_length=200, blank=True)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    ending = models.CharField(_("ends with"), max_length=4, editable=False)
    requests_per_minute = models.PositiveIntegerField(
        _("requests a minute"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(limits.SHOP_REQUESTS_PER_MINUTE)],
    )
    created_at = models.DateTimeField(_("created"), auto_now_add=True)
    revoked_at = models.DateTimeField(_("revoked"), null=True, blank=True)

    objects = ScopedManager(shop="shop")  # type: ignore[django-manager-missing]

    class Meta:
        verbose_name = _("API key")
        verbose_name_plural = _("API keys")

    def __str__(self) -> str:
        return f"{self.name or self.get_kind_display()} (…{self.ending})"

    @staticmethod
    def digest_of(secret: str) -> str:
        # Keys are 192 random bits, so a slow password hash would add nothing.
        return hashlib.sha256(secret.encode(errors="replace")).hexdigest()

    @classmethod
    def issue(cls, shop: Shop | None, kind: str, name: str = "") -> tuple["ApiKey", str]:
        """Returns the key and its secret, which is never stored."""
        key = cls(shop=shop, kind=kind, name=name)
        secret = key.set_secret()
        key.save()
        return key, secret

    def set_secret(self, hex_digits: str = "") -> str:
        secret = f"sr_{self.kind}_{hex_digits[:48] or secrets.token_hex(24)}"
        self.digest, self.ending = self.digest_of(secret), secret[-4:]
        return secret

    def revoke(self) -> None:
        self.revoked_at = self.revoked_at or timezone.now()
        self.save(update_fields=["revoked_at"])
