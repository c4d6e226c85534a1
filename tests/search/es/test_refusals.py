"""What we do not support is refused by name, input past a limit is refused, and no body causes a 500."""

import gzip
import os
from copy import deepcopy

from config import limits
from tests.search.dsl.generator import Generator

CUP = {"match": {"name": "cốc"}}


def nested(depth):
    return {"bool": {"must": nested(depth - 1)}} if depth > 1 else CUP


QUERIES = [
    ({"script": {"script": "1"}}, "[script] is not supported"),
    ({"query_string": {"query": "a"}}, "[query_string] is not supported"),
    ({"wildcard": {"name": "*ốc"}}, "leading wildcard"),
    ({"match": {"name": {"query": "a", "cutoff_frequency": 1}}}, "does not support [cutoff_frequency]"),
    ({"match": {"nmae": "a"}}, "no field [nmae]"),
    ({"match": {"name": "a", "brand": "b"}}, "exactly one field"),
    ({"match": {"name": {"query": "a", "fuzziness": 3}}}, "[fuzziness]"),
    ({"match": {"name": {"query": "a b", "minimum_should_match": "most"}}}, "[minimum_should_match]"),
    ({"match": {"name": {"query": "a", "boost": "NaN"}}}, "boost"),
    ({"match": {"name": "a" * (limits.DSL_TEXT_CHARACTERS + 1)}}, f"<= {limits.DSL_TEXT_CHARACTERS}"),
    ({"match": {"name": "a " * limits.DSL_CLAUSES}}, "too_many_clauses"),
    ({"match_phrase": {"words": "a b"}}, "keeps no positions"),
    ({"multi_match": {"query": "a", "type": "bool_prefix"}}, "bool_prefix"),
    ({"multi_match": {"query": "a", "type": "cross_fields", "fuzziness": 1}}, "[fuzziness]"),
    ({"terms": {"sku": {"index": "harbour", "id": "1", "path": "sku"}}}, "lookup"),
    ({"terms": {"sku": ["a"] * (limits.DSL_TERMS + 1)}}, str(limits.DSL_TERMS)),
    ({"term": {"price": "cheap"}}, "[price]"),
    ({"term": {"variants.price": 1}}, "[nested]"),
    ({"range": {"updatedAt": {"gte": "now-1fortnight"}}}, "now-1fortnight"),
    ({"range": {"updatedAt": {"gte": "now", "time_zone": "../x"}}}, "[time_zone]"),
    ({"bool": {"should": [CUP] * limits.DSL_CLAUSES}}, "too_many_clauses"),
    (nested(limits.DSL_DEPTH + 1), f"more than {limits.DSL_DEPTH} deep"),
    ({"function_score": {"script_score": {}}}, "[script_score]"),
    ({"function_score": {"functions": [{"random_score": {}}]}}, "[random_score]"),
    ({"function_score": {"field_value_factor": {"field": "price"}}}, "price"),
    ({"function_score": {"field_value_factor": {"field": "sold", "modifier": "log"}}}, "sold"),
    ({"function_score": {"functions": [{"weight": 3e38}] * 20}}, "overflow"),
    ({"nested": {"path": "variants", "query": {"match_all": {}}}}, "[score_mode]"),
]
BODIES = [
    ({"from": 9995, "size": 10}, "from + size must be less than or equal to: [10000] but was [10005]"),
    ({"scroll": "1m"}, "_pit"),
    ({"collapse": {"field": "sku"}}, "[collapse]"),
    ({"sort": ["name"]}, "Use [name.keyword]"),
    ({"sort": [{"_script": {}}]}, "[_script]"),
    ({"sort": [{"price": {"mode": "avg"}}]}, "[mode]"),
    ({"search_after": [1]}, "[sort] has 0"),
    ({"sort": "price", "search_after": [1], "from": 1}, "[from] must be 0"),
    ({"highlight": {"fields": {"name": {"type": "fvh"}}}}, "[type]"),
    ({"aggs": {"a": {"histogram": {"field": "price"}}}}, "[histogram]"),
    ({"aggs": {"a": {"terms": {"field": "tags"}, "aggs": {}}}}, "Sub-aggregations"),
    ({"aggs": {"a": {"terms": {"field": "brand"}}}}, "Use [brand.keyword]"),
    ({"aggs": {key: {"terms": {"field": "sku", "size": limits.DSL_BUCKETS}} for key in "ab"}}, "may add up to"),
    ({"explain": True, "size": 10_000, "query": nested(10)}, "Lower [size]"),
    ({"pit": {"id": "made-up"}}, "[pit] is not valid"),
    ([], "JSON object"),
]
ODD_VALUES = [None, True, 0, -1, 0.5, 1e-320, 3e38, 1e308, 2**63, 10**400, "", " ", "\0", "*", "NaN", "now", "9" * 5000]
ODD_VALUES += ["_id", "id", "in_stock", "updatedAt", "words", "attributes.", "variants.price", "[", "٣", "\U0010ffff"]
ODD_VALUES += [[], {}, [[]], [None], {"": {}}, CUP, [CUP]]


def test_each_refusal_names_its_cause(es):
    for body, cause in [({"query": query}, cause) for query, cause in QUERIES] + BODIES:
        assert cause in es.error("_search", body)
    assert es.skus(query=nested(limits.DSL_DEPTH))
    assert es.skus(**{"from": 9990, "size": 10}) == []


def test_paths_methods_and_parameters(es):
    assert "_pit" in es.error("_search?scroll=1m")
    assert "_pit" in es.error("/_search/scroll")
    assert "[q]" in es.error("_search?q=cốc")
    assert "scan" in es.error("_search?search_type=scan")
    assert "[size]" in es.error("_count", {"size": 1})
    assert "/api/v1/" in es.error("_doc/1", status=404, method="put")
    assert "GET or POST" in es.error("_search", status=405, method="delete")
    assert "[french]" in es.error("_analyze", {"text": "a", "analyzer": "french"})
    rated = {"id": "a", "request": {}, "ratings": [{"_index": "harbour", "_id": "M-1", "rating": 1}]}
    assert "[_index] may" in es.error("_rank_eval", {"requests": [rated], "metric": {"dcg": {}}})
    assert "[err]" in es.error("_rank_eval", {"requests": [rated], "metric": {"err": {}}})


def test_bodies_that_are_too_large_or_not_json(es):
    raw, zipped = {"content_type": "application/json"}, {"headers": {"Content-Encoding": "gzip"}}
    too_large = b" " * (limits.DSL_BODY_BYTES + 1)
    assert "1 MB" in es.error("_search", too_large, 413, **raw)
    assert "1 MB" in es.error("_search", gzip.compress(too_large * 5), 413, **raw, **zipped)
    assert "gzip" in es.error("_search", b"{}", **raw, **zipped)
    for body in (b"{", b"\xff", b'{"query": "\\ud800"}', b"[" * 100_000):
        assert es.error("_search", body, **raw).startswith("x_content_parse_exception")


def places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def test_no_damaged_request_causes_a_500_or_a_score_that_is_not_a_number(es):
    generator, statuses = Generator(4), []
    extras = {"from": 0, "explain": True, "_source": ["name", "variants.*"], "highlight": {"fields": {"name": {}}}}
    extras |= {"ext": {"similarity": {"k1": 1, "b": 1}}, "track_total_hits": 3}
    for _ in range(int(os.environ.get("SHELFRANK_TEST_DSL_QUERIES", "150")) * 4):
        body = {"query": generator.query(2), **deepcopy(generator.sometimes(0.15, **extras))}
        body |= generator.sometimes(0.2, aggs={"a": generator.aggregation()})
        if generator.random() < 0.2:
            body |= {"sort": ["_score", *generator.sort()[-2:]], "search_after": [1.5, 1, "m"]}
        holder, key = generator.choice(list(places(body)))
        odd = deepcopy(generator.choice(ODD_VALUES))
        if isinstance(holder, dict) and isinstance(odd, str) and generator.random() < 0.4:
            holder[odd] = holder.pop(key)
        else:
            holder[key] = odd
        response = es.send("_search", body)
        statuses.append(response.status_code)
        if response.status_code == 200:
            assert all(hit["_score"] >= 0 for hit in response.json()["hits"]["hits"] if "sort" not in hit), body
    assert set(statuses) == {200, 400}
