"""A point in time keeps its view until it is closed or expires, and only for its own shop."""

import time

from config import limits
from products.repository import ProductRepository
from search.backends import index_of

GONE = "search_context_missing_exception"


def opened(es, keep_alive="1m"):
    return es.answer(f"_pit?keep_alive={keep_alive}")["id"]


def walk(es, pit, **body):
    hits, body = [], body | {"pit": {"id": pit, "keep_alive": "1m"}, "size": 2}
    while page := es.answer("/_search", body)["hits"]["hits"]:
        hits += page
        body["search_after"] = page[-1]["sort"]
    return hits


def test_a_pit_outlives_writes_deletes_and_merges(es, shop, stock, monkeypatch):
    monkeypatch.setattr(limits, "SNAPSHOT_SECONDS", 0)  # so that only the PIT holds the old files
    pit, cups = opened(es), {"query": {"match": {"name": "cốc sứ"}}, "sort": ["_score"]}
    before = walk(es, pit, **cups)
    ProductRepository(shop).delete(["M-1", "P/3"])
    for number in range(20):
        stock(shop, [{"sku": f"N-{number}", "name": "Cốc mới"}, {"sku": "M-2", "name": f"Bát {number}"}])
        index_of(shop).maintain()
    assert walk(es, pit, **cups) == before
    assert [hit["_id"] for hit in before] == ["M-1", "M-2", "P/3", "M-4"]
    assert es.answer("/_search", {"pit": {"id": pit}})["hits"]["total"]["value"] == 6
    assert es.answer("_count")["count"] == 24


def test_a_pit_breaks_ties_by_itself_or_by_shard_doc(es):
    pit = opened(es)
    implicit = walk(es, pit, sort=["status"])
    assert implicit == walk(es, pit, sort=["status", {"_shard_doc": "asc"}])
    assert len({hit["_id"] for hit in implicit}) == 6
    newest = walk(es, pit, sort=[{"createdAt": "desc"}, "_shard_doc"])
    assert newest[-1]["sort"][0] == 1_582_970_400_000


def test_a_pit_expires_unless_it_is_extended(es, monkeypatch):
    forgotten, extended = opened(es), opened(es)
    es.answer("/_search", {"pit": {"id": extended, "keep_alive": "10m"}})
    later = time.time() + 120
    monkeypatch.setattr(time, "time", lambda: later)
    assert es.error("/_search", {"pit": {"id": forgotten, "keep_alive": "1m"}}, 404).startswith(GONE)
    assert es.answer("/_search", {"pit": {"id": extended}})["pit_id"] == extended


def test_closing(es):
    pit = opened(es)
    assert es.answer("/_pit", {"id": pit}, method="delete") == {"succeeded": True, "num_freed": 1}
    assert es.send("/_pit", {"id": pit}, "delete").status_code == 404
    assert es.error("/_search", {"pit": {"id": pit}}, 404).startswith(GONE)


def test_another_shop_can_neither_read_nor_close_a_pit(es, other_shop, stock, door):
    stock(other_shop, [{"sku": "H", "name": "Harbour mug"}])
    pit, outsider = opened(es), door(other_shop)
    assert outsider.error("/_search", {"pit": {"id": pit}}, 404).startswith(GONE)
    assert outsider.send("/_pit", {"id": pit}, "delete").json()["num_freed"] == 0
    assert es.answer("/_search", {"pit": {"id": pit}})["hits"]["total"]["value"] == 6


def test_open_pits_and_their_life_are_capped(es, monkeypatch):
    monkeypatch.setattr(limits, "OPEN_PITS", 2)
    first, _ = opened(es), opened(es)
    assert "2" in es.error("_pit?keep_alive=1m", status=429)
    es.answer("/_pit", {"id": first}, method="delete")
    assert opened(es)
    for keep_alive in ("", "0", "soon", "2h"):
        assert "[keep_alive]" in es.error(f"_pit?keep_alive={keep_alive}")
