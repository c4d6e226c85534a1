"""A price is read with the shop's currency and its column, and is never guessed."""

from decimal import Decimal

import pytest

from config.errors import Refusal
from products.importers.prices import Currency, PriceColumn


def read(currency, cell, *others, header="price"):
    return PriceColumn(Currency(currency), header, lambda: [cell, *others])(cell)


@pytest.mark.parametrize(
    ("currency", "column", "amount"),
    [
        ("VND", ["1.250.000"], "1250000"),
        ("VND", ["1,250,000 ₫"], "1250000"),
        ("VND", ["3.639.000\xa0₫"], "3639000"),
        ("VND", ["199.000đ", "12.5"], "199000"),
        ("VND", ["199,000 VNĐ"], "199000"),
        ("VND", ["1 250 000"], "1250000"),
        ("VND", ["199000.00"], "199000"),
        ("VND", ["50.000đ/kg"], "50000"),
        ("VND", ["150k"], "150000"),
        ("VND", ["1tr5"], "1500000"),
        ("VND", ["1,25 triệu"], "1250000"),
        ("EUR", ["12,50"], "12.5"),
        ("EUR", ["1.299,00 €"], "1299"),
        ("EUR", ["1.299", "12,50"], "1299"),
        ("EUR", ["12,-"], "12"),
        ("USD", ["$1,299.00"], "1299"),
        ("USD", ["US$ 5"], "5"),
        ("USD", ["$5 USD"], "5"),
        ("USD", ["$.99"], "0.99"),
        ("USD", ["1,299"], "1299"),
        ("USD", ["1.299", "3.50"], "1.299"),
        ("USD", ["0.125"], "0.125"),
        ("USD", ["52.000000"], "52"),
        ("USD", [19.990000000000002], "19.99"),
        ("AUD", ["$5"], "5"),
        ("PKR", ["549.00 PKR"], "549"),
        ("PKR", ["Rs.500"], "500"),
        ("INR", ["₹32,999"], "32999"),
        ("INR", ["₹1,32,999.50"], "132999.5"),
        ("CHF", ["CHF 1’299.50"], "1299.5"),
        ("KWD", ["1.250"], "1.25"),
    ],
)
def test_amounts(currency, column, amount):
    assert read(currency, *column) == Decimal(amount)


@pytest.mark.parametrize("cell", ["", " - ", "Liên hệ", "N/A", None])
def test_no_price(cell):
    assert read("VND", cell) is None


@pytest.mark.parametrize(
    ("currency", "column", "cause"),
    [
        ("USD", ["1.299"], "ambiguous"),
        ("EUR", ["1,299"], "ambiguous"),
        ("USD", ["1,299", "12,50", "12.50"], "ambiguous"),
        ("VND", ["12.5", "199.000"], "fraction"),
        ("VND", [199.0, "1.250.000"], "may have shrunk"),
        ("VND", ["$12.50"], r"in \$, and the shop sells in VND"),
        ("USD", ["549.00 PKR"], "in PKR"),
        ("USD", ["CA$5"], "in CA"),
        ("USD", ["199.000đ"], "in Đ"),
        ("USD", ["-5"], "negative"),
        *(("USD", [cell], "not a price") for cell in ("10 - 20", "1.2.3", "(5)", "NaN", "#N/A", "1E+06", "5%", "1 2")),
        ("USD", ["9" * 19], "from 0 to"),
    ],
)
def test_refusals(currency, column, cause):
    with pytest.raises(Refusal, match=cause):
        read(currency, *column)


@pytest.mark.parametrize("header", ["Price (USD)", "price_usd"])
def test_a_currency_in_the_header_counts(header):
    with pytest.raises(Refusal, match="in USD"):
        read("VND", "12", header=header)
