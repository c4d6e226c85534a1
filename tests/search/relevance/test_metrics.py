import pytest

from search.relevance import metrics
from search.relevance.statistics import mean_interval, paired_gain


def test_dcg_uses_exponential_gain():
    assert metrics.dcg([3, 2, 3, 0, 1, 2]) == pytest.approx(13.848264)


def test_ndcg_does_not_flatter_a_short_list():
    assert metrics.ndcg([2], [2, 2, 0], 10) == pytest.approx(0.613147)
    assert metrics.ndcg([2], [2, 2, 0], 1) == 1


def test_precision_recall_and_reciprocal_rank():
    grades, judged = [0, 0, 2, 1], [2, 2, 1, 1, 1, 0]
    assert metrics.precision(grades) == 0.5
    assert metrics.precision(grades, threshold=2) == 0.25
    assert metrics.recall(grades, judged) == 0.4
    assert metrics.reciprocal_rank(grades) == pytest.approx(1 / 3)


def test_nothing_found_or_nothing_relevant_scores_zero():
    assert metrics.ndcg([0], [0], 10) == metrics.precision([]) == metrics.recall([], []) == 0
    assert metrics.reciprocal_rank([0, 0]) == 0


def test_the_interval_is_students():
    gain = paired_gain([0.1] * 10, [0.1, 0.3] * 5)
    assert gain.mean == pytest.approx(0.1)
    assert gain.high - gain.mean == pytest.approx(2.262 * 0.1 / 3, rel=1e-3)  # t for 9 degrees of freedom


def test_one_query_proves_nothing():
    assert mean_interval([0.9]).low < 0
