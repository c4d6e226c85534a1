import gzip

import pytest

from tests.support.server import Server, ShopClient

SEARCH = "search?q=cup&facets=brand,price&explain=true"


@pytest.fixture(scope="module")
def original(server, tmp_path_factory):
    shop = ShopClient(server, "backup")
    products = [{"sku": f"Ấ/{n}", "name": "Mug " * (n % 4 + 1), "price": n + 0.25, "sold": n % 3} for n in range(30)]
    shop.call("POST", "products?wait=true", json=products)
    shop.call("DELETE", "products/Ấ/3?wait=true")
    shop.call("POST", "synonyms?wait=true", json={"terms": ["mug", "cup"]})
    path = tmp_path_factory.mktemp("backup") / "shops.jsonl.gz"
    server.manage("backup", path)
    return shop, path


def test_a_backup_restores_to_the_same_results_on_the_other_database(original, postgres_url):
    shop, path = original
    expected = shop.call("GET", SEARCH).json()
    damaged = path.with_name("damaged.gz")
    damaged.write_bytes(path.read_bytes()[:-20])

    with Server(DATABASE_URL="" if "DATABASE_URL" in shop.server.variables else postgres_url) as copy:
        assert "is damaged" in copy.manage("restore", damaged, check=False).stderr
        copy.manage("restore", path)

        restored = copy.call("GET", f"/api/v1/shops/backup/{SEARCH}", shop.key).json()
        assert restored["total"] == 29
        assert (restored["hits"], restored["facets"]) == (expected["hits"], expected["facets"])
        assert copy.call("POST", "/api/v1/shops/backup/products", shop.key, json={"sku": "new", "name": "Jug"}).ok


def test_a_backup_is_private_and_never_overwrites_data(original, server):
    shop, path = original
    assert path.stat().st_mode & 0o077 == 0
    assert shop.key.encode() not in gzip.decompress(path.read_bytes())
    assert "has shops" in server.manage("restore", path, check=False).stderr
