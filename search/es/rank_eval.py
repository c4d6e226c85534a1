"""`_rank_eval`: runs rated searches and scores each list of hits with one metric."""

from collections.abc import Sequence
from statistics import fmean
from typing import Annotated, TypeAlias

from msgspec import Meta, field

from config import limits
from search.dsl.context import Context
from search.dsl.options import Illegal, Json, Malformed, Name, Options, only_entry, read, shortened
from search.dsl.searches import Search, SearchBody
from search.es.protocol import Call, endpoint
from search.es.views import READ, Exactness
from search.relevance import metrics

Grade: TypeAlias = Annotated[int, Meta(ge=0, le=100)]  # a gain is 2 to this power
Ratings: TypeAlias = Sequence[int | None]  # of the hits, in order; None where a hit is unrated


class Metric(Options, kw_only=True):
    k: Annotated[int, Meta(ge=1, le=limits.PAGE_SIZE)] = 10

    def measure(self, ratings: Ratings, judged: list[int]) -> tuple[float, Json]:
        """The score, and the figures that it came from."""
        raise NotImplementedError


class Dcg(Metric, kw_only=True):
    normalize: bool = False
    unknown_doc_rating: Grade = 0

    def measure(self, ratings: Ratings, judged: list[int]) -> tuple[float, Json]:
        dcg = metrics.dcg(self.unknown_doc_rating if rating is None else rating for rating in ratings)
        # Elasticsearch cuts the ideal list at the number of hits, which flatters a short list.
        ideal = metrics.ideal_dcg(judged, len(ratings)) if self.normalize else 0.0
        normalised = {"ideal_dcg": ideal, "normalized_dcg": dcg / ideal} if ideal else {}
        score = normalised.get("normalized_dcg", 0.0) if self.normalize else dcg
        return score, {"dcg": dcg, **normalised, "unrated_docs": ratings.count(None)}


class BinaryMetric(Metric, kw_only=True):
    relevant_rating_threshold: Grade = 1

    def relevance(self, ratings: Ratings) -> list[bool]:
        return [rating is not None and rating >= self.relevant_rating_threshold for rating in ratings]


class Precision(BinaryMetric, kw_only=True):
    ignore_unlabeled: bool = False

    def measure(self, ratings: Ratings, judged: list[int]) -> tuple[float, Json]:
        hits = self.relevance([rating for rating in ratings if rating is not None or not self.ignore_unlabeled])
        return metrics.precision(hits), {"relevant_docs_retrieved": sum(hits), "docs_retrieved": len(hits)}


class Recall(BinaryMetric, kw_only=True):
    def measure(self, ratings: Ratings, judged: list[int]) -> tuple[float, Json]:
        hits, known = self.relevance(ratings), self.relevance(judged)
        return metrics.recall(hits, known), {"relevant_docs_retrieved": sum(hits), "relevant_docs": sum(known)}


class ReciprocalRank(BinaryMetric, kw_only=True):
    def measure(self, ratings: Ratings, judged: list[int]) -> tuple[float, Json]:
        score = metrics.reciprocal_rank(self.relevance(ratings))
        return score, {"first_relevant": round(1 / score) if score else -1}


METRICS: dict[str, type[Metric]] = {
    "dcg": Dcg,
    "precision": Precision,
    "recall": Recall,
    "mean_reciprocal_rank": ReciprocalRank,
}


class Rating(Options, kw_only=True):
    index: Name = field(name="_index")
    sku: Name = field(name="_id")
    rating: Grade


class RatedRequest(Options):
    id: Name
    request: Json
    ratings: list[Rating]


class RankEvalBody(Options):
    requests: Annotated[list[RatedRequest], Meta(min_length=1, max_length=limits.DSL_RATED_REQUESTS)]
    metric: Json


@endpoint(READ, ["search_type"])
def rank_eval(call: Call) -> Json:
    read("parameters", call.parameters, Exactness)
    body = read("_rank_eval", call.body, RankEvalBody)
    name, options = only_entry("metric", body.metric, "metric")
    if name not in METRICS:
        raise Malformed(f"The metric [{shortened(name)}] is not supported. Use one of: {', '.join(METRICS)}.", "metric")
    metric = read(name, options, METRICS[name])
    if len({rated.id for rated in body.requests}) < len(body.requests):
        raise Illegal("Each of [requests] needs an [id] of its own.", "id")
    repository, index = call.repository(), call.shop.slug
    details: dict[str, Json] = {}
    for rated in body.requests:
        judged = _ratings_by_sku(rated, index)
        search = Search.parse(Context(repository), _search_body(rated, metric.k))
        hits = search.answer(repository, index)["hits"]["hits"]
        ratings = [judged.get(hit["_id"]) for hit in hits]
        score, figures = metric.measure(ratings, list(judged.values()))
        details[rated.id] = {
            "metric_score": score,
            "unrated_docs": [{"_index": index, "_id": hit["_id"]} for hit in hits if hit["_id"] not in judged],
            "hits": [{"hit": hit, "rating": rating} for hit, rating in zip(hits, ratings, strict=True)],
            "metric_details": {name: figures},
        }
    return {
        "metric_score": fmean(each["metric_score"] for each in details.values()),
        "details": details,
        "failures": {},
    }


def _ratings_by_sku(rated: RatedRequest, index: str) -> dict[str, int]:
    judged = {rating.sku: rating.rating for rating in rated.ratings if rating.index == index}
    if len(judged) < len(rated.ratings):
        raise Illegal(f"The [ratings] of [{rated.id}] must have [_index] {index}, and each [_id] once.", "ratings")
    return judged


def _search_body(rated: RatedRequest, size: int) -> SearchBody:
    if idle := rated.request.keys() & {"aggs", "aggregations", "highlight", "explain", "pit", "size", "_source"}:
        raise Illegal(f"A rated request does not support [{min(idle)}]. It fetches the top [k] hits' ids.", min(idle))
    return read("request", rated.request | {"size": size, "_source": False}, SearchBody)
