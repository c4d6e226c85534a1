from types import SimpleNamespace

import pytest
from redis import Redis

from config import limits
from tenants import rates

SEARCH = "/api/v1/shops/may/search"


@pytest.fixture(autouse=True)
def clock(monkeypatch, settings):
    settings.RATE_LIMIT = 2
    clock = SimpleNamespace(now=615.0)
    monkeypatch.setattr(rates, "time", SimpleNamespace(time=lambda: clock.now))
    monkeypatch.setattr(rates, "counters", rates.Counters())
    return clock


def statuses(client, times, path=SEARCH, **meta):
    return [client.get(path, **meta).status_code for _ in range(times)]


def test_a_client_waits_for_the_next_minute_and_others_do_not(api, shop, clock):
    client = api(shop, "search")
    assert statuses(client, 2) == [200, 200]
    refused = client.get(SEARCH)
    assert (refused.status_code, refused["Retry-After"]) == (429, "45")
    assert statuses(client, 1, REMOTE_ADDR="192.0.2.7") == [200]
    clock.now += 45
    assert statuses(client, 1) == [200]


def test_the_storefront_and_unknown_keys_are_limited_too(client, shop):
    assert statuses(client, 3, "/s/may/") == [200, 200, 429]
    assert statuses(client, 3, HTTP_AUTHORIZATION="Bearer guess") == [401, 401, 429]


def test_a_key_that_relays_shoppers_gets_its_own_limit(api, shop):
    client = api(shop, "search")
    api(shop).patch(f"/api/v1/shops/may/keys/{client.key.pk}", {"requests_per_minute": 4})
    assert statuses(client, 5) == [200] * 4 + [429]


def test_a_busy_shop_holds_up_neither_its_admin_key_nor_another_shop(api, shop, other_shop, monkeypatch):
    monkeypatch.setattr(limits, "SHOP_REQUESTS_PER_MINUTE", 3)
    client = api(shop, "search")
    assert statuses(client, 9) == [200, 200] + [429] * 7
    assert statuses(client, 2, REMOTE_ADDR="192.0.2.7") == [200, 429]
    assert statuses(api(shop), 1) == [200]
    assert statuses(api(other_shop, "search"), 1, "/api/v1/shops/harbour/search") == [200]


@pytest.mark.parametrize(
    ("proxies", "forwarded", "last"),
    [
        (0, "192.0.2.{}", 429),
        (1, "192.0.2.{}", 200),
        (1, "192.0.2.{}, 192.0.2.99", 429),
        (2, "192.0.2.{}, 10.0.0.1", 200),
    ],
)
def test_only_what_our_own_proxies_forward_is_believed(api, shop, settings, proxies, forwarded, last):
    settings.PROXY_COUNT, client = proxies, api(shop, "search")
    assert [client.get(SEARCH, HTTP_X_FORWARDED_FOR=forwarded.format(n)).status_code for n in range(3)][-1] == last


def test_processes_pool_their_counts_in_redis_without_storing_addresses(redis_url):
    first, second = rates.Counters(), rates.Counters()
    with Redis.from_url(redis_url) as redis:
        for counters in (first, first, second):
            counters.add("192.0.2.7")
            counters.pool(redis)
        assert second.add("192.0.2.7") == 4
        assert [b"192.0" in key for key in redis.scan_iter()] == [False]
