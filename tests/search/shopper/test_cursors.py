"""A cursor shows each hit of its snapshot once, never a withdrawn one, and works for no other search."""

import pytest
from msgspec.structs import replace

from config import limits
from config.errors import Refusal
from products.repository import ProductRepository
from search.backends import index_of
from search.indexing.drain import drain, reindex
from search.ranking.config import Pin, Profile, RankingConfig, Rule
from search.relevance.profiles import publish
from search.shopper.search import search
from search.shopper.types import SearchParams

MUGS = [{"sku": f"M{n:02}", "name": "Mug", "brand": "Elm", "price": 10 + n // 3, "sold": n % 2} for n in range(12)]
SKUS = [mug["sku"] for mug in MUGS]
BY_PRICE = SearchParams(q="mug", sort="price_asc", size=3)


@pytest.fixture(autouse=True)
def _mugs(shop, stock):
    stock(shop, MUGS)


def pages(shop, params, config=None):
    """Fetches each page only when it is asked for, so that a test can write in between."""
    while True:
        page = search(shop, params, config)
        yield page
        if not page.next_cursor:
            return
        params = replace(params, cursor=page.next_cursor)


def skus(*pages):
    return [hit.document.sku for page in pages for hit in page.hits]


def withdraw(stock, shop, skus):
    stock(shop, [{"sku": sku, "status": "inactive"} for sku in skus])


def test_twenty_thousand_ties_show_once_each_while_products_are_written(shop, stock):
    cups = [f"C{n:05}" for n in range(20_000)]
    stock(shop, [{"sku": sku, "name": "Cup"} for sku in cups])
    shown, scores = [], set()
    for number, page in enumerate(pages(shop, SearchParams(q="cup", size=250))):
        assert (page.total, page.position) == (len(cups), len(shown))
        shown += skus(page)
        scores |= {hit.score for hit in page.hits}
        if number % 5 == 0:
            seen, unseen = {"sku": shown[-1], "name": "Old cup"}, {"sku": cups[-1 - number], "sold": 999}
            stock(shop, [{"sku": f"N{number}", "name": "Cup cup"}, seen, unseen])
            index_of(shop).maintain()
    assert (sorted(shown), len(scores)) == (cups, 1)


@pytest.mark.parametrize("sort", ["relevance", "price_asc", "price_desc", "best_selling", "newest"])
@pytest.mark.parametrize("size", [1, 4, 5])
def test_pages_join_up_to_the_whole_list_and_the_last_has_no_cursor(shop, stock, sort, size):
    stock(shop, [{"sku": sku, "price": None} for sku in SKUS[3:9]])
    walked = list(pages(shop, SearchParams(q="mug", sort=sort, size=size)))
    assert skus(*walked) == skus(search(shop, SearchParams(q="mug", sort=sort)))
    assert len(walked) == -(-len(MUGS) // size)


def test_withdrawn_products_leave_later_pages_which_stay_full(shop, stock):
    walk = pages(shop, BY_PRICE)
    next(walk)
    withdraw(stock, shop, ["M03", "M04"])
    ProductRepository(shop).delete(["M06"])
    drain(shop)
    later = list(walk)
    assert list(map(skus, later)) == [["M05", "M07", "M08"], ["M09", "M10", "M11"]]
    assert [page.total for page in later] == [12, 12]


def test_withdrawn_products_leave_the_facets_of_later_pages(shop, stock):
    stock(shop, [{"sku": "OAK", "name": "Mug", "brand": "Oak", "price": 99}])
    walk = pages(shop, replace(BY_PRICE, facets=("brand",)))
    assert len(next(walk).facets["brand"]) == 2
    withdraw(stock, shop, ["OAK"])
    assert next(walk).facets["brand"] == [{"value": "Elm", "count": 12}]


@pytest.mark.parametrize("withdrawn", [20, 300])
def test_a_cursor_gets_past_a_long_run_of_withdrawn_products(shop, stock, withdrawn):
    run = [f"R{n}" for n in range(withdrawn)]
    stock(shop, [{"sku": sku, "name": "Mug", "price": 10.5} for sku in run])
    walk = pages(shop, replace(BY_PRICE, size=1))
    first = next(walk)
    withdraw(stock, shop, run)
    assert skus(first, *walk) == SKUS


def test_a_cursor_outlives_a_rebuild_and_a_new_profile(shop, stock):
    params = SearchParams(q="mug", size=5)
    before = search(shop, replace(params, size=24)).hits
    walk = pages(shop, params)
    first = next(walk)
    stock(shop, [{"sku": "NEW", "name": "Mug"}])
    reindex(shop)
    publish(shop, Profile(name_weight=5, sold_weight=0), "owner")
    assert [hit for page in (first, *walk) for hit in page.hits] == before


def test_later_pages_keep_the_first_pages_correction(shop, stock):
    stock(shop, [{"sku": f"T{n}", "name": "Teapot", "price": 1 + n} for n in range(4)])
    walk = pages(shop, replace(BY_PRICE, q="taepot"))
    assert next(walk).corrected_query == "teapot"
    stock(shop, [{"sku": f"X{n}", "name": "Taepot", "price": 9} for n in range(30)])
    [last] = walk
    assert (skus(last), last.corrected_query) == (["T3"], "teapot")


def test_once_its_generation_has_gone_a_cursor_goes_on_in_the_present_one(shop, stock, monkeypatch):
    walk = pages(shop, replace(BY_PRICE, size=4))
    first = next(walk)
    stock(shop, [{"sku": "CHEAP", "name": "Mug", "price": 1}, {"sku": "DEAR", "name": "Mug", "price": 99}])
    monkeypatch.setattr(limits, "SNAPSHOT_BYTES", 0)
    reindex(shop)
    later = list(walk)
    assert skus(first, *later) == [*SKUS, "DEAR"]
    assert {page.total for page in later} == {14}


@pytest.mark.parametrize("size", [1, 2, 5])
def test_pins_keep_their_places_across_pages_until_they_are_withdrawn(shop, stock, size):
    pins = Pin("M00", 1), Pin("M10", 2), Pin("M04", 7), Pin("M02", 50)
    config = RankingConfig(profile=Profile(), rules=(Rule(query="mug", pins=pins),))
    params = SearchParams(q="mug", size=size)
    expected = ["M00", "M10", "M01", "M03", "M05", "M07", "M04", "M09", "M11", "M06", "M08", "M02"]
    assert skus(*pages(shop, params, config)) == expected
    walk = pages(shop, params, config)
    first = next(walk)
    withdraw(stock, shop, ["M04"])
    assert skus(first, *walk) == [sku for sku in expected if sku != "M04"]


def refuses(shop, params):
    with pytest.raises(Refusal, match="leave it out") as refusal:
        search(shop, params)
    return (refusal.value.field, refusal.value.code) == ("cursor", "invalid_cursor")


def test_a_cursor_belongs_to_one_shop_and_one_search(shop, other_shop, stock):
    stock(other_shop, MUGS)
    params = replace(BY_PRICE, cursor=search(shop, BY_PRICE).next_cursor)
    assert refuses(other_shop, params)
    changes = {
        "q": "cup",
        "sort": "newest",
        "ranking": "classic",
        "brands": ("Elm",),
        "categories": ("Home",),
        "attributes": {"Size": ("M",)},
        "price_min": 0.0,
        "price_max": 99.0,
        "in_stock": False,
    }
    for name, value in changes.items():
        assert refuses(shop, replace(params, **{name: value})), name


def test_size_facets_and_the_order_of_filter_values_may_change_between_pages(shop):
    cursor = search(shop, replace(BY_PRICE, brands=("Elm", "Oak"))).next_cursor
    page = search(shop, replace(BY_PRICE, brands=("Oak", "Elm"), size=2, facets=("brand",), cursor=cursor))
    assert (skus(page), page.facets) == (["M03", "M04"], {"brand": [{"value": "Elm", "count": 12}]})


def test_any_change_to_a_cursor_is_refused(shop):
    cursor = search(shop, BY_PRICE).next_cursor
    changed = [cursor[:at] + "AB"[letter == "A"] + cursor[at + 1 :] for at, letter in enumerate(cursor)]
    for text in [*changed, cursor[:-1], cursor[1:], f"{cursor}A", f"{cursor}=", f" {cursor}", "é", "\0", "A" * 9000]:
        assert refuses(shop, replace(BY_PRICE, cursor=text)), text


def test_the_longest_query_gets_a_cursor_that_works(shop, stock):
    q = " ".join(f"trường{n}" for n in range(limits.QUERY_CHARACTERS // len("trường10 ")))
    stock(shop, [{"sku": sku, "name": q} for sku in "AB"])
    assert skus(*pages(shop, SearchParams(q=q, size=1, prefix=True))) == ["A", "B"]
