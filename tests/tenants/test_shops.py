import json

import pytest
from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db.models import QuerySet
from django_scopes import ScopeError

from config.errors import Conflict, Refusal
from tenants.models import Membership, Shop
from tenants.shops import delete_shop, set_member

SHOP_MODELS = [model for model in apps.get_models() if any(f.related_model is Shop for f in model._meta.fields)]


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"slug": "Has Space"}, "slug"),
        ({"slug": "_search"}, "slug"),
        ({"slug": "a\n"}, "slug"),
        ({"slug": "a" * 64}, "slug"),
        ({"slug": "a", "language": "fr", "currency": "EUR"}, "language"),
        ({"slug": "a", "currency": "dong"}, "currency"),
        ({"slug": "a", "origins": ["https://shop.example/page"]}, "origins"),
        ({"slug": "a", "product_url_template": "javascript:alert({sku})"}, "product_url_template"),
    ],
)
def test_a_bad_setting_is_refused_by_name(make_shop, fields, field):
    with pytest.raises(Refusal) as refusal:
        make_shop(**fields)
    assert refusal.value.field == field
    assert not Shop.objects.exists()


def test_a_taken_slug_is_refused(shop, make_shop):
    with pytest.raises(Conflict):
        make_shop(shop.slug)


def test_create_shop_prints_keys_and_a_password_that_work(db, client, capsys):
    call_command("create_shop", "123", "--language", "en", "--owner", "Lan@Example.com", "--json")
    printed = json.loads(capsys.readouterr().out)

    shop = client.get("/api/v1/shops/123", headers={"Authorization": f"Bearer {printed['admin_key']}"}).json()
    assert (shop["slug"], shop["currency"]) == ("123", "USD")
    assert User.objects.get(username="lan@example.com").check_password(printed["owner_password"])


def test_create_shop_with_a_bad_owner_creates_nothing(db):
    with pytest.raises(Refusal):
        call_command("create_shop", "may", "--owner", "nobody")
    assert not Shop.objects.exists()


@pytest.mark.parametrize("model", SHOP_MODELS)
def test_a_query_outside_a_shop_scope_raises(model):
    with pytest.raises(ScopeError):
        list(model.objects.all())


def test_deleting_a_shop_removes_all_of_it_and_nothing_else(shop, other_shop, stock, api):
    for each in (shop, other_shop):
        stock(each, [{"sku": "A", "name": "Mug"}])
        api(each).post(f"/api/v1/shops/{each.slug}/synonyms", {"terms": ["mug", "cup"]})
        set_member(each, "both@example.com", Membership.Role.OWNER)
        set_member(each, f"{each.slug}@example.com", Membership.Role.EDITOR)
    index = settings.DATA_DIR / "indexes"
    assert list(index.glob(f"*{shop.uid}*")) or list(index.glob(f"*{shop.uid.hex}*"))

    delete_shop(shop)

    assert [model for model in SHOP_MODELS if QuerySet(model).filter(shop=shop.pk)] == []
    assert [path for path in index.iterdir() if shop.uid.hex in path.name.replace("-", "")] == []
    assert {user.username for user in User.objects.all()} == {"both@example.com", "harbour@example.com"}
    assert api(other_shop).get("/api/v1/shops/harbour/search?q=cup").json()["total"] == 1
