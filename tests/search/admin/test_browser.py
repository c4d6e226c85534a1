"""A merchandiser's whole way, in a browser, on a real server and worker."""

import re

from playwright.sync_api import expect

from tests.support.merchandising import HOME
from tests.support.services import eventually
from tests.support.shopping import watch


def test_from_a_search_with_no_results_to_a_published_ranking_and_back(server, page):
    keys = server.create_shop("bench", "--language", "en", "--owner", "bench@example.com")
    server.call("POST", "/api/v1/shops/bench/products?wait=true", keys["admin_key"], json=HOME).raise_for_status()
    problems, shopper = watch(page.context, server.url), page.context.new_page()

    def storefront(q):
        shopper.goto(f"{server.url}/s/bench/?q={q}")
        return re.findall(
            r"Velvet sofa|Tall brass|Lamp\b", " ".join(shopper.locator(".card:not(.shelf *) .name").all_inner_texts())
        )

    def tab(name):
        page.locator(".wb-tabs").get_by_role("link", name=name).click()

    def search(q):
        page.get_by_label("What a shopper types").fill(q)
        with page.expect_navigation():
            page.keyboard.press("Enter")

    assert storefront("couch") == []
    page.goto(f"{server.url}/admin/analytics/bench/")
    page.locator("[name=username]").fill("bench@example.com")
    page.locator("[name=password]").fill(keys["owner_password"])
    with page.expect_navigation():
        page.keyboard.press("Enter")
    couch = page.get_by_role("link", name="couch", exact=True)
    eventually(lambda: page.reload() and couch.count())

    couch.last.click()
    page.get_by_role("link", name="Name it, and see why it is missing").click()
    page.get_by_label("The product’s name or SKU").fill("velvet")
    page.get_by_role("button", name="Ask why").click()
    expect(page.locator(".wb-cause")).to_have_text("It lacks the word “couch”.")
    page.get_by_role("button", name="sofa", exact=True).click()
    expect(page.locator(".wb-cause")).to_contain_text("position 1 of 1")
    eventually(lambda: storefront("couch") == ["Velvet sofa"])

    tab("Why this order?")
    search("lamp")
    for key in "13x0":  # the third hit is cleared while it has no grade, then graded wrong
        page.keyboard.press(key)
    expect(page.locator(".wb-figure b")).to_have_text("0.71")

    tab("What if?")
    page.get_by_label("Sales").fill("10")
    expect(page.locator(".wb-sides section").last.locator("li").first).to_contain_text(
        re.compile(r"Tall brass.*▲ 1", re.S)
    )
    page.get_by_role("link", name="See the evaluation").click()
    page.get_by_role("button", name="Keep this evaluation").click()
    expect(page.locator("#wb-run")).to_contain_text("(NDCG@10) goes from 0.710 to 1.000")
    assert storefront("lamp") == ["Lamp", "Tall brass"]

    page.get_by_role("button", name="Publish").click()
    expect(page.locator(".wb-table tbody tr").first).to_contain_text("bench@example.com")
    eventually(lambda: storefront("lamp") == ["Tall brass", "Lamp"])
    page.get_by_role("button", name="Roll back to this").click()
    eventually(lambda: storefront("lamp") == ["Lamp", "Tall brass"])
    assert problems == []
