"""Scores that Elasticsearch gives, and the simpler similarities, as fixed numbers."""

import pytest

from search.backends.embedded import EmbeddedIndex
from search.query.request import SearchRequest, Similarity
from search.query.tree import Bool, Decay, Function, FunctionScore, MatchAll, Phrase, RankFeature, Term
from search.ranking.classic import classic_query
from tests.search.backends.catalogue import product, scores

MUG = Term("name", "mug")


@pytest.fixture
def indexed(tmp_path):
    def reader_of(*products):
        index = EmbeddedIndex(tmp_path)
        index.rebuild(product(id, each) if isinstance(each, str) else each for id, each in enumerate(products, 1))
        return index.reader()

    return reader_of


def close_to(expected):
    return pytest.approx(expected, rel=1e-6)


def numbers(reader, query):
    """The named numbers in each hit's explanation, by id."""

    def named(explanation):
        found = {explanation.description.partition(",")[0]: explanation.value}
        for detail in explanation.details:
            found |= named(detail)
        return found

    return {hit.document.id: named(hit.explanation) for hit in reader.search(SearchRequest(query, explain=True)).hits}


def test_bm25_rewards_repeats_and_short_fields(indexed):
    reader = indexed("mug mug mug", "mug", "mug" + " cup" * 15, "cup " * 11)
    assert scores(reader, MUG) == close_to({1: 0.6452316, 2: 0.5541055, 3: 0.24847019})


def test_the_parts_of_bm25(indexed):
    shown = numbers(indexed(*["mug a b"] * 4, *["cup a b"] * 3, "cup a b c"), MUG)[1]
    assert shown.pop("weight(name:mug)") == close_to(0.7046783)
    assert shown == close_to(
        {"boost": 2.2, "idf": 0.6931472, "tf": 0.46210724}
        | {"N": 8, "n": 4, "freq": 1, "dl": 3, "avgdl": 3.125, "k1": 1.2, "b": 0.75}
    )


def test_a_length_is_rounded_to_one_byte_and_the_average_is_exact(indexed):
    lengths = {1: 1, 39: 39, 40: 40, 41: 40, 43: 42, 100: 96, 1000: 984}
    shown = numbers(indexed(*(product(n, "mug" + " a" * (n - 1)) for n in lengths)), MUG)
    assert {id: each["dl"] for id, each in shown.items()} == lengths
    assert shown[1]["avgdl"] == close_to(sum(lengths) / len(lengths))


def test_statistics_count_inactive_products_but_not_those_without_the_field(indexed):
    reader = indexed(product(1, "A", brand="Elm"), product(2, "B", brand="Elm & Oak Co", status="inactive"), "C")
    shown = numbers(reader, Term("brand", "elm"))[1]
    assert (shown["N"], shown["n"], shown["avgdl"]) == (2, 2, 2)


def test_a_sloppy_phrase_counts_for_less_with_distance(indexed):
    reader = indexed("red mug red mug", "red tea mug", "mug red", "red a b c mug")
    shown = numbers(reader, Phrase("name", ("red", "mug"), slop=2))
    assert {id: each["freq"] for id, each in shown.items()} == close_to({1: 2, 2: 1 / 2, 3: 1 / 3})


def test_the_classic_ranking_adds_the_base_10_logarithm_of_sales(indexed):
    reader = indexed(product(1, "Mug", sold=1200), product(2, "Mug", sold=300), "Mug")
    assert scores(reader, classic_query("")) == close_to({1: 2.0827854, 2: 1.4913617, 3: 0})
    with_words = scores(reader, classic_query("mug"))
    assert with_words[3] == close_to((3 + 2) * 0.13353139)  # the best field and the phrase, each times the idf
    assert with_words[1] - with_words[3] == close_to(2.0827854)


def test_a_clause_scores_in_must_and_never_in_filter(indexed):
    reader, tenant = indexed("mug", "mug a", "cup"), Term("tenantId", "may")
    alone = scores(reader, MUG)
    assert scores(reader, Bool(filter=(MUG,))) == {1: 0, 2: 0}
    assert scores(reader, Bool(must=(MUG,), filter=(tenant,))) == alone
    assert scores(reader, Bool(must=(MUG, tenant))) == close_to({id: score + 0.13353139 for id, score in alone.items()})


@pytest.mark.parametrize(
    ("shape", "at_twice_the_scale", "at_half"),
    [("gauss", 0.0625, 0.8408964), ("exp", 0.25, 0.7071068), ("linear", 0, 0.75)],
)
def test_decays(indexed, shape, at_twice_the_scale, at_half):
    reader = indexed(*(product(id, "Mug", price=price) for id, price in enumerate([None, 103, 75, 145, 115], 1)))
    query = FunctionScore(MatchAll(), (Function(Decay(shape, "price", 100, 20, offset=5)),), boost_mode="replace")
    assert scores(reader, query) == close_to({1: 1, 2: 1, 3: 0.5, 4: at_twice_the_scale, 5: at_half})


def test_a_rank_feature_keeps_nine_bits(indexed):
    reader = indexed(product(1, "Mug", sold=511), product(2, "Mug", sold=1027), "Unsold")
    assert scores(reader, RankFeature("sold", pivot=1024, boost=2)) == close_to({1: 2 * 511 / 1535, 2: 1})


@pytest.mark.parametrize(
    ("name", "once", "eight_times"),
    [
        ("count", 1, 8),
        ("capped_count", 11, 15),
        ("diminishing", 1, 7.2085547),
        ("tf_idf", 0.6931472, 4.9965894),
    ],
)
def test_the_simpler_similarities(indexed, name, once, eight_times):
    reader = indexed("mug", "mug " * 8, *["cup"] * 4)
    assert scores(reader, MUG, similarity=Similarity(name)) == close_to({1: once, 2: eight_times})


def test_tf_idf_is_never_negative(indexed):
    assert scores(indexed("mug", "mug"), MUG, similarity=Similarity("tf_idf")) == {1: 0, 2: 0}
