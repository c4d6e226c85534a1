"""What an Index promises, on each backend."""

import pytest

from config import limits
from config.errors import Refusal
from search.backends.contract import IndexUnusable, SnapshotGone
from search.query.request import SearchRequest
from search.query.tree import MatchAll, Term
from tests.search.backends.catalogue import CATALOGUE, ids, product, scores

THUN = Term("name", "thun")


def test_an_index_is_unusable_before_it_is_built_and_after_it_is_dropped(connect):
    index = connect()
    for _ in range(2):
        for use in (index.verify, index.reader, lambda: index.apply(CATALOGUE, [])):
            with pytest.raises(IndexUnusable):
                use()
        index.rebuild([])
        index.verify()
        assert ids(index.reader()) == []
        index.drop()
    assert index.size_in_bytes() == 0


def test_another_process_sees_writes_at_once_and_scores_as_if_freshly_built(index, connect):
    other = connect()
    assert ids(other.reader()) == [1, 2, 3, 4, 5]
    changes = [product(2, "Mũ len"), product(6, "Thun trơn rất dài tay")]
    index.apply(changes, [4, 99])
    survivors = [CATALOGUE[0], changes[0], CATALOGUE[2], CATALOGUE[4], changes[1]]
    assert sorted(other.documents(), key=lambda document: document.id) == survivors
    assert other.size_in_bytes() > 0
    written = scores(other.reader(), THUN)
    index.rebuild(survivors)
    assert list(written) == [1, 6]
    assert scores(other.reader(), THUN) == written


def test_an_id_that_is_both_written_and_deleted_is_kept(index):
    index.apply([product(2, "Mũ"), product(6, "Mũ")], [1, 2, 6])
    assert ids(index.reader()) == [2, 3, 4, 5, 6]
    assert ids(index.reader(), Term("name", "mũ")) == [2, 6]


@pytest.mark.parametrize("write", ["rebuild", "apply"])
def test_searches_see_nothing_of_a_write_until_it_ends(index, connect, write):
    other, seen = connect(), []

    def documents():
        for number in range(10, 1210):
            if number % 550 == 0:
                seen.append(ids(other.reader()))
            yield product(number, "Mũ")

    index.rebuild(documents()) if write == "rebuild" else index.apply(documents(), [1, 2, 3, 4, 5])
    assert seen == [[1, 2, 3, 4, 5]] * 2
    assert other.reader().search(SearchRequest(MatchAll())).total == 1200


def test_a_rebuild_that_fails_changes_nothing(index):
    def documents():
        yield product(9, "Mũ")
        raise OSError("The database went away")

    with pytest.raises(OSError, match="went away"):
        index.rebuild(documents())
    assert ids(index.reader()) == [1, 2, 3, 4, 5]


def test_a_kept_view_and_a_pit_outlive_writes_and_a_rebuild(index, connect):
    reader = index.reader()
    before = scores(reader, THUN)
    tokens = reader.keep(), index.open_pit(60)
    index.apply([product(6, "Thun")], [1])
    assert scores(reader, THUN) == before
    index.rebuild([product(7, "Thun")])
    index.maintain()
    assert [scores(connect().reader(token), THUN) for token in tokens] == [before, before]
    assert ids(index.reader()) == [7]


def test_a_pit_is_extended_and_closed_from_any_process(index, connect):
    token, other = index.open_pit(60), connect()
    other.extend_pit(token, 120)
    assert other.close_pit(token)
    assert not index.close_pit(token)
    for use in (index.reader, lambda token: index.extend_pit(token, 60)):
        with pytest.raises(SnapshotGone):
            use(token)


def test_open_pits_are_capped(index, monkeypatch):
    monkeypatch.setattr(limits, "OPEN_PITS", 2)
    first, _ = index.open_pit(60), index.open_pit(60)
    with pytest.raises(Refusal) as refusal:
        index.open_pit(60)
    assert refusal.value.status == 429
    index.close_pit(first)
    assert ids(index.reader(index.open_pit(60)))


def test_only_its_own_tokens_open_an_index(index, opener, backend):
    with opener(backend) as connect_other:
        other = connect_other()
        other.rebuild([product(8, "Another shop's")])
        pit = other.open_pit(60)
        for token in (pit, other.reader().keep(), "junk", "_all", "../x", "\x00", pit[:-8]):
            with pytest.raises(SnapshotGone):
                index.reader(token)
            assert not index.close_pit(token)
        assert ids(other.reader(pit)) == [8]


def test_the_longest_and_oddest_texts_are_stored(index):
    odd = product(6, "ỡ" * limits.NAME_CHARACTERS, description="ỡ" * limits.DESCRIPTION_CHARACTERS, brand='"\\\u2028😀')
    index.apply([odd], [])
    assert [hit.document for hit in index.reader().search(SearchRequest(Term("name", odd.name))).hits] == [odd]
