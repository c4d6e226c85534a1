"""The parts of the speed benchmark that could make its figures wrong without making it fail."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from benchmarks.backends import agree
from benchmarks.catalogue import Catalogue
from benchmarks.client import BenchmarkError, Call
from benchmarks.report import Row, growth, table
from benchmarks.timing import Timings, throughput, time_in_turns


class Engine(BaseHTTPRequestHandler):
    """Answers /STATUS?chunked and /STATUS as the two kinds of HTTP/1.1 body."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        status, _, chunked = self.path[1:].partition("?")
        self.send_response(int(status))
        self.send_header(*(("Transfer-Encoding", "chunked") if chunked else ("Content-Length", "11")))
        self.end_headers()
        self.wfile.write(b'9\r\n{"total":\r\n2\r\n8}\r\n0\r\n\r\n' if chunked else b'{"total":7}')


@pytest.fixture(scope="module")
def url():
    with ThreadingHTTPServer(("127.0.0.1", 0), Engine) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_each_side_gets_every_round_and_its_whole_answer(url):
    sides = time_in_turns([[Call("GET", f"{url}/200"), Call("GET", f"{url}/200?chunked")]] * 5, turn=2)
    assert [side.totals for side in sides] == [[7] * 5, [8] * 5]


def test_an_error_is_never_timed_as_an_answer(url):
    refused = Call("GET", f"{url}/429")
    for measure in (lambda: time_in_turns([[refused]]), lambda: throughput([refused], 2)):
        with pytest.raises(BenchmarkError, match="429"):
            measure()


def test_percentiles():
    timings = Timings(list(range(100, 0, -1)))
    assert (timings.median, timings.p95) == (50.5, 95)


def test_copies_have_their_own_skus_and_keep_the_files_values(tmp_path):
    products = [{"sku": sku, "name": "Mug", "attributes": {"Size": ["Tall"]}} for sku in "AB"]
    (tmp_path / "products.jsonl").write_text("\r\n\r\n".join(map(json.dumps, products)), "utf-8-sig")
    copies = list(Catalogue(tmp_path / "products.jsonl", 5).products())
    assert [product["sku"] for product in copies] == ["A", "B", "A-C1", "B-C1", "A-C2"]
    assert all(product["attributes"]["Size"] == ["Tall"] and product["attributes"]["Colour"] for product in copies)


@pytest.mark.parametrize(
    ("options", "cells"),
    [
        ({"target": 5}, "6.00× better / 2.00× better | 5× better: met"),
        ({"target": 5, "judged": 2}, "5× better: **missed**"),
        ({"target": 0.25, "more_is_better": True}, "6.00× worse / 2.00× worse | within 4×: **missed**"),
        ({"limit": 1}, "under 1.00: **missed**"),
    ],
)
def test_verdicts(options, cells):
    *_, line = table([Row("Search", "ms", [1, 5], "Peer", [6, 10], **options)])
    assert cells in line


def test_growth_faster_than_the_catalogue_is_marked():
    *_, line = growth({size: [Row("Load", "s", [cost], grows=True)] for size, cost in ((10, 1), (100, 11))})
    assert line == "| Load | 10 to 100 | 10.0× | 11.0× | **missed** |"


@pytest.mark.parametrize(
    ("found", "expected"),
    [
        ("A3 B2 C2", True),
        ("A3 C2 B2", True),
        ("A3 B2 D2", True),
        ("B3 A2 C2", False),
        ("D3 B2 C2", False),
        ("A3 B2 C1", False),
    ],
)
def test_backends_agree_only_up_to_ties(found, expected):
    def answer(hits):
        return {"total": 9, "facets": {}, "hits": [{"sku": sku, "score": int(score)} for sku, score in hits.split()]}

    assert agree(answer("A3 B2 C2"), answer(found)) is expected
