import re

from products.repository import ProductRepository
from tenants.models import Shop
from tenants.shops import set_member

SHOPS = "/admin/tenants/shop/"


def cell(page, column):
    return re.findall(rf'<td class="field-{column}\b[^>]*>([^<]*)', page.text)


def test_the_operator_sees_every_shops_size_and_lag(admin_client, shop, other_shop, stock):
    stock(shop, [{"sku": "A", "name": "Mug"}, {"sku": "B", "name": "Cup"}])
    ProductRepository(other_shop).upsert([{"sku": "A", "name": "Not indexed yet"}])
    page = admin_client.get(SHOPS)

    assert cell(page, "products") == ["1", "2"]
    assert [lag == "Up to date" for lag in cell(page, "lag")] == [False, True]
    assert "KB" in cell(page, "index")[1]


def test_the_operator_adds_and_deletes_a_shop(admin_client):
    admin_client.post(
        f"{SHOPS}add/", {"slug": "a", "name": "A", "language": "en", "currency": "USD", "colour": "#000000"}
    )
    delete = f"{SHOPS}{Shop.objects.get().pk}/delete/"
    assert admin_client.get(delete).status_code == 200
    admin_client.post(delete, {"post": "yes"})
    assert not Shop.objects.exists()


def test_an_owner_changes_settings_but_cannot_lift_a_suspension(member, make_shop):
    shop = make_shop("may", suspended=True)
    form = {
        "name": "New",
        "currency": "VND",
        "colour": "#000000",
        "origins": "https://Shop.example/\r\nhttp://localhost:3000",
    }
    member(shop, "owner").post(f"{SHOPS}{shop.pk}/change/", form)

    shop.refresh_from_db()
    assert (shop.name, shop.suspended) == ("New", True)
    assert shop.origins == ["https://shop.example", "http://localhost:3000"]


def test_every_sidebar_link_opens_and_follows_the_chosen_shop(member, shop, other_shop):
    owner = member(other_shop, "owner")
    set_member(shop, owner.user.username, "viewer")

    def links(path):
        return [item["link"] for group in owner.get(path).context["sidebar_navigation"] for item in group["items"]]

    as_owner = links("/admin/")
    assert "/admin/tenants/apikey/?shop=harbour" in as_owner
    assert [link for link in as_owner if owner.get(link).status_code != 200] == []

    links("/admin/?shop=may")
    as_viewer = links("/admin/")
    assert "/admin/relevance/may/" in as_viewer
    assert not any("harbour" in link or "apikey" in link for link in as_viewer)
