"""SKUs, barcodes, model numbers and sizes."""

import pytest

PRODUCTS = {
    "KT.204-77": {"name": "Steel kettle", "barcode": "4006381333931"},
    "KT.204-78": {"name": "Glass kettle", "sold": 9000},
    "LID-1": {"name": "Lid for KT.204-77", "sold": 9000},
    "MAT-77": "Mat 204",
    "COAT": {
        "name": "Rain coat",
        "variants": [
            {"sku": "RC-550-S", "options": {"Size": "S"}},
            {"sku": "RC-550-L", "options": {"Size": "L"}, "barcode": "5901234123457"},
        ],
    },
    "DRILL": "Cordless drill XR-9150B",
}


def test_an_exact_code_wins_and_brings_only_names_that_quote_it(english):
    shop = english(PRODUCTS)
    assert shop.skus("kt.204-77") == ["KT.204-77", "LID-1"]
    assert shop.skus("KT20477") == shop.skus("4006381333931") == ["KT.204-77"]


@pytest.mark.parametrize("code", ["RC-550-L", "5901234123457"])
def test_a_variants_code_finds_its_product_and_shows_that_variant(english, code):
    [hit] = english(PRODUCTS).page(code)["hits"]
    assert (hit["sku"], hit["variant"]["sku"]) == ("COAT", "RC-550-L")


def test_codes_match_by_their_start_and_their_parts(english):
    shop = english(PRODUCTS)
    assert {"KT.204-77", "KT.204-78"} <= set(shop.skus("kt20"))
    assert shop.skus("coat 550") == ["COAT"]
    assert shop.skus("xr9150b") == shop.skus("xr91") == shop.skus("9150") == ["DRILL"]


def test_no_typo_is_allowed_in_a_token_with_a_digit(english):
    shop = english(PRODUCTS)
    assert shop.skus("4006381333932") == shop.skus("xr9151b") == shop.skus("RC-551-L") == []


def test_a_size_is_the_same_however_it_is_written(english):
    shop = english(
        {
            "joined": "Flask 750ml",
            "apart": "Flask 750 ml",
            "small": "Flask 75 ml",
            "comma": "Bit 2,5 mm",
            "reversed": "Bit 5.2 mm",
            "fraction": "Pipe 5/8 in.",
            "whole": "Pipe 5 in. x 8 ft.",
        }
    )
    assert set(shop.skus("flask 750ml")) == set(shop.skus("flask 750 ml")) == {"joined", "apart"}
    assert shop.skus("bit 2.5mm") == shop.skus("bit 2,5") == ["comma"]
    assert shop.skus("5/8 inch pipe") == ["fraction"]
    assert shop.marked("2.5mm") == "Bit <mark>2,5</mark> <mark>mm</mark>"
