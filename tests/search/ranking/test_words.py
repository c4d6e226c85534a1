"""Words match in any field and any spelling, and the one typed comes first."""

import unicodedata

import pytest


def test_no_accents_find_every_field(vietnamese):
    shop = vietnamese(
        {
            "name": "Khăn LỤA ĐỎ",
            "brand": {"name": "Nơ", "brand": "Lụa Đỏ"},
            "category": {"name": "Cà vạt", "category": "Vải > Lụa đỏ"},
            "attribute": {"name": "Váy", "attributes": {"Vải": ["Lụa đỏ"]}},
            "option": {"name": "Mũ", "variants": [{"options": {"Vải": "Lụa đỏ"}}]},
            "description": {"name": "Gối", "description": "Vỏ bằng lụa đỏ."},
            "other": "Khăn len",
        }
    )
    found = shop.skus("lua do")
    assert (found[0], found[-1]) == ("name", "description")
    assert set(found[1:-1]) == {"brand", "category", "attribute", "option"}


def test_typed_accents_decide_the_order(vietnamese):
    names = {"chao": "Hũ chao", "chảo": "Hũ chảo", "cháo": "Hũ cháo"}
    shop = vietnamese(names)
    for word, name in names.items():
        found = shop.skus(name)
        assert (found[0], len(found)) == (word, 3)


@pytest.mark.parametrize("field", ["description", "category"])
def test_accents_decide_outside_the_name_too(vietnamese, field):
    shop = vietnamese({scent: {"name": "Nến thơm", field: f"Hương {scent}"} for scent in ("dứa", "dừa")})
    assert [shop.skus(f"nến {scent}")[0] for scent in ("dứa", "dừa")] == ["dứa", "dừa"]


def test_a_name_that_starts_with_other_accents_does_not_start_as_typed(vietnamese):
    shop = vietnamese({"melon": "Dưa sấy vị dừa", "coconut": "Dừa sấy vị dưa"})
    assert shop.skus("dừa") == ["coconut", "melon"]


def test_form_case_and_tone_placement_change_no_score(vietnamese):
    shop = vietnamese({"lock": "Ổ khóa đồng", "other": "Ổ khoa dong"})
    spellings = "khóa đồng", "KHOÁ ÐỒNG", unicodedata.normalize("NFD", "khoá đồng")
    [hits] = {tuple((hit["sku"], hit["score"]) for hit in shop.page(q)["hits"]) for q in spellings}
    assert [sku for sku, _ in hits] == ["lock", "other"]


def test_adjacent_syllables_count_as_a_word(vietnamese):
    shop = vietnamese({"apart": "Kệ bàn gỗ là", "together": "Kệ gỗ bàn là"})
    assert shop.skus("ban la") == ["together", "apart"]


def test_plurals_match_with_the_typed_form_first(english):
    shop = english({"one": "Paint brush", "many": "Paint brushes"})
    assert shop.skus("brushes") == ["many", "one"]
    assert shop.skus("brush") == ["one", "many"]


def test_english_words_work_in_a_vietnamese_shop(vietnamese):
    assert vietnamese({"shoe": "Giày sneaker", "other": "Dép"}).skus("giay sneakers") == ["shoe"]


def test_vietnamese_words_work_in_an_english_shop(english):
    assert english({"pho": "Phở noodle bowl", "other": "Rice bowl"}).skus("pho bowls") == ["pho"]


def test_each_word_may_match_another_field(english):
    kettle = {"name": "Kettle", "brand": "Alder", "category": "Camping", "attributes": {"Colour": ["Green"]}}
    shop = english({"all": kettle, "some": {**kettle, "brand": "Birch"}})
    assert shop.skus("green alder camping kettle") == ["all"]
    assert shop.skus("alder ketle") == ["all"]


def test_sales_break_ties_but_never_beat_a_better_match(english):
    mention = {"name": "Oak tray", "description": "Holds a teapot.", "sold": 1_000_000}
    shop = english({"mention": mention, "new": "Clay teapot", "popular": {"name": "Iron teapot", "sold": 50}})
    assert shop.skus("teapot") == ["popular", "new", "mention"]


def test_what_is_out_of_stock_sinks(english):
    shop = english({"gone": {"name": "Teapot", "stock": 0, "sold": 50}, "here": "Clay teapot"})
    assert shop.skus("teapot") == ["here", "gone"]


def test_an_english_accessory_follows_the_thing_itself(english):
    case = {"name": "Case for Orbit X5", "sold": 20}
    shop = english({"case": case, "phone": "Orbit X5 unlocked phone", "shade": "Lamp shade", "lamp": "Desk lamp"})
    assert shop.skus("orbit x5") == ["phone", "case"]
    assert shop.skus("lamp") == ["lamp", "shade"]


def test_a_vietnamese_accessory_follows_the_thing_itself(vietnamese):
    shoes = {f"shoe{number}": f"Giày vải mẫu {number}" for number in range(20)}
    insole = {"name": "Lót giày Sóc", "sold": 50}
    shop = vietnamese({"insole": insole, "shoe": "Giày chạy Sóc", **shoes})
    assert shop.skus("giày sóc") == ["shoe", "insole"]


def test_equal_scores_are_paged_once_each(english):
    skus = [f"P{number}" for number in range(7)]
    assert sorted(english(dict.fromkeys(skus, "Wool sock")).walk("wool socks", size=2)) == skus


def test_marks_cover_whole_letters_and_markup_stays_text(vietnamese):
    shop = vietnamese({"pot": unicodedata.normalize("NFD", "Nồi <i>đất</i> & vung")})
    marked = unicodedata.normalize("NFC", shop.marked("noi dat"))
    assert marked == "<mark>Nồi</mark> &lt;i&gt;<mark>đất</mark>&lt;/i&gt; &amp; vung"
