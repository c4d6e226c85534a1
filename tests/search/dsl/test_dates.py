from datetime import datetime

import pytest

from search.dsl.dates import instant, iso, time_zone
from search.dsl.options import Illegal

NOW = int(datetime.fromisoformat("2024-03-31T15:20:30.400Z").timestamp() * 1000)


@pytest.mark.parametrize(
    ("text", "down", "up"),
    [
        ("now", "2024-03-31T15:20:30.400Z", "2024-03-31T15:20:30.400Z"),
        ("now-7d/d", "2024-03-24T00:00:00.000Z", "2024-03-24T23:59:59.999Z"),
        ("now-1M/m", "2024-02-29T15:20:00.000Z", "2024-02-29T15:20:59.999Z"),
        ("now/w", "2024-03-25T00:00:00.000Z", "2024-03-31T23:59:59.999Z"),
        ("2024-02-29||+1y/M", "2025-02-01T00:00:00.000Z", "2025-02-28T23:59:59.999Z"),
        ("2024-05", "2024-05-01T00:00:00.000Z", "2024-05-01T23:59:59.999Z"),
        ("2024-05-02T07:00+07:00", "2024-05-02T00:00:00.000Z", "2024-05-02T00:00:59.999Z"),
        ("86400000", "1970-01-02T00:00:00.000Z", "1970-01-02T00:00:00.000Z"),
    ],
)
def test_date_math_rounds_either_way(text, down, up):
    assert (iso(instant("at", text, NOW)), iso(instant("at", text, NOW, round_up=True))) == (down, up)


def test_a_day_follows_the_clocks_when_they_change():
    paris = time_zone("Europe/Paris")
    assert instant("at", "now", NOW) - instant("at", "now-1d", NOW, zone=paris) == 23 * 3_600_000
    assert instant("at", "now", NOW) - instant("at", "now-24h", NOW, zone=paris) == 24 * 3_600_000


@pytest.mark.parametrize("text", ["", "today", "now+", "now/2d", "2024-13-01", "now+999999999y", True, 1e30])
def test_what_is_not_a_date_is_refused(text):
    with pytest.raises(Illegal, match=r"\[at\] takes an ISO 8601 date"):
        instant("at", text, NOW)
