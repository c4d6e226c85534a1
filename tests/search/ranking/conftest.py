import pytest


class Shopper:
    """One shop, stocked and searched through the API. A product is a name, or a dict of its fields."""

    def __init__(self, client, products):
        self._client = client
        rows = [{"sku": sku, **({"name": row} if isinstance(row, str) else row)} for sku, row in products.items()]
        self.post("products?wait=true", rows)

    def post(self, path, body):
        response = self._client.post(f"/api/v1/shops/corner/{path}", body)
        assert response.status_code < 300, response.content

    def get(self, path, status=200, **params):
        response = self._client.get(f"/api/v1/shops/corner/{path}", params)
        assert response.status_code == status, response.content
        return response.json()

    def page(self, q, **params):
        return self.get("search", q=q, **params)

    def skus(self, q, **params):
        return [hit["sku"] for hit in self.page(q, **params)["hits"]]

    def marked(self, q, **params):
        return self.page(q, **params)["hits"][0]["highlight"]["name"]

    def walk(self, q, size):
        skus, cursor = [], ""
        while cursor is not None:
            page = self.page(q, size=size, cursor=cursor)
            skus, cursor = skus + [hit["sku"] for hit in page["hits"]], page["next_cursor"]
        return skus


@pytest.fixture
def english(make_shop, api):
    return lambda products: Shopper(api(make_shop("corner", language="en", currency="USD")), products)


@pytest.fixture
def vietnamese(make_shop, api):
    return lambda products: Shopper(api(make_shop("corner", language="vi", currency="VND")), products)
