"""The database is the truth: an index that is lost, or that missed a write, catches up."""

import pytest

from config import limits
from products import outbox
from products.repository import ProductRepository
from search import tasks
from search.backends import index_of
from search.indexing import drain as draining
from search.indexing.drain import drain, reindex
from tests.support.merchandising import found

SEARCH = "/api/v1/shops/may/search"


@pytest.fixture(autouse=True)
def _products(shop, stock):
    stock(shop, [{"sku": sku, "name": "Mug"} for sku in "CAB"])


def test_a_search_rebuilds_a_small_lost_index_with_the_same_answer(shop, stock, api):
    stock(shop, [{"sku": "C", "brand": "Elm"}])
    client = api(shop, "search")
    before = client.get(SEARCH, {"q": "mug"}).json()["hits"]
    index_of(shop).drop()
    assert client.get(SEARCH, {"q": "mug"}).json()["hits"] == before
    assert len(before) == 3


def test_a_large_lost_index_is_left_to_the_worker(shop, api, monkeypatch):
    woken, client = [], api(shop, "search")
    monkeypatch.setattr(limits, "INLINE_REBUILD_PRODUCTS", 2)
    monkeypatch.setattr(tasks, "wake", lambda *call: woken.append(call))
    tasks.request_repair.clear()
    index_of(shop).drop()
    response = client.get(SEARCH)
    assert (response.status_code, response.json()["error"]["code"]) == (503, "index_rebuilding")
    [(task, shop_id)] = woken
    task(shop_id)
    assert client.get(SEARCH).json()["total"] == 3


def test_a_write_to_a_lost_index_brings_back_every_product(shop, stock):
    index_of(shop).drop()
    stock(shop, [{"sku": "D", "name": "Mug"}])
    assert sorted(document.sku for document in index_of(shop).documents()) == list("ABCD")


def test_the_sweep_indexes_a_write_whose_message_was_lost(shop):
    ProductRepository(shop).delete(["A"])
    assert "A" in found(shop, "mug")
    tasks.sweep_outbox()
    assert (sorted(found(shop, "mug")), outbox.pending(shop, 1)) == (["B", "C"], [])


def test_a_write_that_could_not_be_indexed_is_tried_again(shop, monkeypatch):
    def fail(*_):
        raise OSError("No space left")

    ProductRepository(shop).upsert([{"sku": "A", "name": "Teapot"}])
    with monkeypatch.context() as patch:
        patch.setattr(index_of(shop), "apply", fail)
        tasks.sweep_outbox()
    assert found(shop, "teapot") == []
    tasks.sweep_outbox()
    assert found(shop, "teapot") == ["A"]


@pytest.mark.parametrize("indexer", [drain, reindex])
def test_a_write_made_while_indexing_is_not_lost(shop, monkeypatch, indexer):
    products, documents_of = ProductRepository(shop), draining.documents_of

    def read_then_write(*arguments):
        documents = list(documents_of(*arguments))
        products.upsert([{"sku": "A", "name": "Teapot"}])
        return documents

    products.upsert([{"sku": "A", "name": "Plate"}])
    with monkeypatch.context() as patch:
        patch.setattr(draining, "documents_of", read_then_write)
        indexer(shop)
    assert found(shop, "plate") == ["A"]
    drain(shop)
    assert (found(shop, "plate"), found(shop, "teapot")) == ([], ["A"])
