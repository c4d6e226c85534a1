"""The real instantsearch.js in Chromium, served from another origin, against a running server."""

import re
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlencode

import pytest
from django.conf import settings
from playwright.sync_api import expect

from tests.support.shopping import HOSTILE_NAME, npm_file, open_shop, watch

CDN_FILE = re.compile(r"https://cdn\.jsdelivr\.net/npm/([\w.-]+)@([\d.]+)/(.+)")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    shutil.copy(settings.ASSETS_DIR / "docs/instantsearch.html", folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as host:
        threading.Thread(target=host.serve_forever, args=(0.05,)).start()
        host.folder, host.url = folder, f"http://127.0.0.1:{host.server_port}"
        yield host
        host.shutdown()


@pytest.fixture(scope="module")
def keys(server, site):
    npm_file("instantsearch.js")
    return open_shop(server, "widgets", origins=[site.url])


@pytest.fixture
def problems(page, server, site):
    def from_npm(route):
        package, version, path = CDN_FILE.fullmatch(route.request.url).groups()
        assert f'"version": "{version}"' in npm_file(f"{package}/package.json").read_text()
        route.fulfill(path=npm_file(f"{package}/{path}"))

    found = watch(page.context, server.url, site.url, site.url.replace("127.0.0.1", "localhost"))
    page.context.route(CDN_FILE, from_npm)
    yield found
    assert found == []


@pytest.fixture
def connect(page, server, site, keys, problems):
    def open_page(origin=site.url, **extra):
        query = urlencode({"server": server.url, "shop": "widgets", "key": keys["search_key"], **extra})
        page.goto(f"{origin}/instantsearch.html?{query}")
        return page.locator("#box input")

    return open_page


def test_the_widgets_search_refine_sort_and_page(page, connect):
    connect().press_sequentially("stonew")
    stats, names = page.locator("#stats"), page.locator("#hits .name")
    expect(stats).to_contain_text("130 results")
    expect(names.first.locator("mark")).to_have_text("Stoneware")
    page.locator("#sort select").select_option(label="Lowest price")
    expect(names.first).to_have_text("Stoneware mug 1")
    page.get_by_role("link", name="Page 2", exact=True).click()
    expect(names.first).to_have_text("Stoneware mug 11")

    page.locator("#brand").get_by_text("Birch & Co").click()
    expect(stats).to_contain_text("44 results")
    expect(page.locator("#brand li", has_text="Alder")).to_contain_text("43")
    page.locator("#brand [type=search]").fill("cafe")
    expect(page.locator("#brand li mark")).to_have_text(["Café"])
    page.locator("#brand li label").click()
    expect(stats).to_contain_text("87 results")

    page.locator("#category").get_by_text("Home").click()
    page.locator("#category").get_by_text("Kitchen").click()
    expect(stats).to_contain_text("43 results")
    expect(page.locator("#category a")).to_have_text(["Home87", "Gifts44", "Kitchen43", "Mugs43"])

    lowest = page.get_by_role("slider").first
    expect(lowest).to_have_attribute("aria-valuenow", "1")
    lowest.press("ArrowRight")
    expect(names.first).to_have_text("Stoneware mug 5")
    expect(stats).to_contain_text("42 results")


def test_variants_snippets_and_markup_in_a_name(page, connect):
    box = connect()
    page.locator("#size").get_by_text("L", exact=True).click()
    expect(page.locator("#hits .price")).to_have_text(["32"])
    page.locator("#stock label").click()
    expect(page.locator("#hits .price")).to_have_text(["35"])
    box.fill("washed")
    expect(page.locator("#hits small mark")).to_have_text("washed")
    page.locator("#clear button").click()
    box.fill("teapot")
    expect(page.locator("#hits .name")).to_have_text([HOSTILE_NAME])
    expect(page.locator("#brand")).to_contain_text("<i>Elm</i>")


def test_infinite_hits_and_insights(page, connect):
    connect(infinite="on").fill("mug")
    expect(page.locator("#stats")).to_contain_text("130 results")
    page.get_by_role("button", name="Show more results").click()
    names = page.locator("#hits .name")
    expect(names).to_have_count(20)
    assert len(set(names.all_inner_texts())) == 20
    for kind, target in (("click", names.nth(11)), ("conversion", page.get_by_text("Add to the basket").first)):
        with page.expect_response(lambda r, kind=kind: f'"eventType":"{kind}"' in (r.request.post_data or "")) as sent:
            target.click()
        assert sent.value.status == 200
        assert re.fullmatch("[0-9a-f]{32}", sent.value.request.post_data_json["events"][0]["queryID"])


def test_an_unlisted_site_is_refused_by_the_browser(page, connect, site, problems):
    with page.expect_console_message(lambda message: "CORS" in message.text):
        connect(site.url.replace("127.0.0.1", "localhost"))
    expect(page.locator("#hits .name")).to_have_count(0)
    page.close()
    problems.clear()


def test_the_admins_snippets_work_when_pasted(page, server, site, keys, problems):
    page.goto(f"{server.url}/admin/install/widgets/")
    page.locator("[name=username]").fill("widgets@example.com")
    page.locator("[name=password]").fill(keys["owner_password"])
    page.keyboard.press("Enter")
    page.get_by_label("Your site's address").fill(site.url)
    page.get_by_role("button", name="Allow the site").click()
    expect(page.locator("#widgets-snippet")).to_contain_text("sr_search_")
    snippets = "".join(page.locator(".snippet pre").all_text_contents())
    (site.folder / "pasted.html").write_text(f'<!doctype html><link rel="icon" href="data:,">{snippets}')

    page.goto(f"{site.url}/pasted.html")
    page.locator("#shelfrank-box input").fill("linen")
    expect(page.locator("#shelfrank-hits li")).to_have_text([re.compile(r"Linen shirt\s*\$30.00")])
    page.locator("[name=q]").fill("linen")
    page.keyboard.press("Enter")
    expect(page.locator("#total")).to_have_text("1 product")
