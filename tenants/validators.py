import re

from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.utils.translation import gettext_lazy as _

from config import limits

_ORIGIN = re.compile(r"\*|https?://([a-z0-9][a-z0-9.-]{0,252}|\[[0-9a-f:]{2,39}\])(:[0-9]{1,5})?")

# The slug is also an index name under /es/, where a leading underscore or hyphen means something else.
validate_slug = RegexValidator(
    r"^[a-z0-9][a-z0-9_-]*\Z", _("Use lower-case letters, digits and hyphens, starting with a letter or a digit.")
)
validate_currency = RegexValidator(r"^[A-Z]{3}\Z", _("Use a three-letter currency code, such as VND or USD."))
validate_colour = RegexValidator(r"^#[0-9a-fA-F]{6}\Z", _("Write the colour like #0f766e."))


def validate_link_template(template: str) -> None:
    if not template.startswith(("https://", "http://")) or "{sku}" not in template:
        raise ValidationError(_("Write an address with {sku} in it, like https://shop.example/p/{sku}."))


def validate_origins(origins: list[str]) -> None:
    if len(origins) > limits.ORIGINS:
        raise ValidationError(_("List at most %(limit)d sites.") % {"limit": limits.ORIGINS})
    for origin in origins:
        if not _ORIGIN.fullmatch(origin):
            message = _("Write each site like https://shop.example, in lower case and with no path, not %(site)s.")
            raise ValidationError(message % {"site": origin[:100]})
