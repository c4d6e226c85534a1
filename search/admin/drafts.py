"""A draft profile lives in the page's URL: it can be shared, and no shopper's search can see it."""

from typing import Any

from django import forms
from django.http import QueryDict
from msgspec.structs import replace

from config.errors import Refusal
from search.admin.vocabulary import SIMILARITIES, setting
from search.ranking.config import PROFILE_RANGES, Profile


def read_draft(source: QueryDict, live: Profile) -> Profile:
    """The live profile, with the settings that `source` gives."""
    fields: dict[str, forms.Field] = {
        name: forms.FloatField(min_value=low, max_value=high) for name, (low, high) in PROFILE_RANGES.items()
    }
    fields["similarity"] = forms.ChoiceField(choices=list(SIMILARITIES.items()))
    values = {}
    for name, field in fields.items():
        if source.get(name):
            try:
                values[name] = field.clean(source[name])
            except forms.ValidationError as error:
                raise Refusal(f"{setting(name).label}: {error.messages[0]}", name) from None
    return replace(live, **values)


def sliders(draft: Profile, live: Profile) -> list[dict[str, Any]]:
    """Numbers are given as text, since a number input takes no decimal comma in any language."""
    found = []
    for name, (low, high) in PROFILE_RANGES.items():
        value, published = getattr(draft, name), getattr(live, name)
        # The full range would crowd every useful value into the slider's first few pixels.
        reach = min(high, max(3.0, 4 * published, value))
        numbers = {"value": value, "live": published, "low": low, "high": high, "reach": reach}
        texts = {key: str(number).removesuffix(".0") for key, number in numbers.items()}
        found.append({"name": name, "setting": setting(name), "step": "1" if low >= 1 else "0.01", **texts})
    return found
