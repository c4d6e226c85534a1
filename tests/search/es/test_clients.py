"""The official Elasticsearch client and opensearch-py work against a running server."""

from uuid import uuid4

import elasticsearch
import opensearchpy
import pytest

MUGS = [{"sku": f"MUG/{number:02}", "name": f"Enamel mug {number}", "price": 5 + number % 3} for number in range(12)]
MUG = {"match": {"name": "mug"}}
BY_PRICE = [{"price": "desc"}, {"_shard_doc": "asc"}]
IN_ORDER = [mug["sku"] for mug in sorted(MUGS, key=lambda mug: -mug["price"])]


@pytest.fixture(scope="module")
def stocked(server):
    shop = server.create_shop(f"dsl-{uuid4().hex[:8]}")
    products = f"/api/v1/shops/{shop['slug']}/products?wait=true"
    assert server.call("POST", products, shop["admin_key"], json=MUGS).ok
    return shop["slug"], shop["admin_key"]


def walk(search):
    skus, after = [], {}
    while hits := search({"sort": BY_PRICE, "size": 5, **after})["hits"]["hits"]:
        skus += [hit["_id"] for hit in hits]
        after = {"search_after": hits[-1]["sort"]}
    return skus


def test_the_official_client(server, stocked):
    index, key = stocked
    es = elasticsearch.Elasticsearch(f"{server.url}/es", bearer_auth=key, http_compress=True)
    assert es.ping()
    assert es.info()["name"] == "shelfrank"
    [hit] = es.search(index=index, query=MUG, from_=1, size=1, source_includes=["name"], preference="me")["hits"][
        "hits"
    ]
    assert hit["_source"] == {"name": "Enamel mug 1"}
    assert es.explain(index=index, id=hit["_id"], query=MUG)["explanation"]["value"] == pytest.approx(hit["_score"])
    assert es.count(index=index)["count"] == 12
    assert es.indices.analyze(index=index, text="Mugs")["tokens"][0]["token"] == "mugs"
    rated = {"id": "a", "request": {"query": MUG}, "ratings": [{"_index": index, "_id": "MUG/01", "rating": 1}]}
    assert es.rank_eval(index=index, requests=[rated], metric={"mean_reciprocal_rank": {}})["metric_score"] == 0.5

    pit = es.open_point_in_time(index=index, keep_alive="1m")["id"]
    assert walk(lambda body: es.search(pit={"id": pit, "keep_alive": "1m"}, **body)) == IN_ORDER
    assert es.close_point_in_time(id=pit)["num_freed"] == 1

    with pytest.raises(elasticsearch.NotFoundError, match="search_context_missing_exception"):
        es.search(pit={"id": pit})
    with pytest.raises(elasticsearch.BadRequestError, match="Result window is too large"):
        es.search(index=index, from_=9995, size=10)
    with pytest.raises(elasticsearch.AuthorizationException):
        es.search(index="another-shop")
    with pytest.raises(elasticsearch.AuthenticationException):
        es.options(bearer_auth="wrong").search(index=index)


def test_opensearch_py(server, stocked):
    index, key = stocked
    client = opensearchpy.OpenSearch(f"{server.url}/es", headers={"Authorization": f"Bearer {key}"})
    assert client.ping()
    hit = client.search(index=index, body={"query": MUG}, size=1, _source=False)["hits"]["hits"][0]
    explained = client.explain(index=index, id=hit["_id"], body={"query": MUG})
    assert explained["explanation"]["value"] == pytest.approx(hit["_score"])

    pit = client.create_pit(index=index, params={"keep_alive": "1m"})["pit_id"]
    assert walk(lambda body: client.search(body=body | {"pit": {"id": pit}})) == IN_ORDER
    assert client.delete_pit(body={"pit_id": [pit]})["pits"] == [{"pit_id": pit, "successful": True}]

    with pytest.raises(opensearchpy.NotFoundError, match="search_context_missing_exception"):
        client.search(body={"pit": {"id": pit}})
    with pytest.raises(opensearchpy.RequestError, match="script"):
        client.search(index=index, body={"query": {"script": {}}})
    with pytest.raises(opensearchpy.AuthorizationException):
        client.search(index="another-shop")
