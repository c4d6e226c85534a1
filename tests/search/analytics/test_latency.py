import math
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from search.analytics.latency import band_of, percentile_ms


@given(st.lists(st.floats(0.01, 60_000), min_size=1), st.sampled_from([0.5, 0.95]))
def test_a_percentile_is_within_5_percent_of_the_exact_one(times, share):
    exact = sorted(times)[math.ceil(share * len(times)) - 1]
    assert percentile_ms(Counter(map(band_of, times)), share) == pytest.approx(exact, rel=0.05)


def test_no_searches_have_no_percentile():
    assert percentile_ms({}, 0.5) is None
