"""The same request gets the same matches, totals, scores, order and aggregations from a real OpenSearch.

SHELFRANK_TEST_DSL_QUERIES and SHELFRANK_TEST_DSL_SEED make a longer or another run.
"""

import json
import os
from uuid import uuid4

import pytest
from opensearchpy import OpenSearch, helpers

from products.repository import ProductRepository
from tests.search.dsl.generator import INDEX, Generator, as_indexed

QUERIES = int(os.environ.get("SHELFRANK_TEST_DSL_QUERIES", "150"))
SEED = int(os.environ.get("SHELFRANK_TEST_DSL_SEED", "1"))
PRODUCTS = 150


@pytest.fixture
def both(shop, stock, api, opensearch_url):
    """Sends a body to Shelfrank, whose index has seen updates and deletes, and to a fresh OpenSearch index."""
    generator = Generator(SEED)
    products = [generator.product(number) for number in range(PRODUCTS)]
    stock(shop, products[:100] + [generator.product(number) for number in range(900, 920)])
    ProductRepository(shop).delete([f"Sku-{number}" for number in range(900, 920)])
    stock(shop, products[100:])
    client, node, index = api(shop), OpenSearch(opensearch_url, timeout=60), f"dsl-{uuid4().hex}"
    node.indices.create(index=index, body=INDEX)
    documents = ({"_id": product["sku"], "_source": as_indexed(product, shop.slug)} for product in products)
    helpers.bulk(node, documents, index=index, refresh=True)

    def ask(body, endpoint="_search"):
        ours = client.post(f"/es/{shop.slug}/{endpoint}", body)
        assert ours.status_code == 200, (ours.json(), json.dumps(body, ensure_ascii=False))
        # OpenSearch needs a field of its own type for `rank_feature`.
        text = json.dumps(body).replace('"rank_feature": {"field": "sold"', '"rank_feature": {"field": "sold_feature"')
        text = text.replace(f'"_index": "{shop.slug}"', f'"_index": "{index}"')
        return ours.json(), node.transport.perform_request("POST", f"/{index}/{endpoint}", body=text)

    yield ask
    node.indices.delete(index=index)


def scores(answer):
    return {hit["_id"]: hit["_score"] for hit in answer["hits"]["hits"]}


def test_generated_queries_match_and_score_alike(both):
    generator, different, fuzzy, with_hits = Generator(SEED), [], [], 0
    for _ in range(QUERIES):
        query = generator.query()
        ours, theirs = both({"query": query, "size": PRODUCTS, "_source": False})
        with_hits += bool(scores(theirs))
        text = json.dumps(query, ensure_ascii=False)
        if (scores(ours).keys(), ours["hits"]["total"]) != (scores(theirs).keys(), theirs["hits"]["total"]):
            different.append(text)
        elif scores(ours) != pytest.approx(scores(theirs), rel=1e-5, abs=1e-12):
            # When two words expand to one term, Lucene merges the clauses and keeps the idf of only one.
            (fuzzy if "fuzziness" in text else different).append(text)
    assert not different, f"{len(different)} differ; the shortest:\n" + "\n".join(sorted(different, key=len)[:12])
    assert len(fuzzy) <= QUERIES // 500, fuzzy
    assert with_hits > QUERIES * 0.6


def test_generated_sorts_pages_and_aggregations_agree(both, api, shop):
    generator = Generator(SEED)
    for _ in range(QUERIES // 6):
        body = {"query": generator.query(1), "sort": generator.sort(), "size": 7, "_source": False}
        body |= {"aggs": {"a": generator.aggregation(), "b": generator.aggregation()}}
        body |= generator.sometimes(post_filter=generator.query(0), track_total_hits=20)
        ours, theirs = both(body)
        assert (list(scores(ours)), ours["aggregations"]) == (list(scores(theirs)), theirs["aggregations"]), body
        assert ours["hits"]["total"] == theirs["hits"]["total"], body
        if hits := ours["hits"]["hits"]:
            _, second_page = both(body | {"from": len(hits)})
            after = api(shop).post("/es/may/_search", body | {"search_after": hits[-1]["sort"]}).json()
            assert list(scores(after)) == list(scores(second_page)), body


def test_rank_eval_agrees(both):
    generator = Generator(SEED)
    requests = [
        {
            "id": word,
            "request": {"query": {"match_phrase": {"name": word}}, "sort": ["_score", "sku"]},
            "ratings": [
                {"_index": "may", "_id": f"Sku-{number}", "rating": generator.randrange(4)}
                for number in generator.sample(range(PRODUCTS), 90)
            ],
        }
        for word in ("áo", "mug", "red bed", "nam nữ", "absent")
    ]
    for metric in (
        {"dcg": {"k": 5}},
        {"dcg": {"normalize": True}},
        {"dcg": {"normalize": True, "unknown_doc_rating": 1}},
        {"precision": {"k": 8, "relevant_rating_threshold": 2}},
        {"precision": {"ignore_unlabeled": True}},
        {"recall": {"k": 20}},
        {"mean_reciprocal_rank": {"relevant_rating_threshold": 3}},
    ):
        ours, theirs = both({"requests": requests, "metric": metric}, "_rank_eval")
        assert ours["metric_score"] == pytest.approx(theirs["metric_score"]), metric
        [name] = metric
        for query, details in theirs["details"].items():
            assert ours["details"][query]["metric_details"][name] == pytest.approx(details["metric_details"][name])
            assert len(ours["details"][query]["unrated_docs"]) == len(details["unrated_docs"])
