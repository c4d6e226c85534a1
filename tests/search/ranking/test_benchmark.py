from benchmarks.relevance import report


def test_the_relevance_table_has_each_subset_and_each_signal(other_shop, stock):
    stock(other_shop, [{"sku": "MANY", "name": "Wool blankets"}, {"sku": "ONE", "name": "Wool blanket"}])
    rows = [
        {"query": "blanket", "ratings": {"ONE": 1}, "misspelt": False},
        {"query": "wolo", "ratings": {"ONE": 1, "MANY": 1}, "misspelt": True},
    ]
    lines = list(report(other_shop, rows, signals=True))
    assert lines[0] == "| NDCG@10 | all (2) | not misspelt (1) | misspelt (1) |"
    assert lines[2:4] == ["| classic | 0.5000 | 1.0000 | 0.0000 |", "| default | 1.0000 | 1.0000 | 1.0000 |"]
    assert "| exact_weight = 0 | -0.1845 | -0.3691 | +0.0000 |" in lines
