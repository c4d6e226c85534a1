"""With several web processes and the worker, each search and click reaches the report once, even across a stop."""

from concurrent.futures import ThreadPoolExecutor

from tests.support.server import Server
from tests.support.services import eventually


def test_traffic_reaches_the_page_and_its_charts(page):
    with Server("--workers", "2") as server:
        keys = server.create_shop("cups", "--language", "en", "--owner", "lan@example.com")
        api, key = "/api/v1/shops/cups", keys["search_key"]
        products = [{"sku": sku, "name": "Blue mug"} for sku in "AB"]
        server.call("POST", f"{api}/products?wait=true", keys["admin_key"], json=products).raise_for_status()

        def search(**parameters):
            return server.call("GET", f"{api}/search", key, params={"q": "mug", "size": 1} | parameters).json()

        with ThreadPoolExecutor(4) as pool:
            answers = list(pool.map(lambda _: search(), range(20)))
        clicks = [{"type": "click", "query_id": answer["query_id"], "sku": "A"} for answer in answers[:5]]
        server.call("POST", f"{api}/events", key, json=clicks).raise_for_status()
        search(cursor=answers[0]["next_cursor"])
        search(q="sofa")
        server.stop()
        server.start()

        page.goto(f"{server.url}/admin/analytics/cups/")
        page.fill("[name=username]", "lan@example.com")
        page.fill("[name=password]", keys["owner_password"])
        page.press("[name=password]", "Enter")
        page.wait_for_selector("#report")
        eventually(lambda: page.reload() and "25.0%" in page.inner_text("#report"))
        rows = [row.split() for row in page.locator("#report tbody tr").all_inner_texts()]
        assert rows == [["mug", "20", "0", "25.0%", "0.0%"], ["sofa", "1", "1", "0.0%", "0.0%"]]
        bars = page.evaluate("Chart.getChart(document.querySelector('canvas')).data.datasets.map(set => set.data)")
        assert [sum(series) for series in bars] == [1, 21]
