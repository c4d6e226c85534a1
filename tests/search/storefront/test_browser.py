"""The storefront in Chromium, against a running server. Any console error or request to another host fails a test."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.shopping import HOSTILE_NAME, MUGS, npm_file, open_shop, watch

SCREENS = {
    "phone": {"viewport": {"width": 375, "height": 720}, "has_touch": True, "is_mobile": True},
    "desktop": {"viewport": {"width": 1280, "height": 800}},
}
on_both_screens = pytest.mark.parametrize("screen", SCREENS)


@pytest.fixture(scope="module")
def home(server):
    open_shop(server, "window", explain_public=True, colour="#ffd400")
    return f"{server.url}/s/window/"


@pytest.fixture
def visit(browser, server, home):
    opened = []

    def open_page(query="", screen="desktop", **options):
        context = browser.new_context(**SCREENS[screen], reduced_motion="reduce", **options)
        page = context.new_page()
        page.problems = watch(context, server.url)
        opened.append(page)
        page.goto(home + query)
        return page

    yield open_page
    for page in opened:
        page.context.close()
    assert [problem for page in opened for problem in page.problems] == []


def skus(page):
    return page.locator("#results .card").evaluate_all("cards => cards.map(card => card.dataset.sku)")


def scroll_to_the_end(page):
    while page.locator("#more").count():
        shown = len(skus(page))
        page.evaluate("scrollTo(0, document.body.scrollHeight)")
        expect(page.locator("#results .card").nth(shown)).to_be_attached()


def open_filters(page, screen):
    if screen == "phone":
        page.get_by_role("link", name="Filters").click()


def serious_findings(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(npm_file("axe-core/axe.min.js").read_text())
    violations = page.evaluate("axe.run({resultTypes: ['violations'], preload: false}).then(run => run.violations)")
    return [(v["id"], v["nodes"][0]["html"]) for v in violations if v["impact"] in ("serious", "critical")]


@on_both_screens
def test_typing_shows_results_and_suggestions_that_the_keyboard_can_follow(visit, home, screen):
    page = visit(screen=screen)
    box = page.get_by_role("combobox")
    box.press_sequentially("linen shi", delay=20)
    expect(page).to_have_url(home + "?q=linen+shi&prefix=true")
    assert skus(page) == ["SHIRT/1"]
    product = page.get_by_role("group", name="Products").get_by_role("option")
    expect(product).to_contain_text("Linen shirt")

    box.press("Escape")
    expect(box).to_have_attribute("aria-expanded", "false")
    expect(box).to_have_value("linen shi")
    box.press("ArrowDown")
    expect(box).to_have_attribute("aria-expanded", "true")
    box.press("ArrowUp")
    expect(box).to_have_attribute("aria-activedescendant", product.get_attribute("id"))
    box.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Linen shirt")

    page.go_back()
    expect(box).to_have_value("linen shi")
    page.go_back()  # all the keystrokes made one entry
    expect(page.get_by_role("heading", level=1)).to_have_text("Best sellers")
    expect(box).to_have_value("")


def test_the_keys_of_a_composition_are_left_to_the_input_method(visit):
    page = visit()
    box, keyboard = page.get_by_role("combobox"), page.context.new_cdp_session(page)
    box.focus()
    page.evaluate("window.ended = 0; addEventListener('compositionend', () => ended++)")
    keyboard.send("Input.imeSetComposition", {"text": "ca", "selectionStart": 2, "selectionEnd": 2})
    expect(page.get_by_role("option").first).to_be_visible()
    expect(page).to_have_url(re.compile("q=ca&"))
    keyboard.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "ArrowDown", "windowsVirtualKeyCode": 229})
    assert box.get_attribute("aria-activedescendant") is None
    assert page.evaluate("ended") == 0

    keyboard.send("Input.insertText", {"text": "café"})
    expect(page.get_by_role("heading", level=1)).to_have_text("“café”")
    expect(box).to_have_value("café")


def test_a_slow_answer_never_replaces_a_newer_one(visit):
    page, held = visit(), []
    page.route(re.compile(r"\?q=mug"), lambda route: held.append(route))
    with page.expect_request(re.compile(r"/\?q=mug")):
        page.get_by_role("combobox").fill("mug")
    with page.expect_event("requestfailed", lambda request: "/?q=mug" in request.url):
        page.get_by_role("combobox").fill("shirt")
    expect(page.locator("#results .name")).to_have_text(["Linen shirt"])
    for route in held:
        route.continue_()
    assert skus(page) == ["SHIRT/1"]


@on_both_screens
def test_filters_sorting_and_chips_keep_their_state_in_the_url(visit, home, screen):
    page = visit("?q=mug", screen)
    total = page.locator("#total")
    open_filters(page, screen)
    page.get_by_role("checkbox", name="Birch & Co 44").check()
    expect(total).to_have_text("44 products")
    expect(page.get_by_role("checkbox", name="Birch & Co")).to_be_focused()
    expect(page.get_by_role("checkbox", name="Alder 43")).to_be_visible()
    page.get_by_role("link", name="Kitchen 22").click()
    expect(total).to_have_text("22 products")
    page.get_by_role("textbox", name="Highest price").fill("20")
    page.get_by_role("button", name="Show 22 products" if screen == "phone" else "Apply the price range").click()
    expect(total).to_have_text("4 products")
    page.get_by_role("link", name="Highest price").click()
    expect(page).to_have_url(home + "?q=mug&category=Home+%3E+Kitchen&brand=Birch+%26+Co&price_max=20&sort=price_desc")
    page.reload()
    assert skus(page) == ["MUG-19", "MUG-13", "MUG-7", "MUG-1"]

    page.get_by_role("link", name="Remove Up to $20.00").click()
    expect(total).to_have_text("22 products")
    page.go_back()
    expect(total).to_have_text("4 products")


@on_both_screens
def test_scrolling_shows_each_product_once_and_back_returns_to_the_place(visit, screen):
    page = visit("?q=mug&sort=price_asc", screen)
    scroll_to_the_end(page)
    everything = [f"MUG-{number}" for number in range(1, MUGS + 1)]
    assert skus(page) == everything

    link = page.get_by_role("link", name="Stoneware mug 110")
    link.evaluate("link => link.scrollIntoView({block: 'center'})")
    place = link.bounding_box()
    with page.expect_request(re.compile("/click$")) as click:
        link.click()
    assert re.fullmatch("query_id=[0-9a-f]{32}&sku=MUG-110&position=110", click.value.post_data)
    expect(page.get_by_role("heading", level=1)).to_have_text("Stoneware mug 110")
    page.go_back()
    expect(link).to_be_in_viewport()
    assert link.bounding_box() == pytest.approx(place, abs=2)
    assert skus(page) == everything


def test_scrolling_retries_after_a_network_error_and_drops_repeats(visit, home):
    page = visit("?q=shirt")
    answers = [lambda route: route.abort(), lambda route: route.continue_(url=home + "more?q=mug&sort=price_asc")]
    page.route(re.compile(r"/more\?"), lambda route: answers.pop(0)(route), times=2)
    page.goto(home + "?q=mug&sort=price_asc")
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    expect(page.get_by_role("alert")).to_be_visible()
    scroll_to_the_end(page)
    expect(page.get_by_role("alert")).to_be_hidden()
    assert skus(page) == [f"MUG-{number}" for number in range(1, MUGS + 1)]
    page.problems.remove("Failed to load resource: net::ERR_FAILED")


@on_both_screens
def test_the_explain_panel_gives_words_first_and_the_formula_on_a_click(visit, screen):
    page = visit("?q=linen+shirt", screen)
    page.get_by_role("link", name="Why this result?").click()
    panel = page.get_by_role("dialog", name="Why this result?")
    reason = panel.locator("details", has_text="Matched “linen”, “shirt” in the name")
    expect(reason.get_by_text("avgdl", exact=True).first).to_be_hidden()
    reason.locator("summary").click()
    expect(reason.get_by_text("avgdl", exact=True).first).to_be_visible()
    assert serious_findings(page) == []
    page.keyboard.press("Escape")
    expect(page.get_by_role("link", name="Why this result?")).to_be_focused()


def test_choosing_variants_adds_nothing_to_the_history(visit):
    page = visit("?q=shirt")
    page.get_by_role("link", name="Linen shirt").click()
    page.get_by_role("link", name="Blue").click()
    expect(page.locator(".deal")).to_contain_text("$35.00")
    page.go_back()
    expect(page.locator("#total")).to_have_text("1 product")


@on_both_screens
def test_the_same_search_works_without_javascript(visit, screen):
    page = visit(screen=screen, java_script_enabled=False)
    page.get_by_role("combobox").fill("mug")
    page.get_by_role("button", name="Search").click()
    open_filters(page, screen)
    page.get_by_role("checkbox", name="Alder").check()
    page.get_by_role("button", name="Apply the filters").click()
    expect(page.locator("#total")).to_have_text("43 products")
    first = skus(page)
    page.get_by_role("link", name="More products").click()
    expect(page.locator("#results .card")).to_have_count(43 - 24)
    assert sorted(first + skus(page)) == sorted(f"MUG-{number}" for number in range(3, MUGS + 1, 3))
    page.get_by_role("link", name="Why this result?").first.click()
    expect(page.locator("summary").first).to_contain_text("Matched “mug” in the")


@pytest.mark.parametrize(("screen", "scheme"), [("phone", "dark"), ("desktop", "light")])
def test_no_page_has_a_serious_accessibility_finding_or_scrolls_sideways(visit, home, screen, scheme):
    page = visit("?q=shirt&attr.Size=M", screen, color_scheme=scheme)
    page.get_by_role("combobox").press("ArrowDown")
    expect(page.get_by_role("option").first).to_be_visible()
    assert serious_findings(page) == []
    page.keyboard.press("Escape")
    open_filters(page, screen)
    assert serious_findings(page) == []
    for path in ("", "?q=shirt&price_max=1", "?q=teapott&explain=true", "product?sku=SHIRT/1"):
        page.goto(home + path)
        assert serious_findings(page) == [], path
        assert page.evaluate("document.documentElement.scrollWidth") <= SCREENS[screen]["viewport"]["width"]


def test_a_products_text_stays_text_and_the_page_is_light(visit):
    page = visit()
    loaded = page.evaluate("performance.getEntriesByType('resource').map(entry => [entry.name, entry.decodedBodySize])")
    assert 0 < sum(size for name, size in loaded if name.endswith((".js", ".css"))) < 100_000
    page.get_by_role("combobox").fill("teapot")
    expect(page.get_by_role("option").last).to_contain_text(HOSTILE_NAME)
    expect(page.locator("#results .name")).to_have_text(HOSTILE_NAME)
    page.get_by_role("option").last.click()
    expect(page.get_by_role("heading", level=1)).to_have_text(HOSTILE_NAME)
