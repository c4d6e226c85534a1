"""One installation serves more shops than it may open files.

The long run: SHELFRANK_TEST_SHOPS=2000 SHELFRANK_TEST_PRODUCTS=200 SHELFRANK_TEST_FILES=1024.
"""

import os

import requests

from tests.support.server import Server
from tests.support.services import eventually

SHOPS = int(os.environ.get("SHELFRANK_TEST_SHOPS", "80"))
PRODUCTS = int(os.environ.get("SHELFRANK_TEST_PRODUCTS", "2"))
FILES = int(os.environ.get("SHELFRANK_TEST_FILES", "72"))


class WithFewFiles(Server):
    def command(self):
        return ["sh", "-c", f'ulimit -n {FILES} && exec "$@"', "-", *super().command()]


def test_every_shop_finds_its_own_products():
    with WithFewFiles() as server, requests.Session() as session:
        operator = server.manage("create_operator_key").stdout.strip()

        def call(method, path, key, body=None):
            headers = {"Authorization": f"Bearer {key}"}
            response = session.request(method, f"{server.url}/api/v1/shops{path}", json=body, headers=headers)
            assert response.ok, server.log()
            return response.json()

        shops = [call("POST", "", operator, {"slug": str(number), "language": "en"}) for number in range(SHOPS)]
        for shop in shops:
            products = [{"sku": f"{n}", "name": f"Mug {n}", "brand": shop["slug"]} for n in range(PRODUCTS)]
            call("POST", f"/{shop['slug']}/products", shop["admin_key"], products)
        eventually(lambda: "shelfrank_shops_indexing 0.0" in server.call("GET", "/metrics", operator).text, 600)

        for shop in shops:
            page = call("GET", f"/{shop['slug']}/search?q=mug&facets=brand", shop["search_key"])
            assert page["facets"]["brand"] == [{"value": shop["slug"], "count": PRODUCTS}]
        assert "Too many open files" not in server.log()
