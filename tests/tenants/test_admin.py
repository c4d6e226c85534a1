import re

from django.contrib.auth.models import User

from config import limits
from tenants.models import ApiKey, Membership
from tenants.scope import shop_scope
from tenants.shops import set_member

KEYS, MEMBERS = "/admin/tenants/apikey/", "/admin/tenants/membership/"


def secret_on(response):
    assert "no-store" in response["Cache-Control"]
    return re.search(r'id="secret"[^>]*>([^<]+)', response.text)[1]


def sign_in(client, email, password, **meta):
    return client.post("/admin/login/", {"username": email, "password": password}, **meta).status_code


def test_an_owner_makes_a_key_sees_it_once_and_revokes_it(member, shop, client):
    owner = member(shop, "owner")
    secret = secret_on(owner.post(f"{KEYS}add/", {"shop": shop.pk, "kind": "admin", "name": "ERP"}))
    with shop_scope(shop):
        key = ApiKey.objects.get()
    headers = {"Authorization": f"Bearer {secret}"}
    assert client.get("/api/v1/shops/may", headers=headers).status_code == 200
    assert secret not in owner.get(KEYS).text + owner.get(f"{KEYS}{key.pk}/change/").text

    owner.post(KEYS, {"action": "revoke", "_selected_action": key.pk})
    assert client.get("/api/v1/shops/may", headers=headers).status_code == 401


def test_an_owner_of_one_shop_has_no_more_rights_in_another(member, api, shop, other_shop):
    owner, theirs = member(shop, "owner"), api(other_shop)
    set_member(other_shop, owner.user.username, "viewer")

    for form in ({"shop": other_shop.pk, "kind": "admin"}, {"shop": shop.pk, "kind": "operator"}):
        assert owner.post(f"{KEYS}add/", form).context["errors"]
    owner.post(KEYS, {"action": "revoke", "_selected_action": theirs.key.pk})
    assert theirs.get("/api/v1/shops/harbour").status_code == 200
    assert owner.post(f"/admin/tenants/shop/{other_shop.pk}/change/", {"name": "Mine"}).status_code == 403


def test_a_new_member_signs_in_with_the_password_shown(member, shop, client):
    form = {"shop": shop.pk, "email": "Lan@example.com", "role": "editor"}
    password = secret_on(member(shop, "owner").post(f"{MEMBERS}add/", form))

    assert sign_in(client, "LAN@example.com", password) == 302
    assert client.get("/admin/products/product/").status_code == 200
    assert client.get(MEMBERS).status_code == 403


def test_an_owner_cannot_add_a_strangers_account_or_step_down_alone(member, shop, other_shop):
    owner, stranger = member(shop, "owner"), member(other_shop, "owner")
    added = owner.post(f"{MEMBERS}add/", {"shop": shop.pk, "email": stranger.user.username, "role": "viewer"})
    assert "Ask the operator" in added.text

    with shop_scope(shop):
        own = Membership.objects.get()
    assert "only owner" in owner.post(f"{MEMBERS}{own.pk}/change/", {"role": "viewer"}).text
    assert owner.post(f"{MEMBERS}{own.pk}/delete/", {"post": "yes"}).status_code == 409


def test_guessing_locks_out_that_address_only(shop, client):
    _, password = set_member(shop, "lan@example.com", "owner")
    for attempt in range(limits.LOGIN_ATTEMPTS):
        sign_in(client, "LAN@example.com" if attempt % 2 else "lan@example.com", "guess")

    assert sign_in(client, "lan@example.com", password) == 429
    assert sign_in(client, "lan@example.com", password, REMOTE_ADDR="192.0.2.7") == 302


def test_a_malformed_name_is_just_a_failed_sign_in(db, client):
    assert [sign_in(client, name, "x") for name in ("a\x00b", "a" * 5000, "")] == [200] * 3


def test_a_shut_account_loses_its_session(member, shop):
    owner = member(shop, "owner")
    User.objects.update(is_active=False)
    assert owner.get(KEYS).status_code == 302
    assert owner.get("/api/v1/shops/may/search").status_code == 401
