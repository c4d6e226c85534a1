"""Two web servers and a worker that share PostgreSQL, Redis and OpenSearch, and no disk."""

from contextlib import ExitStack
from types import SimpleNamespace

import pytest
import requests

from tests.search.backends.relay import Relay
from tests.support.server import Server
from tests.support.services import Redis, eventually


@pytest.fixture(scope="module")
def site(postgres, opensearch_url):
    """Only `second` runs a worker, so whatever is written through `first` is indexed on another machine."""
    with ExitStack() as stack:
        relay = stack.enter_context(Relay(opensearch_url))
        shared = {
            "DATABASE_URL": postgres.new_database_url(),
            "REDIS_URL": stack.enter_context(Redis()).url,
            "OPENSEARCH_URL": relay.url,
            "SHELFRANK_SECRET_KEY": "the same long secret on every server of the installation",
        }
        first = stack.enter_context(Server("--workers", "1", "--only", "web", **shared))
        second = stack.enter_context(Server("--workers", "1", **shared))
        keys = first.create_shop("may", "--language", "vi")
        stack.callback(first.manage, "shell", "-c", _DELETE_SHOP)

        def api(server, method, path, **options):
            return server.call(method, f"/api/v1/shops/may/{path}", keys["admin_key"], **options)

        products = [{"sku": f"A{number:02}", "name": f"Áo thun {'dài ' * (number % 3)}"} for number in range(30)]
        assert api(first, "POST", "products?wait=true", json=products).ok
        yield SimpleNamespace(
            first=first, second=second, relay=relay, api=api, key=keys["admin_key"], url=opensearch_url
        )


_DELETE_SHOP = "from tenants.shops import delete_shop; delete_shop(Shop.objects.get())"


def total(site, q):
    answer = site.api(site.second, "GET", "search", params={"q": q, "verbatim": "true"})
    return answer.json().get("total")


def test_two_servers_serve_one_cursor_while_products_are_written(site):
    skus, params = [], {"q": "áo thun", "size": 7}
    for number, server in enumerate([site.first, site.second] * 2 + [site.first]):
        page = site.api(server, "GET", "search", params=params).json()
        assert page["total"] == 30
        skus += [hit["sku"] for hit in page["hits"]]
        params["cursor"] = page["next_cursor"]
        changes = [{"sku": f"B{number}", "name": "Áo thun"}, {"sku": skus[-1], "name": "Áo thun rất rất rất rất dài"}]
        assert site.api(server, "POST", "products?wait=true", json=changes).ok
    assert (sorted(skus), params["cursor"]) == ([f"A{number:02}" for number in range(30)], None)
    assert total(site, "áo thun") == 35
    assert not [path for server in (site.first, site.second) for path in server.data_dir.glob("indexes/*")]


def test_the_storefront_and_the_dsl_answer(site):
    assert "<mark>thun</mark>" in site.first.call("GET", "/s/may/?q=ao+thun").text
    pit = site.first.call("POST", "/es/may/_pit?keep_alive=1m", site.key).json()["id"]
    body = {"pit": {"id": pit}, "query": {"term": {"sku": "a03"}}, "explain": True}
    [hit] = site.second.call("POST", "/es/_search", site.key, json=body).json()["hits"]["hits"]
    assert (hit["_id"], hit["_explanation"]["value"]) == ("A03", pytest.approx(hit["_score"]))


def test_a_write_made_while_opensearch_is_down_is_searchable_once_it_is_back(site):
    site.relay.stop()
    try:
        refused = site.api(site.first, "GET", "search?q=ao")
        assert site.api(site.first, "POST", "products", json={"sku": "M1", "name": "Mũ len"}).ok
    finally:
        site.relay.start()
    assert (refused.status_code, refused.json()["error"]["code"]) == (503, "unavailable")
    eventually(lambda: total(site, "mũ len") == 1)


def test_a_deleted_index_is_rebuilt_with_no_operator(site):
    before = total(site, "áo")
    uid = site.first.manage("shell", "-v0", "-c", "print(Shop.objects.get().uid.hex)").stdout.strip()
    requests.delete(f"{site.url}/shelfrank-{uid}.*", timeout=60).raise_for_status()
    eventually(lambda: total(site, "áo") == before)
