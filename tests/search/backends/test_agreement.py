"""The two backends give the same answer to seeded, generated requests."""

from random import Random

import pytest

from search.query import tree
from search.query.explanation import breakdown
from search.query.fields import attribute_term
from search.query.request import SearchRequest, Similarity, SortKey, StatsFacet, TermsFacet
from tests.search.backends.catalogue import product, variant

WORDS = ["ao", "thun", "quan", "jean", "nam", "nu", "den", "trang", "tay", "dai", "do", "a"]
SIZES, COLOURS, BRANDS = ["S", "M", "L"], ["Red", "Blue"], ["Mây", "Gió", "Nắng", ""]
SIMILARITIES = [Similarity(), Similarity(k1=0.6, b=0.5), Similarity("diminishing"), Similarity("tf_idf")]
DAY = 86_400_000


class Generator(Random):
    def text(self, longest):
        return " ".join(self.choices(WORDS, range(len(WORDS), 0, -1), k=self.randint(0, longest)))

    def product(self, id):
        variants = [
            variant(self.choice(SIZES), self.choice(COLOURS), self.choice([None, 10, 20, 30.5]), self.random() < 0.7)
            for _ in range(self.choice([0, 0, 1, 3]))
        ]
        return product(
            id,
            f"x {self.text(6)}",
            description=self.text(120),
            brand=self.choice(BRANDS),
            tags=self.sample(WORDS, self.randint(0, 3)),
            price=self.choice([None, 5, 15, 25]),
            sold=self.choice([0, 3, 777, 12_345]),
            variants=variants,
            created_at=20_000 * DAY + self.randrange(90 * DAY),
        )

    def on_variants(self):
        size = tree.Term("variants.attributes", attribute_term("Size", self.choice(SIZES)))
        clauses = [size, tree.Range("variants.price", 15), tree.Range("variants.in_stock", 1)]
        return tree.Bool(filter=tuple(self.sample(clauses, self.randint(0, 2))))

    def function(self):
        shape = self.choice(["gauss", "exp", "linear"])
        sources = [
            None,
            tree.FieldValue("sold", 0.1, "log1p"),
            tree.FieldValue("price", 2, "sqrt", missing=1),
            tree.Decay(shape, "createdAt", 20_050 * DAY, 30 * DAY, DAY),
            tree.Decay(shape, "price", 10, 20),
        ]
        condition = self.choice([None, self.query(0)])
        return tree.Function(self.choice(sources), self.choice([1, 0.5, 3]), condition, self.choice(["", "sold"]))

    def query(self, depth):
        field, word, boost = (
            self.choice(["name", "description", "name.stem"]),
            self.choice(WORDS),
            self.choice([1, 2.5]),
        )
        signal = self.choice(["", "exact", "phrase"])
        if not depth:
            leaves = [
                tree.Term(field, word, boost, signal=signal),
                tree.Term(field, word, boost, tree.Rarity(self.randint(1, 50), 300)),
                tree.Term("tags", word, boost),
                tree.Phrase(field, tuple(self.sample(WORDS[:4], 2)), boost, self.choice([0, 2]), signal),
                tree.Prefix(field, word[:1]),
                tree.AnyVariant(self.on_variants()),
                tree.RankFeature("sold", self.choice(["saturation", "sigmoid", "log", "linear"]), 50, 0.7, boost),
            ]
            return self.choice(leaves)

        def some(most):
            return tuple(self.query(self.randrange(depth)) for _ in range(self.randint(0, most)))

        match self.randrange(5):
            case 0:
                return tree.DisMax(some(3), self.choice([0, 0.3]), boost, signal)
            case 1:
                return tree.Constant(self.query(depth - 1), boost, signal)
            case 2:
                score_mode = self.choice(["multiply", "sum", "avg", "first", "max", "min"])
                boost_mode = self.choice(["multiply", "replace", "sum", "avg", "max", "min"])
                functions = tuple(self.function() for _ in range(self.randint(1, 3)))
                return tree.FunctionScore(self.query(depth - 1), functions, score_mode, boost_mode, None, boost)
        return tree.Bool(some(1), some(3), some(1), some(1), self.randint(0, 1), boost, signal)

    def request(self):
        scope = {"filter": self.choice([None, self.query(0)])}
        facets = (
            TermsFacet(field=self.choice(["tags", "brand.keyword", "price"]), size=2, **scope),
            TermsFacet(field="variants.attributes", size=3, variants=self.on_variants(), **scope),
            StatsFacet(field="variants.price", variants=self.on_variants(), **scope),
        )
        keys = [SortKey(field, self.random() < 0.5) for field in ("price", "tags", "createdAt")]
        keys.append(SortKey("variants.price", self.random() < 0.5, self.on_variants()))
        return SearchRequest(
            self.query(3),
            size=15,
            sort=tuple(self.sample(keys, 2)),
            post_filter=self.choice([None, self.query(0)]),
            facets=facets,
            similarity=self.choice(SIMILARITIES),
            explain=True,
        )


@pytest.fixture(scope="module")
def readers(opener):
    """Both hold replaced and deleted products, which must not count."""
    generator = Generator(0)
    first, changes = [list(map(generator.product, ids)) for ids in (range(1, 301), range(250, 330))]
    with opener("embedded") as embedded, opener("opensearch") as opensearch:
        for index in (embedded(), opensearch()):
            index.rebuild(first)
            index.apply(changes, range(1, 200, 7))
        yield embedded().reader(), opensearch().reader()


def outline(explanation):
    """Every description and label, and every value, in order."""
    labels = [(explanation.description, explanation.operation, explanation.signal, explanation.field, explanation.text)]
    values = [explanation.value]
    for more_labels, more_values in map(outline, explanation.details):
        labels += more_labels
        values += more_values
    return labels, values


@pytest.mark.parametrize("seed", range(60))
def test_hits_scores_facets_and_explanations(readers, seed):
    request = Generator(seed).request()
    expected, found = (reader.search(request) for reader in readers)
    assert (found.total, found.facets) == (expected.total, expected.facets)
    assert [hit.sort for hit in found.hits] == [hit.sort for hit in expected.hits]
    for hit, model in zip(found.hits, expected.hits, strict=True):
        assert hit.score == pytest.approx(model.score, rel=1e-5)
        assert sum(part.value for part in breakdown(hit.explanation)) == pytest.approx(hit.score, rel=1e-5, abs=1e-6)
        (labels, values), (model_labels, model_values) = outline(hit.explanation), outline(model.explanation)
        assert labels == model_labels
        assert values == pytest.approx(model_values, rel=1e-5)


@pytest.mark.parametrize("edits", [0, 1, 2])
def test_near_terms(readers, edits):
    for term in ("a", "zz", "oa", "tuhn", "trnag", "d.i"):
        expected, found = (sorted(reader.terms_near("name", term, edits, tree.MatchAll())) for reader in readers)
        assert found == expected
