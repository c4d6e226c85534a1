"""Search times are tallied in bands a tenth apart, which give any percentile to within 5%."""

import math
from collections.abc import Mapping
from itertools import accumulate

_FASTEST_MS = 0.01
_RATIO = 1.1


def band_of(took_ms: float) -> int:
    return round(math.log(max(took_ms, _FASTEST_MS) / _FASTEST_MS, _RATIO))


def percentile_ms(searches_by_band: Mapping[int, int], share: float) -> float | None:
    bands = sorted(searches_by_band)
    wanted = share * sum(searches_by_band.values())
    for band, seen in zip(bands, accumulate(searches_by_band[band] for band in bands), strict=True):
        if seen >= wanted:
            return _FASTEST_MS * _RATIO**band
    return None
