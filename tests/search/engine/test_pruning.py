"""A short page skips the matches that cannot reach it, and must still be the start of the whole list."""

import pytest
from msgspec.structs import replace

from search.backends.embedded import EmbeddedIndex
from search.engine import pruning
from tests.search.engine.test_against_reference import BY_SCORE, Shopkeeper, rows

PRODUCTS = 2500


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    shopkeeper, index = Shopkeeper(1), EmbeddedIndex(tmp_path_factory.mktemp("pruning"))
    index.rebuild(map(shopkeeper.product, range(1, PRODUCTS)))
    for most in (200, 5):
        shopkeeper.write(index, {}, shopkeeper.product, range(1, PRODUCTS), most)
    return index.reader()


@pytest.mark.parametrize("kind", ["tree", "classic", "default"])
def test_pages_equal_those_of_scoring_every_match(reader, kind, monkeypatch):
    shopkeeper, skipped = Shopkeeper(kind), []

    def watched(space, plan, matches, size, after):
        chosen, scores = pruning.contenders(space, plan, matches, size, after)
        skipped.append(chosen.count < matches.count)
        return chosen, scores

    monkeypatch.setattr(pruning, "WORTHWHILE_MATCHES", 0)
    for _ in range(300 if kind == "tree" else 60):
        request = replace(shopkeeper.search(kind, reader), sort=BY_SCORE, facets=(), descriptions=False)
        monkeypatch.setattr("search.engine.paging.contenders", lambda _, plan, matches, *__: everything(plan, matches))
        expected = reader.search(replace(request, size=40)).hits
        monkeypatch.setattr("search.engine.paging.contenders", watched)
        size = shopkeeper.choice([1, 3, 8])
        for start in {0, size, 30} & {*range(len(expected))}:
            page = replace(request, size=size, after=expected[start - 1].sort if start else None)
            assert rows(reader.search(page).hits) == rows(expected[start : start + size]), page
    assert sum(skipped) > len(skipped) / 5


def everything(plan, matches):
    return matches, plan.score(matches)
