"""Walks every URL pattern with every method, as each caller who must not get in.

A new pattern is closed to all of them until it is named in one of the lists below.
"""

import re

import pytest
from django.apps import apps
from django.contrib.contenttypes.models import ContentType
from django.db.models import QuerySet
from django.test import Client
from django.urls import URLResolver, get_resolver, resolve

from products.models import ImportJob
from search.relevance.models import Run
from tenants.models import Shop

PRIVATE = "zebrawood"  # in the name of everything that only the shop's members may see
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")

PUBLIC = r"GET /(s/may/.*|demo/.*|healthz|api/schema|api/docs|)|POST /s/may/click|\w+ /admin/(login|logout|language)/"
FOR_SEARCH_KEYS = r"GET /api/v1/shops/may/(search|suggest)|POST /api/v1/shops/may/events|\w+ /1/.*"
# Pages that name no shop and no row: each member sees their own shops there.
FOR_ANY_MEMBER = r"\w+ /admin/(|search/|jsi18n/|password_change/(done/)?|\w+/|\w+/\w+/(add/)?)"
FOR_VIEWERS = (
    r"GET /admin/(?!auth/|tenants/(apikey|membership)/).*|GET /api/v1/shops/may/(search|suggest)"
    r"|\w+ /admin/.*/(history/|export\.csv)"  # these only read, whatever the method
)
# Routes whose parameters name no row.
EXAMPLES = {
    "admin/^(?P<app_label>": "admin/tenants/",
    "admin/(?P<url>": "admin/nothing",
    "es/(?P<path>": "es/may/_bulk",
    "admin/products/product/^export": "admin/products/product/export.csv",
    "demo/": "demo/pictures/mug/ffffff.svg",
}


def routes(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + str(pattern.pattern)
        yield from routes(pattern.url_patterns, route) if isinstance(pattern, URLResolver) else [route]


def rows_of(shop):
    owned = [model for model in apps.get_models() if any(f.related_model is Shop for f in model._meta.fields)]
    rows = {model._meta.model_name: QuerySet(model).filter(shop=shop).order_by("pk") for model in owned}
    return rows | {"shop": Shop.objects.filter(pk=shop.pk)}


def paths(shop, user):
    """One path for each route, leading to a row that exists in the shop."""
    ids = {name: rows.first().pk for name, rows in rows_of(shop).items() if rows.exists()} | {"user": user.pk}
    ids |= {"keys": ids["apikey"], "members": ids["membership"], "imports": ids["importjob"], "r": shop.pk}
    ids |= {"synonyms": ids["synonym"], "rules": ids["rule"], "evaluation": ids["run"], "tune": ids["run"] + 1}
    values = {"slug": shop.slug, "sku": "HIDDEN", "content_type_id": ContentType.objects.get_for_model(Shop).pk}
    for route in routes(get_resolver().url_patterns):
        row = next((ids[part] for part in reversed(route.split("/")) if part in ids), None)
        path = next((example for start, example in EXAMPLES.items() if route.startswith(start)), None)
        path = path or re.sub(r"<(?:\w+:)?(\w+)>", lambda name, row=row: str(values.get(name[1], row)), route)
        assert "None" not in path, f"Give {route} a row to lead to."
        assert resolve(f"/{path}").route == route.replace("/^", "/"), f"{path} does not lead to {route}."
        yield f"/{path}"


@pytest.fixture
def owner(shop, stock, api, member):
    stock(shop, [{"sku": "HIDDEN", "name": PRIVATE, "status": "inactive"}, {"sku": "SHOWN", "name": "Mug"}])
    admin = api(shop)
    for path, body in {
        "synonyms": {"terms": [PRIVATE, "timber"]},
        "rules": {"query": PRIVATE, "hide": ["HIDDEN"]},
        "keys": {"kind": "search", "name": PRIVATE},
        "members": {"email": f"{PRIVATE}@example.com", "role": "editor"},
    }.items():
        assert admin.post(f"/api/v1/shops/may/{path}", body).status_code == 201
    ImportJob(shop=shop, file_names=[f"{PRIVATE}.csv"], state=ImportJob.State.CHECKED, dry_run=True).save()
    for kind in (Run.Kind.EVALUATION, Run.Kind.TUNING):
        Run(shop=shop, kind=kind, version=0).save()
    return member(shop, "owner")


@pytest.mark.parametrize("caller", ["stranger", "search key", "viewer", "other owner", "other admin key"])
def test_no_url_lets_the_wrong_caller_in(caller, owner, shop, other_shop, api, member):
    client, allowed = {
        "stranger": lambda: (Client(), [PUBLIC]),
        "search key": lambda: (api(shop, "search"), [PUBLIC, FOR_SEARCH_KEYS]),
        "viewer": lambda: (member(shop, "viewer"), [PUBLIC, FOR_ANY_MEMBER, FOR_VIEWERS]),
        "other owner": lambda: (member(other_shop, "owner"), [PUBLIC, FOR_ANY_MEMBER]),
        "other admin key": lambda: (api(other_shop), [PUBLIC, r"\w+ /(1/.*|es/(_[\w/]+)?)"]),
    }[caller]()

    def state():
        return {name: list(rows.values()) for name, rows in rows_of(shop).items()}

    before, faults = state(), []
    for path in paths(shop, owner.user):
        for method in METHODS:
            response = client.generic(method, f"{path}?shop=may", "{}", "application/json")
            request, status = f"{method} {path}", response.status_code
            # A redirect to the sign-in page is a refusal, and one to a page below this one is judged there.
            refused = status in (401, 403, 404, 405) or response.get("Location", "").startswith(("/admin/login/", path))
            if status >= 500 or not (refused or any(re.fullmatch(pattern, request) for pattern in allowed)):
                faults.append(f"{request} answered {status}")
            if caller != "viewer" and PRIVATE.encode() in response.getvalue():
                faults.append(f"{request} showed private data")
            if path == "/admin/logout/" and hasattr(client, "user"):
                client.force_login(client.user)

    assert not faults, "\n".join(faults)
    assert state() == before


def test_the_walk_leads_to_rows_that_the_owner_can_see(owner, shop):
    statuses = {path: owner.get(path).status_code for path in paths(shop, owner.user) if path.startswith("/admin/")}
    assert [path for path, status in statuses.items() if status >= 500] == []
    assert [path for path, status in statuses.items() if status == 404 and "/admin/r/" not in path] == [
        "/admin/nothing"
    ]
