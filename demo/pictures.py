"""The demo's product pictures: a drawing from data/pictures.toml, in any colour."""

import tomllib
from functools import cache
from importlib.resources import files

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

_OUTLINE = 'stroke="#000" stroke-opacity=".14" stroke-width=".6"'
_PAINTS = {
    "body": 'fill="currentColor" stroke="currentColor" stroke-width="2"',
    "strap": 'stroke="currentColor" stroke-width="4"',
    "shade": 'fill="#000" fill-opacity=".18"',
    "shine": 'fill="#fff" fill-opacity=".24"',
    "seam": 'stroke="#000" stroke-opacity=".25" stroke-width=".8"',
    "thread": 'stroke="#fff" stroke-opacity=".85" stroke-width="1.2"',
    "wire": 'stroke="#475160" stroke-width="1.6"',
    "white": f'fill="#fdfdfb" {_OUTLINE}',
    "glass": f'fill="#e4f0f6" {_OUTLINE}',
    "metal": f'fill="#c3c9d1" {_OUTLINE}',
    "dark": 'fill="#23272f"',
    "screen": 'fill="#5b8def"',
    "wood": 'fill="#d3a05f"',
    "leaf": 'fill="#4f9d69"',
}


def picture_url(drawing: str, printed: str, colour: str) -> str:
    return f"/demo/pictures/{drawing}{printed and '_'}{printed}/{colour}.svg"


@require_safe
@cache_control(public=True, max_age=86_400)
def picture(request: HttpRequest, drawing: str, colour: str, printed: str = "") -> HttpResponse:
    try:
        layers = [layer for name in (drawing, printed) if name for layer in _drawings()[name].items()]
    except KeyError:
        raise Http404 from None
    paths = "".join(f'<path {_PAINTS[paint]} d="{path}"/>' for paint, path in layers)
    return HttpResponse(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="600" height="600" viewBox="0 0 100 100" color="#{colour}" '
        'fill="none" stroke-linejoin="round" stroke-linecap="round">'
        '<path fill="#f7f6f3" d="M0 0h100v100H0z"/><path fill="currentColor" fill-opacity=".08" d="M0 0h100v100H0z"/>'
        f'<ellipse cx="50" cy="89" rx="27" ry="2" fill="#000" fill-opacity=".06"/>{paths}</svg>',
        content_type="image/svg+xml",
    )


@cache
def _drawings() -> dict[str, dict[str, str]]:
    return tomllib.loads(files("demo").joinpath("data/pictures.toml").read_text("utf-8"))
