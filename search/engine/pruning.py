"""Narrows many matches to those that could be on a page sorted by score, so that only they are scored.

Ceilings cost a pass over bitmaps. The matches with the highest ones are scored first, and their scores rule out
every match whose ceiling is lower. No score changes.
"""

from math import inf

import numpy as np

from search.engine.kernels.base import bits_of
from search.engine.kernels.ceilings import first_members, peaks_of, reaching
from search.engine.layout import Array
from search.engine.plans.base import Plan
from search.engine.space import Candidates, Space

WORTHWHILE_MATCHES = 2000
_WORTHWHILE_SHARE = 1 / 32
_SAMPLE_PER_HIT = 2
_UNITS = 30_000  # in the highest score. The rest of 16 bits is for rounding up, once for each clause.


def contenders(
    space: Space, plan: Plan, matches: Candidates, size: int, after: list[float]
) -> tuple[Candidates, Array]:
    """Some matches and their scores. They include the first `size` that follow `after`, a score and an id, if any."""
    after_score, after_id = after or (inf, 0.0)
    rows, sample_rows = len(matches.bits), _SAMPLE_PER_HIT * size
    if plan.is_flat():
        matches = Candidates(first_members(space.table, matches.bits, float(after_id), size))
    if matches.count < max(WORTHWHILE_MATCHES, _WORTHWHILE_SHARE * 64 * rows) or 2 * sample_rows > rows:
        return matches, plan.score(matches)
    most = plan.most()
    if not 0 < most < inf:
        return matches, plan.score(matches)
    scale, ceilings = _UNITS / most, np.zeros((rows, 64), np.uint16)
    plan.raise_ceilings(matches.bits, scale, ceilings)
    peaks = peaks_of(matches.bits, ceilings)
    level = int(np.partition(peaks, -sample_rows)[-sample_rows])
    sample = Candidates(reaching(matches.bits, ceilings, peaks, level))
    scores = plan.score(sample)
    following = scores[scores < after_score] if after else scores
    needed = np.partition(following, -size).item(-size) if len(following) >= size else 0.0
    if needed * scale >= level:
        return sample, scores
    others = reaching(matches.bits, ceilings, peaks, int(needed * scale)) & ~sample.bits
    chosen = Candidates(others | bits_of(sample.documents[scores >= needed], rows))
    return chosen, plan.score(chosen)
