"""Measurements as rows of Markdown tables."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import mean

from benchmarks.timing import Timings


@dataclass(frozen=True)
class Row:
    """Our figures beside another's. `target` is how many times better ours should be; under 1 allows worse."""

    work: str
    unit: str
    ours: Sequence[float]
    against: str = ""
    theirs: Sequence[float] = ()
    target: float | None = None
    judged: int = 1  # how many of the figures, from the first, the target applies to
    limit: float | None = None  # on our first figure
    note: str = ""
    more_is_better: bool = False
    grows: bool = False  # with the catalogue; listed in the table of growth

    @property
    def gains(self) -> list[float]:
        pairs = zip(self.ours, self.theirs, strict=False)
        return [ours / theirs if self.more_is_better else theirs / ours for ours, theirs in pairs]

    def verdict(self) -> tuple[str, bool] | None:
        if self.limit is not None:
            return f"under {_figure(self.limit)}", self.ours[0] < self.limit
        if self.target is None or not self.theirs:
            return None
        wanted = f"{self.target:g}× better" if self.target > 1 else f"within {1 / self.target:g}×"
        return "no worse" if self.target == 1 else wanted, min(self.gains[: self.judged]) >= self.target


def latency(work: str, sides: Sequence[Timings], against: str = "", target: float | None = None) -> Row:
    """The median and p95 of our side, and of the other if there is one."""
    ours, *others = sides
    note = f"{len(ours.milliseconds)} requests"
    if all(side.totals for side in sides):
        note += f"; {' and '.join(f'{mean(side.totals):,.0f}' for side in sides)} matches"
    theirs = [figure for other in others for figure in (other.median, other.p95)]
    return Row(work, "ms", (ours.median, ours.p95), against, theirs, target, note=note)


def table(rows: Iterable[Row]) -> Iterator[str]:
    yield from _head("Work", "Unit", "Shelfrank", "Against", "Theirs", "Ratio", "Target", "Notes")
    for row in rows:
        verdict = row.verdict()
        target = f"{verdict[0]}: {'met' if verdict[1] else '**missed**'}" if verdict else ""
        ours, theirs = (" / ".join(map(_figure, figures)) for figures in (row.ours, row.theirs))
        against, ratios = row.against if row.theirs else "", " / ".join(map(_ratio, row.gains))
        yield _line(row.work, row.unit, ours, against, theirs, ratios, target, row.note)


def growth(rows_by_size: dict[int, list[Row]]) -> Iterator[str]:
    """How the costs that depend on the catalogue grew from each size to the next."""
    yield from _head("Work", "Products", "Catalogue grew", "Cost grew", "No faster")
    for (small, before), (large, after) in pairwise(sorted(rows_by_size.items())):
        costs = {row.work: row.ours[0] for row in before if row.grows}
        for row in after:
            if row.work in costs:
                scale, grown = large / small, row.ours[0] / costs[row.work]
                verdict = "met" if grown <= scale else "**missed**"
                yield _line(row.work, f"{small:,} to {large:,}", f"{scale:.1f}×", f"{grown:.1f}×", verdict)


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 10 else f"{value:.2f}"


def _ratio(gain: float) -> str:
    return f"{gain:.2f}× better" if gain >= 1 else f"{1 / gain:.2f}× worse"


def _head(*names: str) -> tuple[str, str]:
    return _line(*names), "|" + "---|" * len(names)


def _line(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"
