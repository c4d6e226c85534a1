import pytest

from search.text.names import parts_of


@pytest.mark.parametrize(
    ("name", "first", "head", "last"),
    [
        ("Linen Shade for Floor Lamp", "linen", "linen shade", "shade"),
        ("Oak Desk in White (2-Pack)", "oak", "oak desk in white (2-pack)", "desk"),
        ("Alder - Reading Lamp - Brass", "alder", "alder - reading lamp - brass", "lamp"),
        ("[Giảm 50%] Ốp lưng cho điện thoại", "ốp", "ốp lưng", "lưng"),
        ("!!!", "", "!!!", "!!!"),
    ],
)
def test_the_parts_that_say_what_a_product_is(name, first, head, last):
    parts = parts_of(name)
    assert (parts.first, parts.head, parts.last) == (first, head, last)
