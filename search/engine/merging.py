"""Which segments to rewrite as one. A product is rewritten about once for each tier that it passes."""

from math import log

from config import limits
from search.engine.manifest import Entry

_FAN_IN = 4
_SMALLEST_TIER = 16
_DELETED_SHARE = 0.3


def choose_merge(entries: list[Entry]) -> list[Entry]:
    tiers: dict[int, list[Entry]] = {}
    for entry in entries:
        # Merging segments that are half full would only split them again.
        if 2 * entry.live_count < limits.SEGMENT_DOCUMENTS and 2 * entry.file.size < limits.SEGMENT_BYTES:
            tiers.setdefault(int(log(max(1, entry.live_count / _SMALLEST_TIER), _FAN_IN)), []).append(entry)
    for tier in sorted(tiers):
        if len(tiers[tier]) >= _FAN_IN:
            return tiers[tier]
    return [entry for entry in entries if entry.live_count < (1 - _DELETED_SHARE) * entry.size][:1]
