"""The storefront's templates. They are Jinja, since Django's own would take several times as long as the search."""

from functools import cache
from typing import Any

from django.conf import settings
from django.templatetags.static import static
from django.utils import translation
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from config import limits
from search.storefront.formats import leaf, quoted, web_address


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(settings.ASSETS_DIR / "templates" / "storefront"),
        autoescape=True,
        auto_reload=settings.DEBUG,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        extensions=["jinja2.ext.i18n"],
    )
    environment.install_gettext_translations(translation, newstyle=True)  # type: ignore[attr-defined]
    asset = cache(lambda name: static(f"storefront/{name}"))
    environment.globals.update(asset=asset, icons=asset("icons.svg"), query_characters=limits.QUERY_CHARACTERS)
    environment.filters.update(leaf=leaf, quoted=quoted, web_address=web_address)
    return environment


def render(template: str, **context: Any) -> str:
    return _environment().get_template(f"{template}.jinja").render(context)


def compile_templates() -> None:
    for name in _environment().list_templates():
        _environment().get_template(name)
