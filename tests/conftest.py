import os

import pytest
from django.contrib.auth.models import User
from django.db import connections
from django.test import Client
from hypothesis import HealthCheck, settings
from playwright.sync_api import expect, sync_playwright
from rest_framework.test import APIClient

from products.repository import ProductRepository
from search.engine.warm import warm_up
from search.indexing.drain import drain
from tenants.access import key_by_secret, shop_by_slug
from tenants.models import ApiKey, Membership
from tenants.shops import create_shop
from tests.support.server import Server
from tests.support.services import OpenSearch, Postgres, Redis, program

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")


def pytest_configure(config):
    # Once, before pytest-xdist's workers would each compile the kernels.
    if config.getoption("numprocesses"):
        warm_up()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"CI allows no skipped test: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def _forget_rolled_back_rows():
    shop_by_slug.clear()
    key_by_secret.clear()


@pytest.fixture
def make_shop(db):
    return create_shop


@pytest.fixture
def shop(make_shop):
    return make_shop("may", name="Mây", language="vi", currency="VND")


@pytest.fixture
def other_shop(make_shop):
    return make_shop("harbour", name="Harbour Goods", language="en", currency="USD")


@pytest.fixture
def api(db):
    """A client that sends a new key of the shop, and bodies as JSON. The key is its `.secret`."""

    def client_for(shop, kind="admin"):
        client = APIClient()
        client.default_format = "json"
        client.key, client.secret = ApiKey.issue(shop, kind)
        client.credentials(HTTP_AUTHORIZATION=f"Bearer {client.secret}")
        return client

    return client_for


@pytest.fixture
def member(db):
    """A client signed in as a new member of the shop, who is its `.user`."""

    def client_for(shop, role="owner"):
        client, email = Client(), f"{role}{User.objects.count()}@example.com"
        client.user = User.objects.create_user(email, email, is_staff=True)
        Membership(shop=shop, user=client.user, role=role).save()
        client.force_login(client.user)
        return client

    return client_for


@pytest.fixture
def stock(db):
    """Upserts products in their wire shape, and makes them searchable."""

    def upsert(shop, products):
        ProductRepository(shop).upsert(products)
        drain(shop)

    return upsert


@pytest.fixture(scope="session")
def server():
    """One installation for the whole run, so each test makes shops with slugs of its own."""
    with Server() as server:
        yield server


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=30_000)  # as long as an action waits, since the machine may be busy
    # Playwright keeps an event loop running, which Django takes for async code with connections of its own.
    connections.close_all()
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield playwright.chromium.launch(executable_path=program("chromium"))
        connections.close_all()


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        yield context.new_page()


@pytest.fixture(scope="session")
def opensearch_url():
    if url := os.environ.get("SHELFRANK_TEST_OPENSEARCH_URL"):
        yield url
    else:
        with OpenSearch() as node:
            yield node.url


@pytest.fixture
def redis_url():
    with Redis() as redis:
        yield redis.url


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as postgres:
        yield postgres


@pytest.fixture
def postgres_url(postgres):
    """An empty database."""
    return postgres.new_database_url()
