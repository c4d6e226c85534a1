"""The whole admin is translated, and what is compiled is what was written. `make messages` mends a failure."""

import re

import pytest

from scripts.admin_messages import MO_FILE, compiled, refreshed_catalogue, untranslated

PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[.\d]*[sdfgr%]|\{[^}]*\}|</?\w+")


@pytest.fixture(scope="module")
def catalogue():
    return refreshed_catalogue()


def test_every_string_is_translated(catalogue):
    assert [message.id for message in untranslated(catalogue)] == []


def test_the_compiled_catalogue_is_fresh(catalogue):
    assert MO_FILE.read_bytes() == compiled(catalogue)


def test_translations_keep_their_placeholders_and_markup(catalogue):
    for message in catalogue:
        english, vietnamese = (
            (message.id[1], message.string[0]) if message.pluralizable else (message.id, message.string)
        )
        if english and vietnamese:
            assert set(PLACEHOLDER.findall(vietnamese)) == set(PLACEHOLDER.findall(english)), english


def test_the_admin_speaks_vietnamese(shop, member):
    html = member(shop).get("/admin/", headers={"Accept-Language": "vi"}).text
    assert "Bước tiếp theo" in html
