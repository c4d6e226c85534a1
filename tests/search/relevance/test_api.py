"""Synonyms and rules over REST: they act on the shop's searches at once, and on no other shop's."""

import pytest

from config import limits
from search.relevance import serializers
from search.relevance.live import live_config
from tests.support.merchandising import found

BASE = "/api/v1/shops/harbour"
SYNONYM = {"terms": ["couch", "sofa"], "one_way": False}
RULE = {"query": "lamp", "pins": [{"sku": "SOFA", "position": 1}], "hide": ["LAMP/1"]}
BOTH = pytest.mark.parametrize(("kind", "body"), [("synonyms", SYNONYM), ("rules", RULE)])


def test_a_synonym_is_added_changed_and_deleted(home, api):
    client = api(home)
    created = client.post(f"{BASE}/synonyms", {"terms": [" couch", "sofa", "SOFA"]})
    url = f"{BASE}/synonyms/{created.json()['id']}"
    assert (created.status_code, created.json()) == (201, {"id": created.json()["id"], **SYNONYM})
    assert found(home, "couch") == ["SOFA"]
    assert client.patch(url, {"one_way": True}).json()["terms"] == ["couch", "sofa"]
    assert client.put(url, {"terms": ["settee", "sofa"]}).json()["one_way"] is False
    assert (found(home, "couch"), found(home, "settee")) == ([], ["SOFA"])
    assert client.get(f"{BASE}/synonyms").json() == {"synonyms": [client.get(url).json()], "next": None}
    assert client.delete(url).status_code == 204
    assert found(home, "settee") == []
    assert client.delete(url).status_code == 404


def test_a_rule_is_added_changed_and_deleted(home, api):
    client, before = api(home), found(home, "lamp")
    url = f"{BASE}/rules/{client.post(f'{BASE}/rules', RULE).json()['id']}"
    assert found(home, "lamp") == ["SOFA", "LAMP/2", "DESK"]
    ended = client.patch(url, {"ends_at": "2020-01-01T07:00:00+07:00"}).json()
    assert (ended["ends_at"], ended["pins"]) == ("2020-01-01T00:00:00Z", RULE["pins"])
    assert found(home, "lamp") == before
    assert client.put(url, {"category": "Living>Lights", "hide": ["LAMP/1"]}).json()["pins"] == []
    assert found(home, "", categories=("Living > Lights",)) == ["LAMP/2"]
    assert client.delete(url).status_code == 204
    assert client.get(f"{BASE}/rules").json() == {"rules": [], "next": None}


@BOTH
def test_what_was_read_can_be_written_back(other_shop, api, kind, body):
    client = api(other_shop)
    stored = client.post(f"{BASE}/{kind}", body).json()
    assert client.put(f"{BASE}/{kind}/{stored['id']}", stored).json() == stored


@BOTH
def test_only_the_shops_admin_key_is_admitted(shop, other_shop, api, kind, body):
    row = api(other_shop).post(f"{BASE}/{kind}", body).json()["id"]
    assert api(other_shop, "search").get(f"{BASE}/{kind}").status_code == 403
    outsider = api(shop)
    assert outsider.post(f"{BASE}/{kind}", body).status_code == 403
    assert outsider.get(f"/api/v1/shops/may/{kind}").json()[kind] == []
    for send in (outsider.get, outsider.put, outsider.patch, outsider.delete):
        assert send(f"/api/v1/shops/may/{kind}/{row}", None if send == outsider.get else body).status_code == 404
    assert len(getattr(live_config(other_shop), kind)) == 1


def test_lists_come_in_pages(other_shop, api, monkeypatch):
    monkeypatch.setattr(serializers, "PAGE_SIZE", 2)
    client = api(other_shop)
    ids = [client.post(f"{BASE}/rules", RULE).json()["id"] for _ in range(3)]
    first = client.get(f"{BASE}/rules").json()
    second = client.get(f"{BASE}/rules", {"after": first["next"]}).json()
    assert ([rule["id"] for rule in first["rules"] + second["rules"]], second["next"]) == (ids, None)
    assert client.get(f"{BASE}/rules", {"after": 10**30}).json()["rules"] == []
    assert client.get(f"{BASE}/rules/{10**30}").status_code == 404


def test_bad_bodies_name_their_field_and_change_nothing(other_shop, api):
    client = api(other_shop)
    pin = {"sku": "A", "position": 1}
    for kind, body, field in [
        ("synonyms", {"terms": ["sofa"]}, "terms"),
        ("synonyms", {"terms": ["sofa", "Sofa"]}, "terms"),
        ("synonyms", {"terms": ["sofa", "!!"]}, "terms"),
        ("synonyms", {"terms": ["sofa", "a\0"]}, "terms.1"),
        ("synonyms", {"terms": "sofa, couch"}, "terms"),
        ("synonyms", {"terms": ["a"] * 1000}, "terms"),
        ("synonyms", {**SYNONYM, "oneway": True}, "oneway"),
        ("rules", {"hide": ["A"]}, "query"),
        ("rules", {"query": "mug"}, "pins"),
        ("rules", {"query": "mug", "pins": [pin], "hide": ["A"]}, "hide"),
        ("rules", {"query": "mug", "pins": [pin, {**pin, "sku": "B"}]}, "pins"),
        ("rules", {"query": "mug", "pins": [{**pin, "position": 0}]}, "pins.0.position"),
        ("rules", {**RULE, "match": "fuzzy"}, "match"),
        ("rules", {**RULE, "starts_at": "2030-01-02T00:00Z", "ends_at": "2030-01-01T00:00Z"}, "ends_at"),
        ("rules", {**RULE, "starts_at": "0001-01-01T00:00+14:00"}, "starts_at"),
        ("rules", [RULE], None),
    ]:
        response = client.post(f"{BASE}/{kind}", body)
        assert (response.status_code, response.json()["error"]["field"]) == (400, field), body
    assert live_config(other_shop).synonyms == live_config(other_shop).rules == ()


def test_a_patch_needs_whole_pins(other_shop, api):
    client = api(other_shop)
    row = client.post(f"{BASE}/rules", RULE).json()["id"]
    assert client.patch(f"{BASE}/rules/{row}", {"pins": [{"sku": "A"}]}).json()["error"]["field"] == "pins.0.position"


@BOTH
def test_a_full_shop_refuses_one_more(other_shop, api, monkeypatch, kind, body):
    monkeypatch.setattr(limits, "SYNONYM_SETS" if kind == "synonyms" else "RULES", 1)
    client = api(other_shop)
    assert [client.post(f"{BASE}/{kind}", body).status_code for _ in range(2)] == [201, 400]
