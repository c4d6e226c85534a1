"""What a Reader promises, on each backend."""

from math import log

import pytest

from config.errors import Refusal
from search.query import tree
from search.query.explanation import breakdown
from search.query.fields import attribute_term
from search.query.request import Buckets, SearchRequest, Similarity, SortKey, Stats, StatsFacet, TermsFacet
from search.query.tree import AnyOf, AnyVariant, Bool, Constant, MatchAll, Phrase, Range, Term, either, where
from tests.search.backends.catalogue import CATALOGUE, ids, scores

ACTIVE = Term("status", "active")
THUN = Term("name", "thun")
SALES = tree.Function(tree.FieldValue("sold", 0.1, "log1p"), signal="sold")


def option(name, value):
    return Term("variants.attributes", attribute_term(name, value))


def bm25(n, total, freq, dl, avgdl, k1=1.2, b=0.75):
    return (k1 + 1) * log(1 + (total - n + 0.5) / (n + 0.5)) * freq / (freq + k1 * (1 - b + b * dl / avgdl))


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        (MatchAll(), [1, 2, 3, 4, 5]),
        (tree.MatchNone(), []),
        (Bool(), [1, 2, 3, 4, 5]),
        (Term("name.folded", "ao"), [1, 2, 5]),
        (Term("name", "absent"), []),
        (Term("_id", "SKU-3"), [3]),
        (Phrase("name", ("áo", "thun")), [1]),
        (Phrase("name", ("áo", "thun"), slop=1), [1, 2]),
        (AnyOf("category.tree", ("Áo", "Quần")), [1, 2, 3]),
        (AnyOf("category", ()), []),
        (tree.Prefix("name", "th"), [1, 2, 4, 5]),
        (Range("price", 100, 250.5, include_high=False), [1, 2]),
        (Range("brand.keyword", "H"), [1, 2]),
        (tree.Exists("price"), [1, 2, 3, 5]),
        (tree.Exists("brand.keyword"), [1, 2, 3, 5]),
        (tree.Exists("description"), [4]),
        (tree.Ids((4, 2, 99)), [2, 4]),
        (Bool(must_not=(THUN,)), [3, 5]),
        (Bool(should=(THUN,)), [1, 2, 3, 4, 5]),
        (Bool(should=(THUN, Term("name", "áo"), Term("name", "thin")), minimum_should=2), [1, 2, 5]),
        (AnyVariant(Bool(filter=(option("Size", "M"), option("Colour", "Red")))), [1]),
        (AnyVariant(Bool(filter=(option("Size", "M"), option("Colour", "Blue"), Range("variants.in_stock", 1)))), [2]),
        (AnyVariant(option("Fabric", "Cotton")), [1, 4]),
        (AnyVariant(Bool(must_not=(option("Colour", "Blue"),))), [1, 2, 3, 4, 5]),
        (tree.RankFeature("sold"), [1, 2]),
    ],
)
def test_matches(reader, query, expected):
    assert sorted(ids(reader, query)) == expected
    assert reader.count([query], MatchAll()) == [len(expected)]


@pytest.mark.parametrize(
    ("query", "similarity", "expected"),
    [
        (THUN, Similarity(), bm25(3, 5, 1, 3, 2.8)),
        (THUN, Similarity(k1=0.6, b=0.5), bm25(3, 5, 1, 3, 2.8, k1=0.6, b=0.5)),
        (THUN, Similarity(k1=0, b=0), bm25(3, 5, 1, 3, 2.8, k1=0, b=0)),
        (Term("name", "thun", 2, tree.Rarity(7, 90)), Similarity(), 2 * bm25(7, 90, 1, 3, 2.8)),
        (Phrase("name", ("thun", "cotton")), Similarity(), bm25(3, 5, 1, 3, 2.8) + bm25(1, 5, 1, 3, 2.8)),
        (Term("brand.keyword", "Mây"), Similarity(), bm25(2, 4, 1, 1, 1)),
        (THUN, Similarity("count"), 1),
        (THUN, Similarity("capped_count"), 11),
        (Term("name", "cotton"), Similarity("tf_idf"), log(5 / 2)),
        (Bool(filter=(THUN,)), Similarity(), 0),
        (where(Constant(THUN, 3), Term("tenantId", "may")), Similarity(), 3),
        (tree.DisMax((Constant(THUN, 3), Constant(THUN, 2)), 0.5, boost=2), Similarity(), 8),
        (tree.FunctionScore(Constant(THUN), (SALES,), boost_mode="sum", boost=2), Similarity(), 2 * 3.0827854),
    ],
)
def test_scores(reader, query, similarity, expected):
    assert scores(reader, query, similarity=similarity)[1] == pytest.approx(expected, rel=1e-6)


def test_a_function_of_a_missing_value_is_refused(reader):
    with pytest.raises(Refusal, match="price") as refusal:
        ids(reader, tree.FunctionScore(Constant(THUN), (tree.Function(tree.FieldValue("price")),)))
    assert refusal.value.status == 400


def test_hits_hold_the_whole_document(reader):
    assert [hit.document for hit in reader.search(SearchRequest(MatchAll())).hits] == CATALOGUE


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        (SortKey("price"), [5, 1, 2, 3, 4]),
        (SortKey("price", descending=True), [3, 2, 1, 5, 4]),
        (SortKey("sold", descending=True), [1, 2, 3, 4, 5]),
        (SortKey("brand.keyword"), [3, 5, 1, 2, 4]),
        (SortKey("brand.keyword", descending=True), [1, 2, 3, 5, 4]),
        (SortKey("variants.price", variants=option("Size", "M")), [2, 1, 3, 4, 5]),
        (SortKey("variants.price", descending=True, variants=option("Colour", "Blue")), [2, 1, 3, 4, 5]),
    ],
)
def test_a_sort_puts_missing_values_last_and_pages_one_by_one(reader, key, expected):
    assert ids(reader, sort=(key,)) == expected
    assert ids(reader, sort=(key,), offset=3) == expected[3:]
    walked, after = [], None
    while hits := reader.search(SearchRequest(MatchAll(), size=1, sort=(key,), after=after)).hits:
        walked.append(hits[0].document.id)
        after = hits[0].sort
    assert walked == expected
    assert after == ((0 if key.field == "sold" else None), expected[-1])


@pytest.mark.parametrize(("descending", "expected"), [(False, [1, 2, 4]), (True, [3, 5, 4])])
def test_paging_goes_on_after_a_value_that_no_product_has(reader, descending, expected):
    assert ids(reader, sort=(SortKey("brand.keyword", descending),), after=("Hoa", 1)) == expected


def test_scores_are_given_under_another_sort(reader):
    assert scores(reader, THUN, sort=(SortKey("price"),)) == scores(reader, THUN)


def test_a_post_filter_narrows_the_hits_and_each_facet_has_its_own_filter(reader):
    cheap = Range("price", high=120)
    facets = (
        TermsFacet(field="brand.keyword"),
        TermsFacet(field="brand.keyword", filter=cheap),
        StatsFacet(field="price"),
    )
    result = reader.search(SearchRequest(ACTIVE, post_filter=Term("brand.keyword", "Gió"), facets=facets))
    assert (result.total, [hit.document.id for hit in result.hits]) == (1, [3])
    assert result.facets == [
        Buckets([("Mây", 2), ("Gió", 1)], 0),
        Buckets([("Mây", 1)], 0),
        Stats(3, 100, 250.5, 500.5),
    ]


@pytest.mark.parametrize(
    ("facet", "expected"),
    [
        (TermsFacet(field="category.tree", size=2), Buckets([("Áo", 2), ("Quần", 1)], 2)),
        (TermsFacet(field="sold", size=1), Buckets([(0, 3)], 2)),
        (TermsFacet(field="attributes", prefix="Fabric\x1fC++ ("), Buckets([("Fabric\x1fC++ (50%)", 1)], 0)),
        (TermsFacet(field="variants.attributes", prefix="Size\x1f", size=1), Buckets([("Size\x1fL", 2)], 2)),
        (
            TermsFacet(field="variants.attributes", prefix="Size\x1f", variants=option("Colour", "Blue")),
            Buckets([("Size\x1fM", 2), ("Size\x1fL", 1)], 0),
        ),
        (StatsFacet(field="price", filter=tree.MatchNone()), Stats(0, None, None, 0)),
    ],
)
def test_facets_count_products(reader, facet, expected):
    assert reader.search(SearchRequest(MatchAll(), size=0, facets=(facet,))).facets == [expected]


def test_the_vocabulary_is_that_of_the_products_asked_about(reader):
    assert reader.count([Term("words", "ao"), Term("words", "thin")], ACTIVE) == [2, 0]
    assert reader.count([], ACTIVE) == []
    assert reader.terms_starting("words", "th", 5, MatchAll()) == [("thun", 3), ("thin", 1)]
    assert reader.terms_starting("words", "th", 1, MatchAll()) == [("thun", 3)]
    assert reader.terms_starting("words", "thi", 5, ACTIVE) == []
    assert sorted(reader.terms_near("words", "thun", 1, MatchAll())) == [("thin", 1, 1), ("thun", 0, 3)]
    assert reader.terms_near("words", "tuhn", 1, ACTIVE) == [("thun", 1, 3)]
    assert reader.terms_near("name", "kohác", 2, ACTIVE) == [("khoác", 1, 1)]
    assert reader.terms_near("sku", "sku-3]", 1, ACTIVE) == [("sku-3", 1, 1)]


def test_an_explanation_names_its_signals_and_adds_up(reader):
    words = either(THUN, Phrase("name", ("áo", "thun"), 2, signal="phrase"), Term("name", "absent"))
    query = tree.FunctionScore(where(words, ACTIVE), (SALES,), "sum", "sum")
    hit = reader.search(SearchRequest(query, size=1, explain=True)).hits[0]
    parts = breakdown(hit.explanation)
    assert [part.signal for part in parts] == ["text", "phrase", "sold"]
    assert sum(part.value for part in parts) == pytest.approx(hit.score)
    assert reader.explain(query, hit.document.id, Similarity()) == (True, hit.explanation)
    term = parts[0].source
    assert (term.field, term.text) == ("name", "thun")
    _, idf, tf = term.details
    numbers = {detail.description.partition(",")[0]: detail.value for detail in idf.details + tf.details}
    assert numbers == pytest.approx({"n": 3, "N": 5, "freq": 1, "k1": 1.2, "b": 0.75, "dl": 3, "avgdl": 2.8})


def test_an_explanation_names_the_clause_that_a_product_fails(reader):
    matches, explanation = reader.explain(where(Term("name", "áo"), ACTIVE), 5, Similarity())
    assert (matches, explanation.value) == (False, 0)
    assert "status" in str(explanation)
    assert not reader.explain(MatchAll(), 99, Similarity())[0]
