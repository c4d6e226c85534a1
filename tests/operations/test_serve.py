"""`serve` as a process: what it restarts, how it stops, and what only a real HTTP server shows."""

import json
import os
import signal
import socket
import subprocess
import time

import pytest

from tests.support.server import Server, ShopClient
from tests.support.services import eventually


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return state.strip()[:1] not in ("", "Z")


@pytest.fixture(scope="module")
def shop(server):
    return ShopClient(server, "serve")


def test_children_are_restarted_and_never_outlive_serve():
    with Server(SHELFRANK_ACCESS_LOG="true") as server:
        shop, first_children = ShopClient(server, "a"), server.descendants()
        for pid in reversed(first_children):
            os.kill(pid, signal.SIGKILL)
        eventually(lambda: len(set(server.descendants()) - set(first_children)) == len(first_children))
        eventually(server.is_ready)
        shop.write("A", "Mug")
        eventually(lambda: shop.found("mug") == ["A"])
        server.call("POST", f"/1/indexes/*/queries?x-algolia-api-key={shop.key}", json={"requests": []})

        children = server.descendants()
        server.stop()
        assert server.process.returncode == 0
        assert not any(map(is_running, children))

        records = [json.loads(line) for line in server.log().splitlines() if line.startswith("{")]
        assert any(record.get("path") == "/1/indexes/*/queries" and record["shop"] == "a" for record in records)
        assert shop.key[-20:] not in server.log()

        server.start()
        children = server.descendants()
        server.process.kill()
        eventually(lambda: not any(map(is_running, children)))


def test_a_port_in_use_is_refused(server):
    refused = server.manage("serve", "--port", server.port, check=False)
    assert (refused.returncode, "Choose another" in refused.stderr) == (1, True)


def test_a_key_revoked_by_another_process_stops_working(server):
    shop = ShopClient(server, "serve-revoked")
    assert shop.found("") == []
    revoke = (
        "from django.db.models import QuerySet; QuerySet(ApiKey).filter(shop__slug='serve-revoked').last().revoke()"
    )
    server.manage("shell", "-c", revoke)
    time.sleep(2)
    assert shop.call("GET", "search").status_code == 401


def test_a_body_may_come_in_chunks(shop):
    body = iter([b'{"sku": "CHUNKED", ', b'"name": "Streamed"}'])
    assert shop.call("POST", "products?wait=true", data=body, headers={"Content-Type": "application/json"}).ok
    assert shop.found("streamed") == ["CHUNKED"]


@pytest.mark.parametrize(
    "target", [b"/s/%ff%00/", b"/api/v1/shops/serve/search?q=%ff%00", b"/admin/%00", b"/static/%00"]
)
def test_a_malformed_address_is_no_fault(server, shop, target):
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(b"GET %s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer \xff\r\n\r\n" % target)
        assert 300 <= int(connection.recv(100).split()[1]) < 500


def test_metrics_add_up_over_the_processes(server, shop):
    key = server.manage("create_operator_key").stdout.strip()
    shop.call("GET", "members")
    assert 'route="api/v1/shops/<slug:slug>/members",status="200"}' in server.call("GET", "/metrics", key).text
