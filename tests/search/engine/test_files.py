"""An index's files: damage is noticed, old generations go, and segments stay few."""

import time

import pytest

from config import limits
from search.backends.contract import IndexUnusable, SnapshotGone
from search.backends.embedded import EmbeddedIndex
from search.query.tree import Exists, Prefix, Range
from tests.search.backends.catalogue import CATALOGUE, ids, product

EVERY_ID = [1, 2, 3, 4, 5]


@pytest.fixture
def index(tmp_path):
    index = EmbeddedIndex(tmp_path)
    index.rebuild(CATALOGUE)
    return index


@pytest.fixture
def let_pass(monkeypatch):
    """Moves the clock on by some seconds."""

    def advance(seconds):
        clock, nanoseconds = time.time, time.time_ns
        monkeypatch.setattr(time, "time", lambda: clock() + seconds)
        monkeypatch.setattr(time, "time_ns", lambda: nanoseconds() + seconds * 10**9)

    return advance


def bytes_in(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def flipped(content, at):
    return content[:at] + bytes([content[at] ^ 1]) + content[at:][1:]


DAMAGE = {
    "first byte": lambda content: flipped(content, 0),
    "middle byte": lambda content: flipped(content, len(content) // 2),
    "last byte": lambda content: flipped(content, -1),
    "truncated": lambda content: content[:-1],
    "emptied": lambda content: b"",
    "extended": lambda content: content + b"\0",
    "deleted": lambda content: None,
}


@pytest.mark.parametrize("folder", ["segments", "generations"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_never_served_and_a_rebuild_mends_it(index, tmp_path, folder, damage):
    [path] = (tmp_path / folder).iterdir()
    content = DAMAGE[damage](path.read_bytes())
    path.unlink() if content is None else path.write_bytes(content)
    other = EmbeddedIndex(tmp_path)
    for use in (other.reader, index.verify, lambda: other.apply([], [1])):
        with pytest.raises(IndexUnusable):
            use()
    other.rebuild(CATALOGUE[:2])
    assert ids(index.reader()) == ids(other.reader()) == [1, 2]


def test_lost_empty_folders_and_stray_files_do_no_harm(index, tmp_path):
    (tmp_path / "generations" / ".DS_Store").touch()
    for use in (lambda: index.apply([product(6, "Mug")], []), index.maintain):
        for folder in ("drafts", "leases"):
            (tmp_path / folder).rmdir()
        use()
    assert ids(index.reader()) == [*EVERY_ID, 6]


def test_an_index_copied_without_its_link_is_rebuilt(index, tmp_path):
    (tmp_path / "current").unlink()
    (tmp_path / "current").touch()
    with pytest.raises(IndexUnusable):
        index.reader()
    index.rebuild(CATALOGUE)
    assert ids(index.reader()) == EVERY_ID


def test_a_large_segment_that_is_cut_short_is_refused_before_it_is_mapped(index, tmp_path):
    index.apply([product(6, "Mug", metadata={"notes": "x" * 3 * limits.MB})], [])
    largest = max((tmp_path / "segments").iterdir(), key=lambda path: path.stat().st_size)
    content = largest.read_bytes()
    largest.unlink()
    largest.write_bytes(content[: 2 * limits.MB])
    with pytest.raises(IndexUnusable):
        EmbeddedIndex(tmp_path).reader()


def test_damage_to_an_old_generation_costs_only_that_generation(index, tmp_path):
    token, [old] = index.reader().keep(), (tmp_path / "segments").iterdir()
    index.rebuild(CATALOGUE[:2])
    old.write_bytes(b"junk")
    other = EmbeddedIndex(tmp_path)
    with pytest.raises(SnapshotGone):
        other.reader(token)
    assert ids(other.reader()) == [1, 2]


def test_a_generation_is_kept_for_a_while_after_it_is_replaced_and_then_its_files_go(index, tmp_path, let_pass):
    token = index.reader().keep()
    let_pass(10 * limits.SNAPSHOT_SECONDS)
    index.rebuild(CATALOGUE[:1])
    let_pass(limits.SNAPSHOT_SECONDS - 60)
    index.maintain()
    assert ids(index.reader(token)) == EVERY_ID
    let_pass(61)
    EmbeddedIndex(tmp_path).maintain()
    with pytest.raises(SnapshotGone):
        index.reader(token)
    assert bytes_in(tmp_path / "segments") == index.size_in_bytes()
    assert ids(index.reader()) == [1]


def test_over_the_budget_the_oldest_generations_go_first_but_never_a_pit(index, tmp_path, monkeypatch):
    size = bytes_in(tmp_path)
    monkeypatch.setattr(limits, "SNAPSHOT_BYTES", int(2.5 * size))
    pit, tokens = index.open_pit(60), []
    for _ in range(5):
        index.rebuild(CATALOGUE)
        tokens.append(index.reader().keep())
    for token in tokens[:2]:
        with pytest.raises(SnapshotGone):
            index.reader(token)
    assert [ids(EmbeddedIndex(tmp_path).reader(token)) for token in (pit, *tokens[2:])] == [EVERY_ID] * 4
    assert bytes_in(tmp_path) < 4.5 * size


def test_an_expired_pit_lets_its_files_go(index, tmp_path, let_pass):
    pit = index.open_pit(2 * limits.SNAPSHOT_SECONDS)
    index.rebuild([])
    let_pass(limits.SNAPSHOT_SECONDS + 1)
    index.maintain()
    assert ids(index.reader(pit)) == EVERY_ID
    let_pass(limits.SNAPSHOT_SECONDS)
    index.maintain()
    with pytest.raises(SnapshotGone):
        index.reader(pit)
    assert bytes_in(tmp_path / "segments") == 0


def test_a_search_under_way_outlives_its_files(index, monkeypatch):
    monkeypatch.setattr(limits, "SNAPSHOT_BYTES", 0)
    reader = index.reader()
    index.rebuild([])
    assert ids(reader) == EVERY_ID


def test_merges_keep_segments_few_and_give_back_the_room_of_deleted_products(index, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "SNAPSHOT_BYTES", 0)
    for id in range(6, 26):
        index.apply([product(id, "Mug", metadata={"notes": "x" * 10_000})], [])
    index.maintain()
    assert len(list((tmp_path / "segments").iterdir())) <= 3
    before = bytes_in(tmp_path)
    index.apply([], range(7, 26))
    index.maintain()
    assert ids(index.reader()) == [*EVERY_ID, 6]
    assert bytes_in(tmp_path) < before / 4


def test_a_write_that_fails_leaves_no_file(index, tmp_path, monkeypatch):
    def documents():
        yield from (product(id, "Mug") for id in range(10, 20))
        raise OSError("No space left")

    monkeypatch.setattr(limits, "SEGMENT_DOCUMENTS", 2)
    before = bytes_in(tmp_path)
    with pytest.raises(OSError, match="No space"):
        index.apply(documents(), [1])
    assert (ids(index.reader()), bytes_in(tmp_path)) == (EVERY_ID, before)


@pytest.mark.parametrize("query", [Range("price", 100, 200), Prefix("name", "kho"), Exists("category")])
def test_a_repeated_filter_follows_writes_while_an_old_view_keeps_its_answer(index, query):
    def thrice(reader):
        first, *again = (ids(reader, query) for _ in range(3))
        assert again == [first, first]
        return first

    old = index.reader()
    before = thrice(old)
    assert 2 in before
    index.apply([product(2, "Mug"), product(6, "Áo khoác", price=120, categories=["Áo"])], [])
    after = sorted({*before, 6} - {2})
    assert (thrice(index.reader()), thrice(old)) == (after, before)
    index.apply([], [4, 5])
    index.maintain()
    assert thrice(index.reader()) == after


def test_more_repeated_filters_than_the_cache_holds_stay_right(index, monkeypatch):
    monkeypatch.setattr(limits, "FILTER_CACHE_ENTRIES", 2)
    answers = {
        Range("price", 100): [1, 2, 3],
        Range("price", 100, include_low=False): [2, 3],
        Range("price", high=100): [1, 5],
        Range("sold", 100): [1, 2],
    }
    for query in [*answers] * 2 + [query for query in answers for _ in range(3)]:
        assert ids(index.reader(), query) == answers[query]
