"""Narrows many matches to those that could be on a page sorted by score, so that only they are scored."""

from math import inf
from typing import TypeAlias

import numpy as np

from search.engine.kernels.base import bits_of
from search.engine.kernels.ceilings import first_members, members_between, peaks_of, reaching
from search.engine.layout import Array
from search.engine.plans.base import Plan
from search.engine.space import Candidates, Space

WORTHWHILE_MATCHES = 2000
_WORTHWHILE_SHARE = 1 / 32
_SAMPLE_PER_HIT = 2
_NEIGHBOURS_PER_HIT, _NEIGHBOURS_SHARE = 64, 1 / 8
_UNITS = 30_000  # in the highest score. The rest of 16 bits is for rounding up, once for each clause.

Scored: TypeAlias = tuple[Candidates, Array]


def contenders(space: Space, plan: Plan, matches: Candidates, size: int, after: list[float]) -> Scored:
    """Some matches and their scores. They include the first `size` that follow `after`, a score and an id, if any."""
    after_score, after_id = map(float, after) if after else (inf, 0.0)
    if plan.is_flat():
        matches = Candidates(first_members(space.table, matches.bits, after_id, size))
    found = None
    if matches.count >= max(WORTHWHILE_MATCHES, _WORTHWHILE_SHARE * 64 * len(matches.bits)):
        found = _next_ties(space, plan, matches, size, after_score, after_id) if after else None
        found = found or _under_ceilings(plan, matches, size, after_score)
    return found or (matches, plan.score(matches))


def _next_ties(space: Space, plan: Plan, matches: Candidates, size: int, score: float, id: float) -> Scored | None:
    """Deep in a list most products tie, and then a page is filled by the next few ids."""
    last = id + min(_NEIGHBOURS_PER_HIT * size / matches.count, _NEIGHBOURS_SHARE) * 64 * len(matches.bits)
    near = Candidates(members_between(space.table, matches.bits, id, last))
    scores, ids = plan.score(near), space.values("id", near.documents)
    return (near, scores) if np.count_nonzero((scores == score) & (ids > id) & (ids <= last)) >= size else None


def _under_ceilings(plan: Plan, matches: Candidates, size: int, after_score: float) -> Scored | None:
    """Ceilings cost a pass over bitmaps. The matches with the highest are scored, and rule out most of the rest."""
    rows, sample_rows, most = len(matches.bits), _SAMPLE_PER_HIT * size, plan.most()
    if 2 * sample_rows > rows or not 0 < most < inf:
        return None
    scale, ceilings = _UNITS / most, np.zeros((rows, 64), np.uint16)
    plan.raise_ceilings(matches.bits, scale, ceilings)
    peaks = peaks_of(matches.bits, ceilings)
    level = int(np.partition(peaks, -sample_rows)[-sample_rows])
    sample = Candidates(reaching(matches.bits, ceilings, peaks, level))
    scores = plan.score(sample)
    following = scores[scores < after_score]
    needed = np.partition(following, -size).item(-size) if len(following) >= size else 0.0
    if needed * scale >= level:
        return sample, scores
    others = reaching(matches.bits, ceilings, peaks, int(needed * scale)) & ~sample.bits
    chosen = Candidates(others | bits_of(sample.documents[scores >= needed], rows))
    return chosen, plan.score(chosen)
