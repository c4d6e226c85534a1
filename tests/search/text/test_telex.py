import pytest

from search.text.telex import from_telex


@pytest.mark.parametrize(
    ("keys", "syllable"),
    [
        ("quaanf", "quần"),
        ("quafan", "quần"),
        ("nuwowcs", "nước"),
        ("nuocws", "nước"),
        ("ddieenj", "điện"),
        ("giayf", "giày"),
        ("khoas", "khóa"),
        ("khawn", "khăn"),
    ],
)
def test_keys_spell_a_syllable_wherever_the_marks_are_typed(keys, syllable):
    assert from_telex(keys) == syllable


@pytest.mark.parametrize("keys", ["thun", "kettle", "basf", "xyz1", ""])
def test_other_words_are_not_telex(keys):
    assert from_telex(keys) is None
