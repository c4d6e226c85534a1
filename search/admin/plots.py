"""BM25's two curves, drawn from one term's explanation with the hit marked on them."""

from collections.abc import Callable, Iterator
from math import ceil
from typing import NamedTuple

from search.query import similarity
from search.query.explanation import Explanation, breakdown

WIDTH, HEIGHT, STEPS = 240, 100, 48


class Curve(NamedTuple):
    """In SVG's coordinates, as text, so that no locale puts a comma in a number."""

    points: str
    x: str
    y: str
    end: int  # the value at the right edge


class Plots(NamedTuple):
    term: str
    field: str
    figures: dict[str, float]  # tf, freq, k1, b, dl and avgdl
    saturation: Curve
    length: Curve


def strongest_term_plots(explanation: Explanation) -> Plots | None:
    """None if no word was scored by BM25 in a field with a length."""
    for part in sorted(breakdown(explanation), key=lambda part: -part.value):
        for node in _nodes(part.source):
            figures = {_symbol(detail): detail.value for detail in (node, *node.details)}
            if _symbol(node) == "tf" and {"freq", "k1", "b", "dl", "avgdl"} <= figures.keys():
                return _plots(part.source, figures)
    return None


def tf(figures: dict[str, float], **varied: float) -> float:
    freq, k1, b, dl, avgdl = ((figures | varied)[name] for name in ("freq", "k1", "b", "dl", "avgdl"))
    return similarity.tf(similarity.BM25, k1, b, freq, dl, avgdl) if freq else 0.0


def _plots(term: Explanation, figures: dict[str, float]) -> Plots:
    freq, dl, mark = figures["freq"], figures["dl"], figures["tf"]
    saturation = _curve(lambda x: tf(figures, freq=x), max(8, ceil(1.5 * freq)), freq, mark)
    length = _curve(lambda x: tf(figures, dl=x), ceil(max(3 * figures["avgdl"], 1.5 * dl)), dl, mark)
    return Plots(term.text, term.field.partition(".")[0], figures, saturation, length)


def _curve(value_at: Callable[[float], float], end: int, x: float, y: float) -> Curve:
    def place(x: float, y: float) -> tuple[str, str]:
        return f"{WIDTH * x / end:.1f}", f"{HEIGHT * (1 - y):.1f}"

    samples = (end * step / STEPS for step in range(STEPS + 1))
    return Curve(" ".join(",".join(place(at, value_at(at))) for at in samples), *place(x, y), end)


def _symbol(node: Explanation) -> str:
    return node.description.partition(",")[0]


def _nodes(node: Explanation) -> Iterator[Explanation]:
    yield node
    for detail in node.details:
        yield from _nodes(detail)
