"""A stored query has one spelling and nothing personal, and still shows product codes."""

import unicodedata

import pytest

from search.analytics.privacy import storable_query


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("  Áo   THUN ", "áo thun"),
        (unicodedata.normalize("NFD", "Hoà bình"), "hòa bình"),
        ("ｍｕｇ", "mug"),
        ("a\x00b\ud800c", "a b c"),
        pytest.param("x" * 5000, "x" * 200, id="long"),
        ("order lan.nguyen@example.com late", "order ••• late"),
        ("đơn 0912 345 678", "đơn •••"),
        ("+84 91 234 5678", "•••"),
        ("(415) 555-0134", "•••"),
        ("4111 1111 1111 1111", "•••"),
        ("4111111111111111", "•••"),
    ],
    ids=ascii,
)
def test_is_stored_as(typed, stored):
    assert storable_query(typed) == stored


@pytest.mark.parametrize("query", ["8934563138165", "012345678905", "1234567", "ts-1001", "1080p@60", "40x60 500ml"])
def test_codes_and_sizes_are_kept(query):
    assert storable_query(query) == query
