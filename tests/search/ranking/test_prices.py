import pytest

from search.ranking.prices import split_price


@pytest.mark.parametrize(
    ("text", "currency", "rest", "low", "high"),
    [
        ("váy dưới 250k", "VND", "váy", None, 250_000),
        ("vay duoi 250.000đ", "VND", "vay", None, 250_000),
        ("loa trên 1tr5", "VND", "loa", 1_500_000, None),
        ("loa từ 1 đến 2 triệu màu đen", "VND", "loa màu đen", 1_000_000, 2_000_000),
        ("lamp under $19.99", "USD", "lamp", None, 19.99),
        ("$20-$40 lamp", "USD", "lamp", 20, 40),
        ("lamp over 1,200", "USD", "lamp", 1200, None),
    ],
)
def test_a_price_phrase_is_taken_out(text, currency, rest, low, high):
    left, phrase = split_price(text, currency)
    assert (left, phrase.low, phrase.high) == (rest, low, high)


@pytest.mark.parametrize(
    ("text", "currency"),
    [("tent under 2 kg", "USD"), ("puzzle 3-5", "USD"), ("bỉm dưới 5", "VND"), ("under sink rack", "USD")],
)
def test_a_measure_is_not_a_price(text, currency):
    assert split_price(text, currency) == (text, None)


def test_the_phrase_filters_is_reported_and_can_be_refused(english):
    shop = english({"cheap": {"name": "Lamp", "price": 15}, "dear": {"name": "Lamp", "price": 80}})
    page = shop.page("lamp under $20")
    assert [hit["sku"] for hit in page["hits"]] == shop.skus("under $20") == ["cheap"]
    assert page["price_phrase"] == {"text": "under $20", "min": None, "max": 20}
    assert shop.page("lamp under $20", verbatim=True)["total"] == 2
