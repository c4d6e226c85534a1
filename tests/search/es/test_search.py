"""`_search`, `_count`, `_explain` and `_analyze` answer in Elasticsearch's shapes, from one shop only."""

import gzip
import json
from math import log, log10

import pytest

CUP = {"match": {"name": "cốc"}}


def test_an_answer_has_elasticsearchs_shape(es):
    response = es.send("_search", {"query": {"term": {"sku": "m-1"}}})
    assert (response["X-Elastic-Product"], response["Content-Type"]) == ("Elasticsearch", "application/json")
    hits = response.json()["hits"]
    [hit] = hits["hits"]
    assert hits["total"] == {"value": 1, "relation": "eq"}
    assert hits["max_score"] == hit["_score"] == pytest.approx(log(1 + 5.5 / 1.5))
    assert (hit["_index"], hit["_id"]) == ("may", "M-1")
    assert hit["_source"].items() >= {"tenantId": "may", "category": "Bếp > Cốc", "price": 90_000}.items()


def test_filters_never_score_and_a_term_in_must_does(es):
    text = es.scores(CUP)
    tenant = {"term": {"tenantId": "may"}}
    assert es.scores({"bool": {"filter": CUP}}) == dict.fromkeys(text, 0)
    assert es.scores({"bool": {"must": CUP, "filter": tenant}}) == text
    added = log(1 + 0.5 / 6.5)
    assert es.scores({"bool": {"must": [CUP, tenant]}}) == pytest.approx({sku: text[sku] + added for sku in text})


def test_sales_are_added_in_base_ten(es):
    sold = {"field": "sold", "modifier": "log1p", "factor": 0.1}
    ranked = es.scores({"function_score": {"query": CUP, "field_value_factor": sold, "boost_mode": "sum"}})
    assert ranked["M-1"] - ranked["M-2"] == pytest.approx(log10(121) - log10(31))


def test_another_shop_changes_no_hit_and_no_score(es, other_shop, stock, door):
    before = es.scores(CUP)
    stock(other_shop, [{"sku": "M-1", "name": "Cốc cốc"}, {"sku": "X", "name": "Cốc"}])
    assert es.scores(CUP) == before
    assert es.skus(query={"term": {"tenantId": "harbour"}}) == []
    assert es.answer("_count")["count"] == 6
    assert [hit["_id"] for hit in door(other_shop).answer("/_search")["hits"]["hits"]] == ["M-1", "X"]


@pytest.mark.parametrize("path", ["_search", "_count", "_explain/M-1", "_pit?keep_alive=1m", "_rank_eval", "_analyze"])
def test_only_the_shops_admin_key_is_admitted(shop, other_shop, door, client, path):
    assert client.post(f"/es/may/{path}").status_code == 401
    assert door(shop, "search").error(path, status=403).startswith("security_exception")
    assert door(other_shop).error(f"/may/{path}", status=403).startswith("security_exception")


def test_attributes_variants_and_dates(es):
    def variant(*filters):
        return {"bool": {"filter": {"nested": {"path": "variants", "query": {"bool": {"filter": filters}}}}}}

    stocked = {"term": {"variants.in_stock": True}}
    assert es.skus(query={"term": {"attributes.Chất liệu": "Lanh"}}) == ["T-5"]
    assert es.skus(query={"match": {"attributes.Chất liệu": {"query": "Lnah", "fuzziness": 1}}}) == ["T-5"]
    assert es.skus(query={"range": {"attributes.Size": {"gt": "S"}}}) == []
    assert es.skus(query=variant({"term": {"variants.attributes.Size": "L"}}, stocked)) == ["T-5"]
    assert es.skus(query=variant({"term": {"variants.attributes.Size": "S"}}, stocked)) == []
    assert es.skus(query={"range": {"createdAt": {"lt": "now-7d/d"}}}) == ["K-6"]
    assert es.skus(query={"term": {"createdAt": "2020-02-29"}}) == ["K-6"]
    assert es.skus(query={"wildcard": {"sku": "M-*"}}) == ["M-1", "M-2", "M-4"]


@pytest.mark.parametrize(
    ("wanted", "source"),
    [
        (["sku", "price"], {"sku": "T-5", "price": 30_000}),
        ("name", {"name": "Khăn bếp"}),
        ({"includes": ["s*"], "excludes": "status"}, {"sku": "T-5", "sold": 0}),
        ("variants.options.*", {"variants": [{"options": {"Size": "S"}}, {"options": {"Size": "L"}}]}),
        (False, None),
    ],
)
def test_source_filtering(es, wanted, source):
    [hit] = es.hits(query={"ids": {"values": ["T-5"]}}, _source=wanted)
    assert hit.get("_source") == source


def test_search_after_walks_every_sort_once(es):
    for sort in (["_score", "_doc"], [{"price": "desc"}, "sku"], ["brand.keyword", {"_shard_doc": "desc"}]):
        body, walked = {"query": {"bool": {"should": [CUP, {"match_all": {}}]}}, "sort": sort}, []
        while page := es.hits(size=2, **body, **({"search_after": walked[-1]["sort"]} if walked else {})):
            walked += page
        assert walked == es.hits(**body)
        assert len(walked) == 6


def test_search_after_without_a_tiebreaker_skips_the_ties(es):
    assert es.skus(sort=["sold"], search_after=[0]) == ["M-2", "M-1"]


def test_scores_totals_and_the_best_score_follow_the_request(es):
    best = max(es.scores(CUP).values())
    assert es.answer("_search", {"query": CUP, "from": 2})["hits"]["max_score"] == best
    assert set(es.scores(CUP, sort="price").values()) == {None}
    assert es.scores(CUP, sort="price", track_scores=True) == es.scores(CUP)
    assert es.answer("_search", {"track_total_hits": 4})["hits"]["total"] == {"value": 4, "relation": "gte"}
    assert es.answer("_search", {"track_total_hits": 1})["hits"]["total"] == {"value": 1, "relation": "gte"}
    assert "total" not in es.answer("_search", {"track_total_hits": False})["hits"]


def test_url_parameters_override_the_body(es):
    path = "_search?size=1&from=1&sort=price:desc&_source=sku&search_type=dfs_query_then_fetch&preference=me&pretty"
    [hit] = es.answer(path, {"size": 5})["hits"]["hits"]
    assert (hit["_source"], hit["sort"]) == ({"sku": "M-2"}, [120_000])


def test_bodies_as_clients_send_them(es):
    body = json.dumps({"query": CUP}).encode()
    vendor = "application/vnd.elasticsearch+json; compatible-with=9"
    for method, data, headers in (("GET", body, {}), ("POST", gzip.compress(body), {"Content-Encoding": "gzip"})):
        response = es.client.generic(method, "/es/may/_count", data, vendor, headers={"Accept": vendor, **headers})
        assert response.json()["count"] == 3
    assert es.client.get("/es/may/_count").json()["count"] == 6


def test_highlights(es, shop, stock):
    def passages(sku, query, **options):
        [hit] = es.hits(query={"bool": {"must": query, "filter": {"ids": {"values": [sku]}}}}, highlight=options)
        return hit.get("highlight")

    folded, described = {"match": {"name.folded": "coc"}}, {"match": {"description": "cốc"}}
    assert passages("M-1", folded, fields={"name*": {}}) == {"name.folded": ["<em>Cốc</em> sứ trắng"]}
    assert passages("M-1", folded, fields={"name": {}}) is None
    assert passages("M-1", {"prefix": {"name": "tr"}}, fields={"name": {"pre_tags": ["["], "post_tags": ["]"]}}) == {
        "name": ["Cốc sứ [trắng]"]
    }
    assert passages("P/3", described, fields={"description": {}}, encoder="html") == {
        "description": ["Hợp với &lt;b&gt;<em>cốc</em>&lt;/b&gt; sứ cùng bộ"]
    }
    stock(shop, [{"sku": "L", "name": "Dài", "description": "cốc một. " + "hai ba bốn. " * 40 + "năm cốc"}])
    first, last = passages("L", described, fields={"description": {"fragment_size": 20}})["description"]
    assert (first, last[-12:]) == ("<em>cốc</em> một. hai ba bốn.", "<em>cốc</em>")


def test_date_aggregations_carry_their_dates_as_text(es):
    aggs = {"s": {"stats": {"field": "createdAt"}}, "t": {"terms": {"field": "createdAt"}}}
    aggs["r"] = {"range": {"field": "createdAt", "ranges": [{"to": "2021-01-01"}]}}
    found = es.answer("_search", {"query": {"term": {"sku": "K-6"}}, "size": 0, "aggs": aggs})["aggregations"]
    assert found["s"]["min_as_string"] == found["t"]["buckets"][0]["key_as_string"] == "2020-02-29T10:00:00.000Z"
    assert [(bucket["key"], bucket["doc_count"]) for bucket in found["r"]["buckets"]] == [
        ("*-2021-01-01T00:00:00.000Z", 1)
    ]


def figures(explanation):
    found = {explanation["description"].split(",")[0]: explanation["value"]}
    for detail in explanation["details"]:
        found |= figures(detail)
    return found


def test_explain_shows_the_arithmetic_that_ranked(es):
    query = {"match": {"name": "sứ"}}
    answer = es.answer("_explain/P%2F3", {"query": query})
    assert answer["matched"]
    assert answer["explanation"]["description"].startswith("weight(name:sứ")
    assert answer["explanation"]["value"] == pytest.approx(es.scores(query)["P/3"])
    expected = {"boost": 2.2, "n": 3, "N": 6, "freq": 1, "k1": 1.2, "b": 0.75, "dl": 3, "avgdl": 19 / 6}
    assert {name: figures(answer["explanation"])[name] for name in expected} == pytest.approx(expected)
    assert {hit["_id"]: hit["_explanation"] for hit in es.hits(query=query, explain=True)}["P/3"] == answer[
        "explanation"
    ]


def test_explain_says_why_a_product_does_not_match(es):
    answer = es.answer("_explain/M-4", {"query": {"bool": {"must": CUP, "filter": {"term": {"status": "active"}}}}})
    assert not answer["matched"]
    assert "status:active" in json.dumps(answer["explanation"])
    missing = es.send("_explain/none", {"query": CUP})
    assert (missing.status_code, missing.json()["matched"]) == (404, False)


def test_a_request_may_choose_its_similarity(es):
    assert es.scores(CUP, ext={"similarity": {"name": "count"}}) == {"M-1": 1, "M-2": 1, "M-4": 1}
    assert len(set(es.scores(CUP, ext={"similarity": {"b": 0}}).values())) == 1


def test_analyze(es):
    def tokens(**body):
        return [(token["token"], token["start_offset"]) for token in es.answer("_analyze", body)["tokens"]]

    assert tokens(text="Đĩa SỨ") == [("đĩa", 0), ("sứ", 4)]
    assert tokens(text="Đĩa SỨ", field="name.folded") == [("dia", 0), ("su", 4)]
    assert tokens(text=["Steel Kettles"], analyzer="stems") == [("steel", 0), ("kettl", 6)]
    assert tokens(text="TS 1", field="sku") == [("ts 1", 0)]


def test_the_default_pivot_follows_the_catalogue(es, shop, stock):
    popular = {"rank_feature": {"field": "sold"}}
    assert es.scores(popular) == pytest.approx({"M-1": 1200 / 1800, "M-2": 300 / 900})
    stock(shop, [{"sku": "M-2", "sold": 1200}])
    assert es.scores(popular) == {"M-1": 0.5, "M-2": 0.5}
