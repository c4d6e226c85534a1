"""A cursor holds all that the next page needs, signed for one shop and one search. The server keeps nothing."""

import base64
import hashlib
import hmac
from datetime import datetime
from functools import cache

import msgspec
from django.conf import settings

from config import limits
from config.errors import Refusal
from search.query.request import SortValue
from search.ranking.reading import Reading
from search.shopper.types import SearchParams
from tenants.models import Shop

_SIGNATURE_BYTES = 16


class Cursor(msgspec.Struct, frozen=True, array_like=True):
    snapshot: str
    profile_version: int
    started_at: datetime
    query_id: str
    reading: Reading
    position: int
    pins_shown: int
    after: tuple[SortValue, ...] | None  # None while only pins have been shown


_encode, _decode = msgspec.msgpack.Encoder().encode, msgspec.msgpack.Decoder(Cursor).decode


@cache
def _key(secret: str) -> bytes:
    """Names the layout too, so that a cursor of another version is refused like any other stranger."""
    return hashlib.sha256(f"cursor {Cursor.__struct_fields__} {Reading.__struct_fields__} {secret}".encode()).digest()


def _signature(shop: Shop, params: SearchParams, payload: bytes) -> bytes:
    filters = (
        sorted(params.brands),
        sorted(params.categories),
        sorted((name, sorted(values)) for name, values in params.attributes.items()),
    )
    search = params.q.split(), filters, params.price_min, params.price_max, params.in_stock, params.sort, params.ranking
    message = _encode((shop.uid.bytes, search, params.extra_filter, params.extra_variant_filter, payload))
    return hashlib.blake2b(message, key=_key(settings.SECRET_KEY), digest_size=_SIGNATURE_BYTES).digest()


def seal(cursor: Cursor, shop: Shop, params: SearchParams) -> str:
    payload = _encode(cursor)
    return base64.urlsafe_b64encode(_signature(shop, params, payload) + payload).decode().rstrip("=")


def unseal(text: str, shop: Shop, params: SearchParams) -> Cursor:
    try:
        sealed = base64.urlsafe_b64decode(text + "==") if len(text) <= limits.CURSOR_CHARACTERS else b""
    except ValueError:
        sealed = b""
    signature, payload = sealed[:_SIGNATURE_BYTES], sealed[_SIGNATURE_BYTES:]
    canonical = base64.urlsafe_b64encode(sealed).decode().rstrip("=") == text
    if not canonical or not hmac.compare_digest(signature, _signature(shop, params, payload)):
        raise Refusal(
            "This cursor does not belong to this search. Send next_cursor unchanged, with the same words, filters "
            "and sort, or leave it out to start again.",
            "cursor",
            "invalid_cursor",
        )
    return _decode(payload)
