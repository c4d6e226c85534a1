"""Members manage their own shops' products and imports, and nobody else's."""

import csv
import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from products import outbox, tasks
from products.repository import ProductRepository

PRODUCTS, IMPORTS = "/admin/products/product/", "/admin/products/importjob/"
SHEET = "Mã hàng,Tên hàng,Tiền,Giá vốn\n001,Ấm đun nước,250.000,77777\n"


@pytest.fixture
def kettle(shop):
    repository = ProductRepository(shop)
    repository.upsert([{"sku": "K", "name": "Ấm <b>đun</b>", "price": 5, "variants": [{"sku": "K-1"}]}])
    return repository.get("K")


def form_values(response):
    form = response.context["adminform"].form
    values = {field.name: "" if field.value() is None else field.value() for field in form}
    return values | {f"initial-{name}": value for name, value in values.items()}


def test_the_form_saves_only_what_was_edited(member, shop, kettle):
    editor, page, repository = member(shop, "editor"), f"{PRODUCTS}{kettle.id}/change/", ProductRepository(shop)
    values = form_values(editor.get(page))
    repository.record_sale("1", {"K": 2})
    refused = editor.post(page, values | {"url": "ftp://x", "variants": '[{"price": -1}]'})
    assert set(refused.context["adminform"].form.errors) == {"url", "variants"}
    assert editor.post(page, values | {"price": "7", "tags": "a\r\nb", "name": "Ấm"}).status_code == 302
    saved = repository.get("K")
    assert (saved.name, saved.price, saved.tags, saved.sold, len(saved.variants)) == ("Ấm", 7, ["a", "b"], 2, 1)


def test_adding_hiding_and_deleting_reach_the_outbox(member, shop):
    editor, repository = member(shop, "editor"), ProductRepository(shop)
    new = {"shop": shop.pk, "sku": "N", "name": "Nồi", "status": "active"}
    assert [editor.post(f"{PRODUCTS}add/", new).status_code for _ in range(2)] == [302, 200]
    chosen = {"_selected_action": repository.get("N").id}
    editor.post(PRODUCTS, chosen | {"action": "deactivate"})
    assert repository.get("N").status == "inactive"
    editor.post(PRODUCTS, chosen | {"action": "delete_selected", "post": "yes"})
    assert (repository.count(), len(outbox.pending(shop, 10))) == (0, 3)


@pytest.mark.parametrize(("words", "found"), [("", 1), ("K-1", 1), ("am dun", 1), ("nồi", 0)])
def test_the_list_searches_by_sku_and_name(member, shop, kettle, stock, words, found):
    stock(shop, [{"sku": "K", "status": "inactive"}])
    page = member(shop, "viewer").get(PRODUCTS, {"shop": "may", "q": words}).text
    assert page.count("</i>Ấm &lt;b&gt;đun") == found


def test_outsiders_see_nothing_and_viewers_change_nothing(member, shop, other_shop, kettle):
    job = member(shop).post(f"{IMPORTS}add/", {"file": SimpleUploadedFile("a.csv", b"sku\n")}).url
    outsider, viewer = member(other_shop), member(shop, "viewer")
    page = f"{PRODUCTS}{kettle.id}/change/"
    for url in (page, job, f"{job}?problems", f"{PRODUCTS}export.csv?shop=may", f"{IMPORTS}add/?shop=may"):
        assert outsider.get(url).status_code == 404
    assert "Ấm" not in outsider.get(PRODUCTS).text
    assert "K-1" in viewer.get(page).text
    assert b"K-1" in viewer.get(f"{PRODUCTS}export.csv").getvalue()
    assert [viewer.post(url).status_code for url in (page, f"{IMPORTS}add/", job)] == [403, 403, 404]
    viewer.post(PRODUCTS, {"action": "deactivate", "_selected_action": kettle.id})
    assert ProductRepository(shop).get("K").status == "active"


def test_errors_download_a_mapping_is_remembered_and_replacing_needs_a_tick(member, shop, kettle, load, catalogue):
    editor = member(shop, "editor")
    file = SimpleUploadedFile("=a.csv", f"{SHEET}002,,1,\n".encode())
    job = editor.post(f"{IMPORTS}add/", {"file": file, "replace": "on"}).url

    def do(action, **fields):
        tasks.run_forgotten_imports()
        return editor.post(job, {"do": action, **fields}).status_code

    assert do("confirm", sure="on") == 409
    problems = list(csv.reader(io.StringIO(editor.get(f"{job}?problems").text)))
    assert problems[1][:4] == ["error", "'=a.csv", "3", "Tên hàng"]
    assert do("map", remember="on", **{"targets-0": ["sku", "name", "price", ""]}) == do("skip") == 302
    assert (do("confirm"), do("confirm", sure="on")) == (400, 302)
    tasks.finish_committed_imports()
    assert {sku: product.price for sku, product in catalogue(shop).items()} == {"001": 250000}
    assert load(shop, SHEET).ignored_columns == ["Giá vốn"]
    assert "1 created" in editor.get(IMPORTS).text


def test_a_file_goes_from_upload_to_the_storefront(server, page):
    owner = server.create_shop("uploads", "--owner", "uploads@example.com")
    page.goto(f"{server.url}{IMPORTS}add/")
    page.fill("[name=username]", "uploads@example.com")
    page.fill("[name=password]", owner["owner_password"])
    page.keyboard.press("Enter")
    page.set_input_files("[name=file]", {"name": "hang.csv", "mimeType": "text/csv", "buffer": SHEET.encode()})
    page.get_by_role("button", name="Upload and check").click()
    page.get_by_label("Tiền", exact=True).select_option("price")
    page.get_by_role("button", name="Check again").click()
    expect(page.get_by_role("cell", name="250.000 ₫")).to_be_visible(timeout=30_000)
    page.get_by_role("button", name="Confirm and import").click()
    page.get_by_role("link", name="Open the storefront").click(timeout=60_000)
    expect(page.get_by_text("Ấm đun nước").first).to_be_visible()
    assert "250.000" in page.content()
    assert "77777" not in page.content()
