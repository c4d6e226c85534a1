"""Two products' scores, signal by signal."""

from collections import defaultdict
from typing import NamedTuple

from search.admin.vocabulary import signal_label
from search.query.explanation import Explanation, breakdown


class Gap(NamedTuple):
    signal: str
    label: str
    own: float
    rival: float

    @property
    def shortfall(self) -> float:
        return self.rival - self.own

    @property
    def lead(self) -> float:
        return self.own - self.rival


def gaps(own: Explanation, rival: Explanation) -> list[Gap]:
    """The largest shortfall first. Each column adds up to that product's score."""
    points: dict[tuple[str, str], list[float]] = defaultdict(lambda: [0.0, 0.0])
    for column, explanation in enumerate((own, rival)):
        for part in breakdown(explanation):
            label = signal_label(part.signal, part.source.field.partition(".")[0])
            points[part.signal, label][column] += part.value
    return sorted((Gap(*key, *values) for key, values in points.items()), key=lambda gap: gap.lead)
