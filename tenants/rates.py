"""Rate limits. Requests are counted in the process; with Redis, a thread pools the counts off the request's path."""

import logging
import threading
import time
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from django.conf import settings
from django.http import HttpRequest
from django.utils.crypto import salted_hmac

from config import limits
from config.errors import RateLimited
from tenants.clients import client_address
from tenants.models import ApiKey, Shop

if TYPE_CHECKING:
    from redis import Redis

logger = logging.getLogger(__name__)

POOLING_SECONDS = 0.5


@dataclass(slots=True)
class _Minute:
    number: int
    here: dict[Hashable, int] = field(default_factory=dict)
    pooled: dict[Hashable, int] = field(default_factory=dict)  # the part of `here` that Redis knows
    elsewhere: dict[Hashable, int] = field(default_factory=dict)


class Counters:
    """Counts by name within the present minute of the clock."""

    def __init__(self) -> None:
        self._minute = _Minute(0)

    def add(self, name: Hashable) -> int:
        minute, number = self._minute, int(time.time() // 60)
        if minute.number != number:
            minute = self._minute = _Minute(number)
        count = minute.here[name] = minute.here.get(name, 0) + 1
        return count + minute.elsewhere.get(name, 0)

    def pool(self, redis: "Redis") -> None:
        """Sends the counts that have grown, and learns what other processes counted under those names."""
        minute = self._minute
        grown = {name: count for name, count in minute.here.copy().items() if count != minute.pooled.get(name)}
        pipeline = redis.pipeline()
        for name, count in grown.items():
            # Names hold addresses, which are not to be stored.
            key = f"shelfrank:rate:{salted_hmac(__name__, repr((minute.number, name))).hexdigest()}"
            pipeline.incrby(key, count - minute.pooled.get(name, 0))
            pipeline.expire(key, 120)
        for (name, count), total in zip(grown.items(), pipeline.execute()[::2], strict=True):
            minute.pooled[name] = count
            minute.elsewhere[name] = max(total - count, 0)


counters = Counters()


def count_request(request: HttpRequest, shop: Shop | None, key: ApiKey | None = None) -> None:
    """Raises once the client, or the whole shop, has used up this minute's requests."""
    if not settings.RATE_LIMIT:
        return
    allowance = (key and key.requests_per_minute) or settings.RATE_LIMIT
    if counters.add((shop and shop.pk, key and key.pk, client_address(request))) > allowance:
        raise RateLimited(f"This client may make {allowance} requests a minute. Wait for the time in Retry-After.")
    # A refused client spends none of the shop's allowance, and shoppers spend none of the admin keys'.
    is_admin = key is not None and key.kind == ApiKey.Kind.ADMIN
    if shop and counters.add((shop.pk, is_admin)) > limits.SHOP_REQUESTS_PER_MINUTE:
        raise RateLimited("This shop has used up this minute's requests. Wait for the time in Retry-After.")


def seconds_until_reset() -> int:
    return 60 - int(time.time() % 60)


def start_pooling() -> None:
    """Called once by a web process."""
    if settings.REDIS_URL and settings.RATE_LIMIT:
        threading.Thread(target=_pool_for_ever, name="rates", daemon=True).start()


def _pool_for_ever() -> None:
    from redis import Redis, RedisError  # slow to import, and most installations have no Redis

    redis = Redis.from_url(settings.REDIS_URL, socket_connect_timeout=1, socket_timeout=1)
    while True:
        time.sleep(POOLING_SECONDS)
        try:
            counters.pool(redis)
        except RedisError as error:
            logger.warning("Rate limits are per process until Redis is back: %s", error)
            time.sleep(10 * POOLING_SECONDS)
