"""The commands search, reindex and check_index."""

import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from msgspec.structs import replace

from config.errors import NotFound
from products.repository import ProductRepository
from search.backends import index_of
from tests.support.merchandising import HOME


@pytest.fixture(autouse=True)
def _products(other_shop, stock):
    stock(other_shop, HOME)


def run(*arguments):
    call_command(*arguments, stdout=(printed := StringIO()))
    return printed.getvalue()


def complaints(*slugs):
    with pytest.raises(CommandError, match=r"Run reindex for: harbour\.$"):
        call_command("check_index", *slugs, stdout=(printed := StringIO()))
    return printed.getvalue()


def test_search_prints_what_the_api_answers(other_shop, api):
    query = {"q": "brass lamp", "explain": "true", "ranking": "classic", "sort": "price_desc"}
    answered = api(other_shop).get("/api/v1/shops/harbour/search", query).json()
    options = "--json", "--explain", "--ranking=classic", "--sort=price_desc"
    printed = json.loads(run("search", "harbour", "brass", "lamp", *options))
    assert printed["hits"] == answered["hits"]
    assert [hit["sku"] for hit in printed["hits"]] == ["DESK", "LAMP/2", "LAMP/1"]


def test_search_says_how_it_read_the_words():
    lines = [" ".join(line.split()) for line in run("search", "harbour", "vlevet under $1000").splitlines()]
    assert lines[:3] == ["1 product", "Read as a price: under $1000", "Showing results for: velvet under $1000"]
    assert lines[-1].endswith("SOFA Velvet sofa 900")


@pytest.mark.parametrize("options", [(), ("--explain",)])
def test_search_needs_no_worker_and_prints_a_name_as_plain_text(other_shop, options):
    ProductRepository(other_shop).upsert([{"sku": "[b]", "name": "[red]Mug[/] \x1b[2J"}])
    printed = run("search", "harbour", "mug", *options)
    assert "[b]  [red]Mug[/]" in printed
    assert "\x1b" not in printed
    assert ("avgdl" in printed) == bool(options)


@pytest.mark.parametrize("command", ["search", "reindex", "check_index"])
def test_an_unknown_shop_is_named(command):
    with pytest.raises(NotFound, match="'harbor'"):
        run(command, "harbor")


def test_check_index_names_each_difference_and_reindex_mends_them(other_shop, shop):
    index = index_of(other_shop)
    indexed = {document.sku: document for document in index.documents()}
    stale, extra = replace(indexed["DESK"], price=1), replace(indexed["DESK"], id=10**9, sku="GHOST")
    index.apply([stale, extra], [indexed["SOFA"].id])
    assert complaints().splitlines() == [
        "harbour: 1 missing, such as SOFA",
        "harbour: 1 stale, such as DESK",
        "harbour: 1 extra, such as GHOST",
        "may: the index equals the database.",  # a new shop, which has no index yet
    ]
    assert run("reindex", "harbour").startswith(f"Indexed {len(HOME)} products")
    assert run("check_index", "harbour") == "harbour: the index equals the database.\n"


def test_check_index_allows_for_writes_that_wait(other_shop):
    products = ProductRepository(other_shop)
    products.upsert([{"sku": "NEW", "name": "Mug"}, {"sku": "DESK", "price": 1}])
    products.delete(["SOFA"])
    assert "apart from 3 products" in run("check_index")


def test_check_index_finds_damage_to_files_that_are_already_open(other_shop, settings):
    [segment] = (settings.DATA_DIR / "indexes" / other_shop.uid.hex / "segments").iterdir()
    segment.write_bytes(segment.read_bytes()[:-1])
    assert "checksum" in complaints("harbour")
    run("reindex", "harbour")
    assert "equals" in run("check_index")
