"""Every way of writing a word, a size or a code gives one term."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from search.text.analysers import FOLDED, MODEL_NUMBERS, PLAIN, STEMS, WORDS, joined_code


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("KHÓA", "khoá"),
        ("sức khỏe", "sức khoẻ"),
        ("tùy", "tuỳ"),
        ("Ðồng hồ", "đồng hồ"),  # an eth
        (unicodedata.normalize("NFD", "Nồi điện"), "nồi điện"),
    ],
)
def test_case_form_and_tone_placement_make_no_difference(one, other):
    assert PLAIN.terms(one) == PLAIN.terms(other)


def test_accents_stay_until_they_are_folded():
    assert PLAIN.terms("Bàn bán hoàn quý") == ["bàn", "bán", "hoàn", "quý"]
    assert FOLDED.terms("Bàn bán Đũa") == ["ban", "ban", "dua"]


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("750ml", ["750", "ml"]),
        ("2,5 kg", ["2.5", "kg"]),
        ("10.000mAh", ["10000", "mah"]),
        ("12,000 BTU", ["12000", "btu"]),
        ("5/8 in.", ["5/8", "in"]),
        ("½", ["1/2"]),
        ("Baker’s", ["bakers"]),
        ("ＵＳＢ", ["usb"]),
    ],
)
def test_a_word_is_all_letters_or_one_number(text, terms):
    assert WORDS.terms(text) == terms


@pytest.mark.parametrize(
    ("one", "other"), [("brushes", "brush"), ("knives", "knife"), ("9 inches", "9in"), ("two litres", "2L")]
)
def test_endings_and_unit_spellings_share_a_stem(one, other):
    assert STEMS.terms(one) == STEMS.terms(other)


def test_stemming_leaves_vietnamese_alone():
    assert STEMS.terms("nghiêng chuông khoe xinh") == ["nghieng", "chuong", "khoe", "xinh"]


def test_a_code_loses_its_separators():
    assert joined_code("Kt.20-b/7") == "kt20b7"
    assert MODEL_NUMBERS.terms("Kettle KT-200b, steel, 1500") == ["kt200b"]


@given(st.text("aAoyđĐ\u0301\u0323ệ15,./-' \n", max_size=20))
def test_no_term_spans_white_space(text):
    for analyser in PLAIN, FOLDED, WORDS, STEMS, MODEL_NUMBERS:
        assert analyser.terms(text) == [term for chunk in text.split() for term in analyser.terms(chunk)]
