"""Formats, colours, links and translations, each against a slower or more obvious source."""

import gettext
from types import SimpleNamespace

import pytest
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir
from babel.numbers import format_currency
from django.conf import settings
from django.http import QueryDict
from hypothesis import given
from hypothesis import strategies as st

from search.query.explanation import Explanation
from search.shopper.types import SearchParams
from search.storefront.explain import explanation_html, reasons
from search.storefront.filters import groups
from search.storefront.formats import formats_for, web_address
from search.storefront.links import query_string, read_search
from search.storefront.theme import DARK_GROUND, LIGHT_GROUND, contrast, theme_for


@given(st.sampled_from(["vi", "en"]), st.sampled_from(["VND", "USD", "EUR", "KWD", "JPY"]), st.integers(1, 10**11))
def test_prices_read_as_babel_writes_them(language, currency, units):
    formats = formats_for(language, currency)
    amount = units / 10**formats.decimals
    assert formats.price(amount) == format_currency(amount, currency, locale=language)


@pytest.mark.parametrize(("count", "text"), [(999, "999"), (1000, "1k"), (1999, "1.9k"), (2_500_000, "2.5M")])
def test_sales_are_rounded_down(count, text):
    assert formats_for("en", "USD").compact(count) == text


@given(st.binary(min_size=3, max_size=3))
def test_any_shop_colour_gives_readable_text(colour):
    declarations = theme_for(f"#{colour.hex()}").css.removeprefix(":root{").removesuffix(";}").split(";")
    shades = {name: tuple(bytes.fromhex(value)) for name, value in (line.split(":#") for line in declarations)}
    assert contrast(shades["--on-brand"], tuple(colour)) >= 4.5
    assert contrast(shades["--accent-light"], LIGHT_GROUND) >= 4.5
    assert contrast(shades["--accent-dark"], DARK_GROUND) >= 4.5


@pytest.mark.parametrize("url", ["javascript:alert(1)", " JavaScript:x", "data:text/html,x", "java\nscript:x", None])
def test_a_url_that_could_run_is_dropped(url):
    assert web_address(url) == ""


@given(st.integers(0, 10**9))
def test_a_link_reads_back_as_the_search_that_made_it(units):
    params = SearchParams(
        q="áo & quần", brands=("A+B", "C"), attributes={"Màu sắc": ("Đỏ",)}, price_max=units / 1000, in_stock=False
    )
    assert read_search(QueryDict(query_string(params))) == params


@pytest.mark.parametrize(("typed", "amount"), [("200.000", 200000), ("1,299.50", 1299.5), (" 19,99", 19.99)])
def test_a_price_is_read_as_shoppers_type_it(typed, amount):
    assert read_search(QueryDict(f"price_min={typed}")).price_min == amount


def test_reasons_use_the_shoppers_spelling_and_show_losses():
    phrase = Explanation(4, "weight(<x>)", [], signal="phrase", field="name.stem", text="ao thun")
    score = Explanation(1, "product of:", [phrase, Explanation(0.25, "sold out", [], signal="stock")], "product")
    assert [(reason.sentence, reason.value) for reason in reasons(score, {"ao": "áo"})] == [
        ("Matched “áo thun” as a phrase in the name", 4),
        ("Out of stock", -3),
    ]
    assert "weight(&lt;x&gt;)" in explanation_html(score)


@pytest.mark.parametrize("sizes", [["S", "M", "L", "XL"], ["9,5", "10", "38"]])
def test_sizes_are_listed_in_their_own_order(sizes):
    counted = [{"value": size, "count": 1} for size in sorted(sizes)]
    page = SimpleNamespace(facets={"attr.Size": counted})
    assert [option.value for option in groups(SearchParams(), page)[0].options] == sizes


def test_every_text_is_in_the_compiled_vietnamese_catalogue():
    root, keywords = settings.ASSETS_DIR, {**DEFAULT_KEYWORDS, "gettext_lazy": None}
    catalogue = gettext.translation("django", root / "locale/storefront", ["vi"])._catalog
    found = [
        *extract_from_dir(root / "search/storefront", [("**.py", "python")], keywords=keywords),
        *extract_from_dir(root / "templates/storefront", [("**.jinja", "jinja2")], keywords=keywords),
    ]
    texts = {message if isinstance(message, str) else (message[0], 0) for _, _, message, *_ in found}
    assert texts == catalogue.keys() - {""}
