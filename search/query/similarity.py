"""How one term's count in one field becomes a score: boost x idf x tf. BM25, and four simpler models.

The engine compiles `idf` and `tf` as they stand, so they use only numbers.
"""

from bisect import bisect_right
from math import log

from search.query.request import Similarity

BM25, COUNT, CAPPED_COUNT, DIMINISHING, TF_IDF = range(5)
MODELS = {"bm25": BM25, "count": COUNT, "capped_count": CAPPED_COUNT, "diminishing": DIMINISHING, "tf_idf": TF_IDF}
TF_FORMULAS = {
    "bm25": "freq / (freq + k1 * (1 - b + b * dl / avgdl))",
    "count": "freq",
    "capped_count": "min(freq, 5) + 10",
    "diminishing": "(1 - 0.97^freq) / 0.03",
    "tf_idf": "(1 - 0.97^freq) / 0.03",
}
IDF_FORMULAS = {"bm25": "log(1 + (N - n + 0.5) / (n + 0.5))", "tf_idf": "max(0, log(N / (1 + n)))"}

# The field lengths that fit in one byte, as in Lucene: exact to 40, and then four significant bits.
LENGTHS = [*range(32), *(24 + (bits << shift) for shift in range(28) for bits in range(8, 16))]


def idf(model: float, n: float, N: float) -> float:
    if model == BM25:
        return log(1 + (N - n + 0.5) / (n + 0.5))
    if model == TF_IDF:
        return log(max(1.0, N / (1 + n)))
    return 1.0


def tf(model: float, k1: float, b: float, f: float, dl: float, avgdl: float) -> float:
    if model == BM25:
        return f / (f + k1 * (1 - b) + k1 * b / avgdl * dl)
    if model == COUNT:
        return f
    if model == CAPPED_COUNT:
        return min(f, 5.0) + 10
    return float((1 - 0.97**f) / 0.03)


def scale(similarity: Similarity) -> float:
    """BM25's k1 + 1, which Elasticsearch shows inside the boost."""
    return similarity.k1 + 1 if similarity.name == "bm25" else 1.0


def stored_length(length: int) -> int:
    return LENGTHS[bisect_right(LENGTHS, length) - 1]
