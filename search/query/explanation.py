"""A score's arithmetic as a tree, and the same score as parts that add up."""

from typing import Literal

from msgspec import Struct


class Explanation(Struct, omit_defaults=True):
    """`value`, `description` and `details` read as Elasticsearch's do; the rest is for drawing them."""

    value: float
    description: str
    details: list["Explanation"]
    # How `details` make `value`. A "product" scales its first detail by the others.
    operation: Literal["sum", "max", "product", ""] = ""
    signal: str = ""  # inherited by the details
    field: str = ""
    text: str = ""  # the term or phrase that matched


class Part(Struct):
    signal: str
    value: float  # negative where a factor lowered the score
    source: Explanation


def breakdown(explanation: Explanation, signal: str = "text", scale: float = 1.0) -> list[Part]:
    """The smallest named parts of a score. Their values add up to it."""
    signal = explanation.signal or signal
    details = explanation.details
    if not explanation.operation or not details:
        return [Part(signal, explanation.value * scale, explanation)] if explanation.value * scale else []
    if explanation.operation == "sum":
        return [part for detail in details for part in breakdown(detail, signal, scale)]
    if explanation.operation == "max":
        best, *others = sorted(details, key=lambda detail: -detail.value)
        rest = sum(other.value for other in others)
        tie_breaker = (explanation.value - best.value) / rest if rest else 0.0
        shared = (part for other in others for part in breakdown(other, signal, scale * tie_breaker))
        return [*breakdown(best, signal, scale), *shared]
    # A nameless factor is a boost and scales the parts; a named one is a part of its own.
    base, *factors = details
    for factor in factors:
        scale *= 1.0 if factor.signal else factor.value
    parts, running = breakdown(base, signal, scale), base.value * scale
    for factor in factors:
        if factor.signal and factor.value != 1:
            parts.append(Part(factor.signal, running * (factor.value - 1), factor))
            running *= factor.value
    return parts
