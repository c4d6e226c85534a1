import pytest
from django.db import OperationalError
from django.test import Client
from django.utils import translation

from tenants import views

SEARCH = "/api/v1/shops/may/search"


def test_a_warm_search_makes_no_query(api, client, shop, stock, django_assert_num_queries, monkeypatch):
    monkeypatch.setattr("config.memo.monotonic", lambda: 0.0)
    stock(shop, [{"sku": "A", "name": "Mug"}])
    keyed = api(shop, "search")

    def search():
        assert keyed.get(SEARCH, {"q": "mug"}).json()["total"] == 1
        assert "Mug" in client.get("/s/may/", {"q": "mug"}).text

    search()
    with django_assert_num_queries(0):
        search()


def test_a_session_reads_but_never_writes_through_the_api(member, shop):
    owner = member(shop, "owner")
    assert owner.get(SEARCH, {"explain": "true"}).status_code == 200
    assert owner.post("/api/v1/shops/may/products", {"sku": "A", "name": "Mug"}, "application/json").status_code == 401


@pytest.mark.parametrize(
    ("path", "keys"),
    [("/api/v1/shops/may/search/", {"error"}), ("/api/none", {"error"}), ("/1/none", {"message", "status"})],
)
def test_an_unknown_path_answers_in_its_protocols_shape(db, client, path, keys):
    response = client.get(path)
    assert (response.status_code, set(response.json())) == (404, keys)


def test_a_wrong_method_is_named(api, shop):
    response = api(shop).delete(SEARCH)
    assert (response.status_code, response.json()["error"]["code"]) == (405, "method_not_allowed")


@pytest.mark.parametrize(
    ("error", "status", "code"),
    [
        (KeyError("private"), 500, "internal_error"),
        (OperationalError("private"), 503, "unavailable"),
        (OSError(28, "private"), 503, "unavailable"),
    ],
)
def test_a_fault_answers_in_json_and_keeps_its_details_in_the_log(db, monkeypatch, caplog, error, status, code):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr(views, "key_caller", fail)
    response = Client(raise_request_exception=False).get(SEARCH)
    assert (response.status_code, response.json()["error"]["code"]) == (status, code)
    assert "private" not in response.text
    assert "private" in caplog.text


def test_an_unknown_host_is_refused_except_by_the_probes(db, client):
    assert "SHELFRANK_ALLOWED_HOSTS" in client.get(SEARCH, HTTP_HOST="other.example").json()["error"]["message"]
    assert client.get("/healthz", HTTP_HOST="other.example").status_code == 200


def test_the_admin_has_a_policy_and_needs_a_csrf_token(db):
    client = Client(enforce_csrf_checks=True)
    assert "script-src 'self' 'unsafe-eval';" in client.get("/admin/login/")["Content-Security-Policy"]
    assert client.post("/admin/login/", {"username": "a", "password": "b"}).status_code == 403


def test_the_chosen_language_applies_to_the_admin_alone(db, client):
    client.post("/admin/language/", {"language": "vi"})
    assert client.get("/admin/login/")["Content-Language"] == "vi"
    assert translation.get_language() == "en"


def test_metrics_are_for_the_operator(api, shop, client):
    api(shop).get(SEARCH)
    assert (client.get("/metrics").status_code, api(shop).get("/metrics").status_code) == (401, 403)
    text = api(None, "operator").get("/metrics").text
    assert 'shelfrank_request_seconds_count{route="api/v1/shops/<slug:slug>/search",status="200"}' in text
    assert "shelfrank_shops 1.0" in text
