"""Writes are all or nothing, keep the fields that they leave out, may be repeated, and stay in their shop."""

import pytest

from config import limits
from products import outbox
from products.repository import ProductRepository

URL = "/api/v1/shops/may/products"
SHIRT = {
    "sku": "TS/001",
    "name": "Áo thun",
    "brand": "Mây",
    "category": "Áo > Áo thun",
    "price": 199000,
    "sold": 12,
    "attributes": {"Chất liệu": ["Cotton"]},
    "metadata": {"badge": {"new": True}},
    "variants": [{"sku": "TS-M", "options": {"Size": "M"}, "price": 199000, "stock": 5}],
}


@pytest.fixture
def admin(api, shop):
    client = api(shop)
    assert client.post(URL, SHIRT).json() == {"created": 1, "updated": 0, "unchanged": 0}
    return client


def test_a_product_reads_back_and_can_be_sent_again_unchanged(admin):
    product = admin.get(f"{URL}/TS/001").json()
    assert {name: product[name] for name in SHIRT if name != "variants"} == {
        name: value for name, value in SHIRT.items() if name != "variants"
    }
    assert product["variants"][0].items() >= SHIRT["variants"][0].items()
    assert admin.post(URL, [product]).json()["unchanged"] == 1
    assert admin.put(f"{URL}/TS/001", product).json() == product


def test_post_and_patch_keep_what_they_leave_out_and_put_does_not(admin):
    admin.post(URL, {"sku": "TS/001", "brand": "Gió"})
    patched = admin.patch(f"{URL}/TS/001", {"list_price": 12.5, "category": None}).json()
    assert [patched[name] for name in ("brand", "sold", "list_price", "category")] == ["Gió", 12, 12.5, None]
    put = admin.put(f"{URL}/TS/001", {"name": "Áo"}).json()
    assert (put["brand"], put["sold"], put["variants"], put["created_at"]) == (None, 0, [], patched["created_at"])
    assert admin.put(f"{URL}/new", {"name": "Quần"}).status_code == 201
    assert admin.patch(f"{URL}/absent", {"name": "Quần"}).status_code == 404


def test_an_id_survives_changes_and_is_never_reused(admin, shop):
    repository = ProductRepository(shop)
    first = repository.get("TS/001").id
    admin.put(f"{URL}/TS/001", {"name": "Áo"})
    assert repository.get("TS/001").id == first
    assert admin.delete(f"{URL}/TS/001").status_code == 204
    admin.post(URL, SHIRT)
    assert [product_id for _, product_id in outbox.pending(shop, 10)] == [first] * 3 + [repository.get("TS/001").id]
    assert repository.get("TS/001").id > first


def nested(depth):
    return {"a": nested(depth - 1)} if depth else 1


@pytest.mark.parametrize(
    ("bad", "field"),
    [
        ({"sku": " "}, "sku"),
        ({"name": "a\0b"}, "name"),
        ({"name": "x" * 1001}, "name"),
        ({"name": ["Áo"]}, "name"),
        ({"price": -1}, "price"),
        ({"price": "NaN"}, "price"),
        ({"price": 1e300}, "price"),
        ({"price": True}, "price"),
        ({"sold": -1}, "sold"),
        ({"stock": 1.5}, "stock"),
        ({"stock": 10**18}, "stock"),
        ({"status": "draft"}, "status"),
        ({"url": "javascript:alert(1)"}, "url"),
        ({"image_url": "//elsewhere.example/a.png"}, "image_url"),
        ({"created_at": "0001-01-01T00:00:00+07:00"}, "created_at"),
        ({"attributes": {"Size": {"a": 1}}}, "attributes"),
        ({"metadata": nested(20)}, "metadata"),
        ({"metadata": {"a": "x" * 20_000}}, "metadata"),
        ({"variants": [{}, {"price": "free"}]}, "variants[1].price"),
        ({"variants": [{"cost": 1}]}, "variants[0].cost"),
        ({"prise": 1}, "prise"),
    ],
)
def test_one_bad_product_is_named_and_stops_the_whole_list(api, shop, bad, field):
    response = api(shop).post(URL, [{"sku": "A", "name": "Áo"}, {"sku": "B", "name": "Quần", **bad}])
    assert (response.status_code, response.json()["error"]["field"]) == (400, f"[1].{field}")
    assert ProductRepository(shop).count() == 0


def test_a_new_product_needs_a_name_and_a_list_has_a_limit(admin):
    assert admin.post(URL, {"sku": "new", "price": 1}).json()["error"]["field"] == "name"
    assert admin.post(URL, [{}] * (limits.BATCH_PRODUCTS + 1)).status_code == 413
    assert admin.post(f"{URL}?wait=perhaps", {"sku": "new", "name": "x"}).json()["error"]["field"] == "wait"
    assert admin.get(URL).json()["total"] == 1


def test_pages_cover_every_product_once(admin):
    admin.post(URL, [{"sku": f"P{number}", "name": "x"} for number in range(5)])
    seen, after = [], ""
    while after is not None:
        page = admin.get(URL, {"size": 2, "after": after}).json()
        seen, after = seen + [product["sku"] for product in page["products"]], page["next"]
    assert seen == ["P0", "P1", "P2", "P3", "P4", "TS/001"]


def test_bulk_delete_and_sales_may_be_repeated(admin):
    order = {"order_id": 7, "items": [{"sku": "TS-M", "quantity": 2}, {"sku": "TS/001"}, {"sku": "gone"}]}
    answers = [admin.post("/api/v1/shops/may/sales", order).json() for _ in range(2)]
    assert answers == [{"counted": True, "unknown_skus": ["gone"]}, {"counted": False, "unknown_skus": []}]
    assert admin.get(f"{URL}/TS/001").json()["sold"] == 15
    assert [admin.post(f"{URL}:delete", {"skus": ["TS/001", "gone"]}).json()["deleted"] for _ in range(2)] == [1, 0]


def test_shops_share_skus_and_order_ids_but_no_data(admin, api, shop, other_shop):
    theirs = api(other_shop)
    assert theirs.get(f"{URL}/TS/001").status_code == api(shop, "search").get(URL).status_code == 403
    theirs.post("/api/v1/shops/harbour/products", {"sku": "TS/001", "name": "Tee"})
    order = {"order_id": "1", "items": [{"sku": "TS-M"}]}
    assert theirs.post("/api/v1/shops/harbour/sales", order).json()["unknown_skus"] == ["TS-M"]
    assert admin.post("/api/v1/shops/may/sales", order).json()["counted"]
    theirs.post("/api/v1/shops/harbour/products:delete", ["TS/001"])
    assert admin.get(f"{URL}/TS/001").json()["name"] == "Áo thun"
    assert list(ProductRepository(other_shop).records([ProductRepository(shop).get("TS/001").id])) == []


def test_wait_answers_once_searches_see_the_write(admin):
    admin.post(f"{URL}?wait=true", {"sku": "Q", "name": "Quần jean"})
    assert [hit["sku"] for hit in admin.get("/api/v1/shops/may/search", {"q": "jean"}).json()["hits"]] == ["Q"]
