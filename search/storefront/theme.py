"""A shop's colour, in shades that stay readable, and the policy that admits no other inline style or script."""

import base64
import hashlib
from functools import lru_cache
from typing import NamedTuple, TypeAlias

Colour: TypeAlias = tuple[int, ...]

WHITE, BLACK = (255, 255, 255), (0, 0, 0)
# The least favourable backgrounds that storefront.css puts coloured text on.
LIGHT_GROUND, DARK_GROUND = (0xE4, 0xE4, 0xE7), (0x38, 0x3C, 0x44)
READABLE = 4.5  # WCAG's contrast for ordinary text


class Theme(NamedTuple):
    css: str
    policy: str


@lru_cache(maxsize=1024)
def theme_for(colour: str) -> Theme:
    brand = tuple(bytes.fromhex(colour[1:]))
    shades = {
        "brand": brand,
        "on-brand": WHITE if contrast(brand, WHITE) >= READABLE else BLACK,
        "accent-light": _readable(brand, LIGHT_GROUND, towards=BLACK),
        "accent-dark": _readable(brand, DARK_GROUND, towards=WHITE),
    }
    css = ":root{" + "".join(f"--{name}:#{bytes(shade).hex()};" for name, shade in shades.items()) + "}"
    digest = base64.b64encode(hashlib.sha256(css.encode()).digest()).decode()
    policy = (
        f"default-src 'self'; script-src 'self'; style-src 'self' 'sha256-{digest}'; img-src 'self' https: http:; "
        "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    )
    return Theme(css, policy)


def contrast(one: Colour, other: Colour) -> float:
    darker, lighter = sorted((_luminance(one), _luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: Colour) -> float:
    red, green, blue = (c / 255 / 12.92 if c <= 10 else ((c / 255 + 0.055) / 1.055) ** 2.4 for c in colour)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def _readable(colour: Colour, ground: Colour, towards: Colour) -> Colour:
    blends = (tuple(c + (t - c) * step // 20 for c, t in zip(colour, towards, strict=True)) for step in range(21))
    return next(blend for blend in blends if contrast(blend, ground) >= READABLE)
