import pytest

PRODUCTS = [
    {"sku": "M-1", "name": "Cốc sứ trắng", "brand": "Gốm Việt", "price": 90_000, "sold": 1200, "category": "Bếp > Cốc"},
    {"sku": "M-2", "name": "Cốc sứ xanh", "brand": "Gốm Việt", "price": 120_000, "sold": 300, "category": "Bếp > Cốc"},
    {"sku": "P/3", "name": "Đĩa sứ lớn", "description": "Hợp với <b>cốc</b> sứ cùng bộ", "price": 350_000},
    {"sku": "M-4", "name": "Cốc thủy tinh cao", "price": 60_000, "status": "inactive", "tags": ["cũ"]},
    {
        "sku": "T-5",
        "name": "Khăn bếp",
        "attributes": {"Chất liệu": ["Lanh"]},
        "variants": [
            {"sku": "T-5-S", "options": {"Size": "S"}, "price": 30_000, "stock": 0},
            {"sku": "T-5-L", "options": {"Size": "L"}, "price": 50_000, "stock": 7},
        ],
    },
    {"sku": "K-6", "name": "Kệ gỗ đặt làm", "created_at": "2020-02-29T10:00:00Z"},
]


class Door:
    """Calls /es/ with a shop's admin key."""

    def __init__(self, client, slug):
        self.client, self.slug = client, slug

    def send(self, path, body=None, method="post", **options):
        url = f"/es{path}" if path.startswith("/") else f"/es/{self.slug}/{path}"
        return getattr(self.client, method)(url, {} if body is None else body, **options)

    def answer(self, path, body=None, **options):
        response = self.send(path, body, **options)
        assert response.status_code == 200, response.content
        return response.json()

    def error(self, path, body=None, status=400, **options):
        response = self.send(path, body, **options)
        assert (response.status_code, response.json().get("status")) == (status, status), response.content
        error = response.json()["error"]
        assert error["root_cause"] == [{"type": error["type"], "reason": error["reason"]}]
        return f"{error['type']}: {error['reason']}"

    def hits(self, **body):
        return self.answer("_search", body)["hits"]["hits"]

    def skus(self, **body):
        return [hit["_id"] for hit in self.hits(**body)]

    def scores(self, query, **body):
        return {hit["_id"]: hit["_score"] for hit in self.hits(query=query, **body)}


@pytest.fixture
def door(api):
    return lambda shop, kind="admin": Door(api(shop, kind), shop.slug)


@pytest.fixture
def es(shop, stock, door):
    stock(shop, PRODUCTS)
    return door(shop)
