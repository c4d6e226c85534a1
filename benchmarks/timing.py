"""Timing requests, one after another or from several clients."""

import time
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import islice
from math import ceil, inf
from statistics import median

from benchmarks.client import Answer, BenchmarkError, Call, Connection

_TURN = 20


@dataclass
class Timings:
    milliseconds: list[float] = field(default_factory=list)
    totals: list[int] = field(default_factory=list)

    def add(self, answer: Answer) -> None:
        self.milliseconds.append(answer.seconds * 1000)
        if (total := _total_of(answer)) is not None:
            self.totals.append(total)

    @property
    def median(self) -> float:
        return median(self.milliseconds)

    @property
    def p95(self) -> float:
        return sorted(self.milliseconds)[ceil(0.95 * len(self.milliseconds)) - 1]


def time_in_turns(rounds: Iterable[Sequence[Call]], seconds: float = inf, turn: int = _TURN) -> list[Timings]:
    """Each round holds one call for each side. The sides take turns, so that drift touches them alike.

    Stops when the rounds end, or after the turn in which `seconds` run out.
    """
    remaining, deadline = iter(rounds), time.monotonic() + seconds
    sides: list[tuple[Connection, Timings]] = []
    with ExitStack() as stack:
        while block := list(islice(remaining, turn)):
            sides = sides or [(stack.enter_context(Connection(call.url)), Timings()) for call in block[0]]
            for (connection, timings), calls in zip(sides, zip(*block, strict=True), strict=True):
                for answer in [connection.send(call) for call in calls]:
                    timings.add(answer)
            if time.monotonic() > deadline:
                break
    return [timings for _, timings in sides]


def throughput(calls: Sequence[Call], clients: int, seconds: float = inf) -> float:
    """Answers a second, until the calls or the seconds run out."""
    remaining = iter([call.encoded() for call in calls])

    def keep_asking(_: int) -> int:
        answered = 0
        with Connection(calls[0].url) as connection:
            while time.perf_counter() < started + seconds and (request := next(remaining, None)):
                if (answer := connection.exchange(request)).status != calls[0].status:
                    raise BenchmarkError(f"{calls[0].url} gave {answer.status}: {answer.body[:500]!r}")
                answered += 1
        return answered

    with ThreadPoolExecutor(clients) as pool:
        started = time.perf_counter()
        return sum(pool.map(keep_asking, range(clients))) / (time.perf_counter() - started)


def _total_of(answer: Answer) -> int | None:
    """How many products matched, in whichever protocol the answer is. It shows whether two sides did like work."""
    match answer.json() if answer.body.startswith(b"{") else None:
        case (
            {"total": int(total)}
            | {"hits": {"total": {"value": int(total)}}}
            | {"count": int(total)}
            | {"results": [{"nbHits": int(total)}, *_]}
        ):
            return total
    return None
