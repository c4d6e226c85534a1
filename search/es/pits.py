"""Points in time. An id is signed, so a backend only ever sees tokens that it issued for this shop."""

from time import time_ns
from typing import Annotated

from django.core import signing
from msgspec import Meta

from config import limits
from search.backends.contract import SnapshotGone
from search.dsl.dates import duration
from search.dsl.options import Illegal, Json, Options, Text, listed, read
from search.dsl.searches import ONE_SHARD, PointInTime
from search.es.protocol import Call, endpoint
from search.repository import SearchRepository
from tenants.models import Shop

_SALT = "search.es.pits"


class OnePit(Options):
    id: Text


class SeveralPits(Options):
    pit_id: Annotated[list[Text], Meta(max_length=limits.OPEN_PITS)] | Text


@endpoint(["POST"], ["keep_alive", "preference"])
def open_pit(call: Call) -> Json:
    """Answers with both Elasticsearch's `id` and OpenSearch's `pit_id`."""
    read("_pit", call.body, Options)
    token = call.repository().open_pit(_seconds(call.parameters.get("keep_alive", "")))
    pit_id = signing.Signer(salt=_SALT).sign_object([call.shop.uid.hex, token])
    return {"id": pit_id, "pit_id": pit_id, "_shards": ONE_SHARD, "creation_time": time_ns() // 1_000_000}


@endpoint(["DELETE"])
def close_pit(call: Call) -> tuple[Json, int]:
    freed = _close(call, _token(call.shop, read("_pit", call.body, OnePit).id))
    return {"succeeded": True, "num_freed": int(freed)}, 200 if freed else 404


@endpoint(["DELETE"])
def close_pits(call: Call) -> Json:
    ids = listed(read("point_in_time", call.body, SeveralPits).pit_id)
    tokens = {pit_id: _token(call.shop, pit_id) for pit_id in ids}
    return {"pits": [{"pit_id": pit_id, "successful": _close(call, token)} for pit_id, token in tokens.items()]}


def repository_at(call: Call, pit: PointInTime) -> SearchRepository:
    """The view that the PIT holds, which `keep_alive` holds for longer."""
    token = _token(call.shop, pit.id)
    try:
        if token is None:
            raise SnapshotGone(pit.id)
        repository = call.repository(token)
        if pit.keep_alive is not None:
            repository.extend_pit(token, _seconds(pit.keep_alive))
    except SnapshotGone:
        message = "No search context found for this [pit]: it expired, was closed or is another shop's. Open a new one."
        raise SnapshotGone(message, "pit") from None
    return repository


def _token(shop: Shop, pit_id: str) -> str | None:
    """None for another shop's PIT."""
    try:
        owner, token = signing.Signer(salt=_SALT).unsign_object(pit_id)
    except signing.BadSignature:
        raise Illegal("The id of the [pit] is not valid. Send it exactly as _pit returned it.", "pit") from None
    return str(token) if owner == shop.uid.hex else None


def _close(call: Call, token: str | None) -> bool:
    return token is not None and call.repository().close_pit(token)


def _seconds(keep_alive: str) -> float:
    seconds = duration("keep_alive", keep_alive) / 1000
    if not 0 < seconds <= limits.PIT_KEEP_ALIVE_SECONDS:
        raise Illegal(
            f"[keep_alive] must be above 0 and at most {limits.PIT_KEEP_ALIVE_SECONDS}s. Renew it with each search.",
            "keep_alive",
        )
    return seconds
