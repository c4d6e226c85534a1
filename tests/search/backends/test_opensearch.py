"""What is particular to OpenSearch: shared PITs, aliases, bulk errors and a cluster that goes away."""

import uuid

import pytest
import requests

from config.errors import Refusal, Unavailable
from search.backends.contract import IndexUnusable, SnapshotGone
from search.backends.opensearch import OpenSearchIndex, views
from search.backends.opensearch.cluster import Busy
from search.query.tree import Term, either
from tests.search.backends.catalogue import CATALOGUE, ids, product
from tests.search.backends.relay import Relay


@pytest.fixture
def relay(opensearch_url):
    with Relay(opensearch_url) as relay:
        yield relay


@pytest.fixture
def uid():
    return uuid.uuid4().hex


@pytest.fixture
def index(relay, uid):
    index = OpenSearchIndex(relay.url, uid)
    index.rebuild(CATALOGUE)
    yield index
    index.drop()


@pytest.fixture
def node(opensearch_url, uid):
    """Calls the node on the indexes of the shop, behind its back."""

    def call(method, path="", body=None, target=".*"):
        answer = requests.request(method, f"{opensearch_url}/shelfrank-{uid}{target}{path}", json=body, timeout=60)
        answer.raise_for_status()
        return answer.json()

    return call


def test_searches_share_one_pit_until_a_write(index, node):
    tokens = {index.reader().keep() for _ in range(3)}
    index.apply([], [1])
    index.reader()  # unused, so it opens none
    index.apply([], [2])
    tokens |= {index.reader().keep() for _ in range(3)}
    assert len(tokens) == 2
    assert node("GET", "/_stats/search")["_all"]["total"]["search"]["point_in_time_current"] == 2


def test_a_shared_pit_that_the_node_lost_is_replaced(index):
    lost = index.reader().keep()
    index.close_pit(lost)
    assert ids(index.reader()) == [1, 2, 3, 4, 5]
    assert index.reader().keep() != lost


def test_searches_go_on_when_the_node_allows_no_more_pits(index, monkeypatch):
    def refuse(_seconds):
        raise Busy("The limit is the whole node's, so a test must not fill it.")

    monkeypatch.setattr(index, "_hold", refuse)
    token = index.reader().keep()
    assert ids(index.reader(token)) == [1, 2, 3, 4, 5]
    with pytest.raises(Refusal) as refusal:
        index.open_pit(60)
    assert refusal.value.status == 429
    index.apply([], [1])
    assert ids(index.reader()) == [2, 3, 4, 5]
    with pytest.raises(SnapshotGone):
        index.reader(token)


def test_replaced_and_abandoned_indexes_are_deleted_once_nothing_reads_them(index, node):
    pit = index.open_pit(60)
    with pytest.raises(ZeroDivisionError):
        index.rebuild(product(1 // number, "Mũ") for number in (1, 0))
    assert len(node("GET")) == 2
    index.rebuild(CATALOGUE)
    assert len(node("GET")) == 2
    index.close_pit(pit)
    index.maintain()
    assert len(node("GET")) == 1


def test_a_deleted_index_is_unusable_and_no_write_makes_half_of_one(index, node, uid):
    index.reader().keep()

    def documents():
        node("DELETE")
        yield product(6, "Mũ")

    for use in (lambda: index.apply(documents(), []), index.reader):
        with pytest.raises(IndexUnusable):
            use()
    assert node("GET", target="*") == {}


def test_an_index_of_another_version_is_unusable(index, monkeypatch):
    index.reader().keep()
    monkeypatch.setattr(views, "FORMAT", "later")
    for use in (index.verify, index.reader):
        with pytest.raises(IndexUnusable, match="another version"):
            use()


def test_items_that_a_full_node_turns_away_are_sent_again(index, node, monkeypatch):
    block = "index.blocks.read_only_allow_delete"
    node("PUT", "/_settings", {block: True})
    monkeypatch.setattr("time.sleep", lambda _: node("PUT", "/_settings", {block: False}))
    index.apply([product(6, "Mũ")], [1])
    assert ids(index.reader()) == [2, 3, 4, 5, 6]


def test_one_rejected_item_fails_the_batch_unseen(index, node):
    node("PUT", f"/_doc/7?version_type=external&version={2**62}", {}, target="")
    with pytest.raises(Unavailable, match="sent again"):
        index.apply([product(6, "Mũ"), product(7, "Nón")], [1])
    assert ids(index.reader()) == [1, 2, 3, 4, 5]


def test_a_cluster_that_is_down_is_unavailable_and_loses_nothing(index, relay):
    token = index.reader().keep()
    relay.stop()
    for use in (index.reader, lambda: index.reader(token), index.verify, lambda: index.apply([], [1])):
        with pytest.raises(Unavailable) as failure:
            use()
        assert failure.value.code == "unavailable"  # so nothing is rebuilt, and no cursor is given up
    relay.start()
    index.apply([], [1])
    assert (ids(index.reader()), ids(index.reader(token))) == ([2, 3, 4, 5], [1, 2, 3, 4, 5])


def test_a_query_past_the_clusters_clause_limit_is_refused(index):
    halves = (either(*(Term(field, f"w{number}") for number in range(600))) for field in ("name", "brand"))
    with pytest.raises(Refusal, match="Shorten") as refusal:
        ids(index.reader(), either(*halves))
    assert refusal.value.status == 400
