"""A program can onboard shops, and may repeat any request whose answer it lost."""

import pytest
from django.contrib.auth.models import User

from tenants.api import serializers
from tenants.models import Shop

SHOPS = "/api/v1/shops"


@pytest.fixture
def operator(api):
    return api(None, "operator")


def status_with(client, secret, path):
    return client.get(path, headers={"Authorization": f"Bearer {secret}"}).status_code


def test_creating_a_shop_twice_gives_one_shop_and_the_same_keys(operator, client):
    body = {"slug": "42", "name": "Forty-two", "language": "en", "origins": ["https://shop.example"]}
    first, second = operator.post(SHOPS, body), operator.post(SHOPS, body)

    assert (first.status_code, second.status_code) == (201, 200)
    assert first.json() == second.json()
    assert len(operator.get(f"{SHOPS}/42/keys").json()["keys"]) == 2
    assert status_with(client, first.json()["admin_key"], f"{SHOPS}/42/keys") == 200
    assert operator.post(SHOPS, body | {"name": "Another"}).status_code == 409


def test_a_repeat_does_not_reveal_keys_to_another_caller(operator, api):
    operator.post(SHOPS, {"slug": "a"})
    assert api(None, "operator").post(SHOPS, {"slug": "a"}).json()["admin_key"] is None


def test_shops_are_listed_in_pages(operator, make_shop, monkeypatch):
    monkeypatch.setattr(serializers, "PAGE_SIZE", 2)
    for slug in "cab":
        make_shop(slug)
    first = operator.get(SHOPS).json()
    second = operator.get(SHOPS, {"after": first["next"]}).json()
    assert [shop["slug"] for shop in first["shops"] + second["shops"]] == ["a", "b", "c"]
    assert second["next"] is None


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"origin": []}, "origin"),
        ({"slug": "new"}, "slug"),
        ({"language": "en"}, "language"),
        ({"name": "a\x00"}, "name"),
        ({"name": "New", "origins": ["shop.example"]}, "origins"),
        ({"colour": "red;"}, "colour"),
        ([], None),
    ],
)
def test_a_bad_change_names_the_field_and_changes_nothing(operator, shop, body, field):
    before = operator.get(f"{SHOPS}/may").json()
    response = operator.patch(f"{SHOPS}/may", body)
    assert (response.status_code, response.json()["error"]["field"]) == (400, field)
    assert operator.get(f"{SHOPS}/may").json() == before


def test_only_the_operator_suspends_and_deletes(operator, api, shop, client):
    admin = api(shop)
    assert admin.patch(f"{SHOPS}/may", {"origins": ["*"]}).json()["origins"] == ["*"]
    assert admin.patch(f"{SHOPS}/may", {"suspended": False}).status_code == 403
    assert admin.delete(f"{SHOPS}/may").status_code == 403
    assert admin.get(SHOPS).status_code == 403

    operator.patch(f"{SHOPS}/may", {"suspended": True})
    assert admin.get(f"{SHOPS}/may/keys").json()["error"]["code"] == "suspended"
    assert client.get("/s/may/").status_code == 404

    assert operator.delete(f"{SHOPS}/may").status_code == 204
    assert not Shop.objects.exists()
    assert admin.get(f"{SHOPS}/may/keys").status_code == 401


def test_a_key_is_shown_once_and_can_be_revoked(api, shop, client):
    admin = api(shop)
    made = admin.post(f"{SHOPS}/may/keys", {"kind": "admin", "name": "ERP"}).json()
    assert status_with(client, made["key"], f"{SHOPS}/may") == 200
    assert made["key"] not in admin.get(f"{SHOPS}/may/keys").text

    assert [admin.delete(f"{SHOPS}/may/keys/{made['id']}").status_code for _ in range(2)] == [204, 204]
    assert status_with(client, made["key"], f"{SHOPS}/may") == 401


def test_an_idempotency_key_makes_one_key(api, shop):
    admin = api(shop)
    first, repeat, other = (
        admin.post(f"{SHOPS}/may/keys", {"kind": "search"}, headers={"Idempotency-Key": token}).json()
        for token in "aab"
    )
    assert first == repeat
    assert first["key"] != other["key"]


def test_a_shop_cannot_make_an_operator_key_or_touch_another_shops_rows(api, shop, other_shop):
    admin, theirs = api(shop), api(other_shop)
    member = theirs.post(f"{SHOPS}/harbour/members", {"email": "a@example.com", "role": "viewer"}).json()

    assert admin.post(f"{SHOPS}/may/keys", {"kind": "operator"}).status_code == 400
    assert admin.delete(f"{SHOPS}/may/keys/{theirs.key.pk}").status_code == 404
    assert admin.patch(f"{SHOPS}/may/members/{member['id']}", {"role": "owner"}).status_code == 404


def test_adding_a_member_twice_gives_the_same_password(api, shop):
    admin, body = api(shop), {"email": "Lan@example.com", "role": "owner"}
    first, second = admin.post(f"{SHOPS}/may/members", body), admin.post(f"{SHOPS}/may/members", body)
    assert (first.status_code, second.status_code) == (201, 200)
    assert first.json() == second.json()
    assert User.objects.get(username="lan@example.com").check_password(first.json()["password"])


def test_only_the_operator_adds_an_account_that_another_shop_made(api, operator, shop, other_shop):
    body = {"email": "lan@example.com", "role": "editor"}
    api(other_shop).post(f"{SHOPS}/harbour/members", body)

    assert api(shop).post(f"{SHOPS}/may/members", body).status_code == 409
    assert operator.post(f"{SHOPS}/may/members", body).json()["password"] is None


def test_a_shop_keeps_its_last_owner(api, shop):
    admin = api(shop)
    owner = admin.post(f"{SHOPS}/may/members", {"email": "a@example.com", "role": "owner"}).json()
    url = f"{SHOPS}/may/members/{owner['id']}"
    assert (admin.patch(url, {"role": "viewer"}).status_code, admin.delete(url).status_code) == (409, 409)

    admin.post(f"{SHOPS}/may/members", {"email": "b@example.com", "role": "owner"})
    assert admin.delete(url).status_code == 204
    assert not User.objects.filter(username="a@example.com").exists()
