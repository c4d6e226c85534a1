"""Typos, Telex, and words that were split or joined."""

import pytest


def many(name, count):
    return {f"{name} #{number}": name for number in range(count)}


@pytest.mark.parametrize("typed", ["blnaket", "blankt", "blankket", "blamket", "blancit"])
def test_a_typo_is_corrected_shown_and_highlighted(english, typed):
    page = english({"blanket": "Wool blanket", "other": "Wool hat"}).page(f"Wool {typed}")
    assert page["corrected_query"] == "Wool blanket"
    assert [hit["highlight"]["name"] for hit in page["hits"]] == ["<mark>Wool</mark> <mark>blanket</mark>"]


def test_a_word_spelt_by_ear_is_corrected(english):
    assert english({"tap": "Brass faucet"}).page("fausit")["corrected_query"] == "faucet"


def test_the_shopper_can_insist(english):
    page = english({"blanket": "Wool blanket"}).page("blankt", verbatim=True)
    assert (page["total"], page["corrected_query"]) == (0, None)


def test_the_other_words_choose_between_corrections(english):
    shop = english({"table": "Oak table", "cable": "Copper cable"})
    assert [shop.page(f"{word} fable")["corrected_query"] for word in ("oak", "copper")] == [
        "oak table",
        "copper cable",
    ]


def test_a_word_that_finds_products_is_left_alone(english):
    shop = english({"rare": "Batter bowl", **many("Butter bowl", 12)})
    page = shop.page("batter bowl")
    assert ([hit["sku"] for hit in page["hits"]], page["corrected_query"]) == (["rare"], None)


def test_a_typo_that_a_seller_also_made_is_corrected_by_its_company(english):
    shop = english({"typo": "Vaccum flask", **many("Alder cordless vacuum", 12)})
    assert shop.page("alder vaccum")["corrected_query"] == "alder vacuum"


def test_a_typo_that_has_another_words_stem_is_corrected(english):
    shop = english(many("Cell battery", 12) | many("Ceiling lamp", 12))
    assert shop.page("celling lamp")["corrected_query"] == "ceiling lamp"


def test_a_chance_match_in_a_description_does_not_hide_a_typo(vietnamese):
    chance = {"name": "Kem dưỡng", "description": "Có thể thoa lên giày."}
    shop = vietnamese({"chance": chance, **many("Giày thể thao", 12)})
    page = shop.page("giay the thoa")
    assert (page["total"], page["hits"][0]["name"]) == (13, "Giày thể thao")


def test_inactive_products_lend_no_words(english):
    page = english({"old": {"name": "Blanket", "status": "inactive"}, "hat": "Hat"}).page("blankt")
    assert (page["total"], page["corrected_query"]) == (0, None)


def test_split_and_joined_words_find_each_other(english):
    shop = english({"apart": "Sun Flower seeds", "joined": "Bookshelf", "two": "Garden steel bench"})
    assert shop.marked("sunflower") == "<mark>Sun</mark> <mark>Flower</mark> seeds"
    assert shop.marked("book shelf") == "<mark>Bookshelf</mark>"
    assert shop.page("gardenbench")["corrected_query"] == "garden bench"


def test_a_stray_first_letter_is_not_a_word(english):
    shop = english({"size": "Size L shower cap", "head": "Shower head"})
    assert "head" in shop.skus("lshower")


def test_telex_is_repaired_and_its_accents_count(vietnamese):
    shop = vietnamese({"melon": "Nước dưa", "coconut": "Nước dừa"})
    page = shop.page("nuwowcs duwaf")
    assert page["corrected_query"] == "nước dừa"
    assert page["hits"][0]["highlight"]["name"] == "<mark>Nước</mark> <mark>dừa</mark>"


def test_telex_is_read_throughout_once_one_word_needs_it(vietnamese):
    shop = vietnamese({"typo": "Ao thun aos mưa", **many("Áo mưa", 12)})
    assert shop.page("aos muwa")["corrected_query"] == "áo mưa"


def test_a_word_of_the_shop_is_not_taken_for_telex(vietnamese):
    assert vietnamese({"box": "Loa box", "other": "Bõ công"}).skus("box") == ["box"]


def test_a_correction_is_shown_with_the_shops_accents(vietnamese):
    assert vietnamese({"bell": "Chuông cửa"}).page("chunog cửa")["corrected_query"] == "chuông cửa"
