"""Whatever was written, deleted and merged, the engine answers as a slow reference does over the survivors."""

from functools import partial
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from config import limits
from search.backends.embedded import EmbeddedIndex
from search.query import tree
from search.query.explanation import breakdown
from search.query.request import SCORE, SearchRequest, Similarity, SortKey, StatsFacet, TermsFacet
from search.ranking.classic import classic_query
from search.ranking.config import DEFAULT_PROFILES
from search.ranking.default import OUT_OF_STOCK, default_query, similarity_of
from search.ranking.synonyms import Thesaurus
from search.ranking.understanding import understand
from tests.search.backends.test_agreement import DAY, SIMILARITIES, WORDS, Generator
from tests.search.engine.reference import Reference, order

ACTIVE = tree.Term("status", "active")
BY_SCORE = (SortKey(SCORE, descending=True),)
RARE_WORDS = ["áo", "đen", "lụa", "cotton", "linen", "for", "x200", "500ml"]


class Shopkeeper(Generator):
    """Adds writes, and the clauses, sorts and rankings that the comparison of backends leaves out."""

    def product(self, id):
        return replace(
            super().product(id),
            name=" ".join([self.text(6), *self.sample(RARE_WORDS, self.choice([0, 0, 1, 2]))]),
            description=self.text(self.choice([0, 8, 120])),
            categories=self.sample(["Ao > Thun", "Ao > Dai", "Quan"], self.randint(0, 2)),
            status=self.choice(["active"] * 9 + ["inactive"]),
            in_stock=self.random() < 0.8,
        )

    def write(self, index, survivors, make, ids, most):
        changed = list(map(make, self.sample(ids, self.randint(0, most))))
        deleted = self.sample(ids, self.choice([0, 1, most]))
        index.apply(changed, deleted)
        for id in deleted:
            survivors.pop(id, None)
        survivors.update({product.id: product for product in changed})

    def query(self, depth):
        if depth or self.random() < 0.7:
            return super().query(depth)
        ends = self.random() < 0.5, self.random() < 0.5
        leaves = [
            tree.AnyOf("category.tree", tuple(self.sample(["Ao", "Ao > Dai", "Quan", "Mu"], 2))),
            tree.Range("price", self.choice([None, 5]), self.choice([None, 15, 25]), *ends),
            tree.Range("tags", "den", "nam", *ends),
            tree.Exists(self.choice(["price", "description", "brand.keyword"])),
            tree.Ids(tuple(self.sample(range(300), 40))),
            tree.Phrase("description", tuple(self.choices(WORDS[:3], k=3))),
            tree.Term("name", self.choice([*RARE_WORDS, "absent"])),
            tree.MatchAll(),
        ]
        return self.choice(leaves)

    def typed(self):
        words = [self.text(3), self.text(2), *self.sample([*RARE_WORDS, "cottno", "tra"], self.choice([0, 0, 1]))]
        return self.choice([" ".join(words).strip()] * 9 + [f"SKU-{self.randrange(100)}"])

    def ranking(self, kind, reader, typed):
        if kind == "tree":
            return self.query(3), self.choice([*SIMILARITIES, Similarity("count"), Similarity("capped_count")])
        if kind == "classic":
            return tree.where(classic_query(typed), ACTIVE), Similarity()
        catalogue = SimpleNamespace(
            search=lambda request: reader.search(replace(request, query=tree.where(request.query, ACTIVE))),
            **{
                name: partial(getattr(reader, name), within=ACTIVE)
                for name in ("count", "terms_starting", "terms_near")
            },
        )
        language = self.choice(["vi", "en"])
        reading = understand(typed, catalogue, Thesaurus(()), language, "VND", self.random() < 0.3, False)
        profile = replace(DEFAULT_PROFILES[language], freshness_weight=self.choice([0, 0.2]))
        profile = replace(profile, similarity=self.choice(["bm25"] * 6 + ["diminishing", "tf_idf"]))
        query = default_query(reading, profile, 20_090 * DAY)
        query = self.choice([query, tree.FunctionScore(query, (OUT_OF_STOCK,))])
        return tree.where(query, ACTIVE), similarity_of(profile)

    def search(self, kind, reader):
        request, (query, similarity) = self.request(), self.ranking(kind, reader, self.typed())
        column = SortKey(self.choice(["sold", "createdAt", "brand.keyword", "variants.price"]), self.random() < 0.5)
        facets = (
            *request.facets,
            TermsFacet(field="category.tree", prefix=self.choice(["", "Ao > "])),
            StatsFacet(field="price", filter=request.post_filter),
        )
        return replace(
            request,
            query=query,
            similarity=similarity,
            sort=self.choice([BY_SCORE] * 5 + [request.sort, (column,), (column, *BY_SCORE), (SortKey(SCORE), column)]),
            size=self.choice([1, 3, 10, 24]),
            facets=tuple(self.sample(facets, self.choice([0, 2, 5]))),
            explain=False,
        )


def rows(hits):
    return [(hit.score, *hit.sort) for hit in hits]


def check(reader, reference, request):
    """Rounding may part scores that the reference ties, so order is checked on the engine's own, verified values."""
    expected = reference.hits(request)
    hits = reader.search(replace(request, size=len(reference.rows) + 1)).hits
    assert sorted(hit.document.id for hit in hits) == sorted(expected)
    for hit, row in zip(hits, rows(hits), strict=True):
        assert hit.document == reference.rows[hit.document.id]
        for value, model in zip(row, expected[hit.document.id], strict=True):
            assert value == model or (isinstance(model, float) and abs(value - model) <= 1e-5 * model), (row, request)
    assert [hit.sort for hit in hits] == sorted((hit.sort for hit in hits), key=order(request.sort))

    size, facets = request.size, [reference.facet(request, facet) for facet in request.facets]
    pages = [(0, request), (0, replace(request, size=0)), (size, replace(request, offset=size))]
    for start in {size, 2 * size, len(hits) // 2, len(hits) - 1, len(hits)}:
        if 0 < start <= len(hits):
            pages += (start, replace(request, after=hits[start - 1].sort)), (start, replace(request, offset=start))
    for start, page in pages:
        result = reader.search(page)
        assert rows(result.hits) == rows(hits[start : start + page.size]), page
        assert (result.total, result.facets) == (len(expected), facets), page

    explained = reader.search(replace(request, size=3, explain=True)).hits
    assert rows(explained) == rows(hits[:3])
    for hit in explained:
        assert hit.explanation.value == pytest.approx(hit.score, rel=1e-9)
        assert sum(part.value for part in breakdown(hit.explanation)) == pytest.approx(hit.score, rel=1e-6, abs=1e-9)
    assert reader.count([request.query], request.post_filter or tree.MatchAll()) == [len(expected)]


@pytest.mark.parametrize("seed", range(3))
def test_after_any_writes_and_merges(seed, tmp_path, monkeypatch):
    shopkeeper, survivors = Shopkeeper(seed), {}
    index, fresh = EmbeddedIndex(tmp_path / "written"), EmbeddedIndex(tmp_path / "fresh")
    monkeypatch.setattr(limits, "SEGMENT_DOCUMENTS", shopkeeper.choice([64, 4096]))
    index.rebuild([])
    for _ in range(4):
        for _ in range(shopkeeper.randint(1, 6)):
            shopkeeper.write(index, survivors, shopkeeper.product, range(1, 200), shopkeeper.choice([2, 10, 100]))
            if shopkeeper.random() < 0.4:
                index.maintain()
        fresh.rebuild(survivors[id] for id in sorted(survivors))
        reader, reference = index.reader(), Reference(dict(survivors))
        for kind in ["tree"] * 6 + ["classic", "default"] * 2:
            request = shopkeeper.search(kind, reader)
            check(reader, reference, request)
            assert reader.search(request) == fresh.reader().search(request)


@pytest.fixture(scope="module")
def crowd(tmp_path_factory):
    """Thousands of products, most of them copies that tie, in a large segment with deletions and several small ones."""
    shopkeeper, ids = Shopkeeper(0), range(1, 3001)
    models = [shopkeeper.product(0) for _ in range(40)]

    def make(id):
        if shopkeeper.random() < 0.1:
            return shopkeeper.product(id)
        return replace(shopkeeper.choice(models), id=id, sku=f"SKU-{id}", sold=shopkeeper.choice([0, 0, 0, 40]))

    survivors = {id: make(id) for id in ids}
    index = EmbeddedIndex(tmp_path_factory.mktemp("crowd"))
    index.rebuild(survivors.values())
    for most in (300, 5, 5, 5, 5, 100, 2):
        index.maintain()
        shopkeeper.write(index, survivors, make, ids, most)
    return index.reader(), Reference(survivors)


@pytest.mark.parametrize("kind", ["tree", "classic", "default"])
@pytest.mark.parametrize("seed", range(5))
def test_among_common_words_and_many_ties(crowd, kind, seed):
    reader, reference = crowd
    check(reader, reference, Shopkeeper(f"{kind} {seed}").search(kind, reader))


@pytest.mark.parametrize("kind", ["classic", "default"])
@pytest.mark.parametrize("typed", ["", "ao", "ao thun", "quan thun ao"])
def test_the_best_page_of_a_thousand_matches(crowd, kind, typed):
    reader, reference = crowd
    query, similarity = Shopkeeper(typed).ranking(kind, reader, typed)
    request = SearchRequest(query, size=24, similarity=similarity)
    assert len(reference.hits(request)) > 1000
    check(reader, reference, request)
