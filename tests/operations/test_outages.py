"""While something is down, a write is either acknowledged and kept, or refused with 503. Nothing needs a restart."""

import errno
import shutil
import subprocess
from pathlib import Path

import pytest

from search.backends import embedded
from tests.support.server import Server, ShopClient
from tests.support.services import Postgres, Redis, eventually, program


@pytest.fixture(scope="module")
def services():
    with (
        Postgres() as postgres,
        Redis() as redis,
        Server(DATABASE_URL=postgres.url, REDIS_URL=redis.url, SHELFRANK_RATE_LIMIT="100000") as server,
    ):
        yield postgres, redis, server


def test_searches_and_writes_go_on_while_redis_is_down(services):
    _, redis, server = services
    shop = ShopClient(server, "redis")
    shop.write("A", "Mug")
    eventually(lambda: shop.found("mug") == ["A"])

    redis.stop()
    assert shop.write("B", "Mug").ok
    eventually(lambda: shop.found("mug") == ["A", "B"])

    redis.start()
    assert shop.write("C", "Mug").ok
    eventually(lambda: shop.found("mug") == ["A", "B", "C"])


def test_everything_resumes_when_postgresql_is_back(services):
    postgres, _, server = services
    shop = ShopClient(server, "postgres")
    assert shop.write("A", "Mug").ok

    postgres.stop()
    refused = shop.write("B", "Mug")
    assert (refused.status_code, refused.json()["error"]["code"]) == (503, "unavailable")
    assert server.call("GET", "/healthz").status_code == 503
    assert server.call("GET", "/admin/", cookies={"sessionid": "a" * 32}).status_code == 503

    postgres.start()
    assert shop.write("C", "Mug").ok
    eventually(lambda: shop.found("mug") == ["A", "C"])


def test_an_index_deleted_while_a_search_rebuilds_it_costs_one_503(shop, stock, api, settings, monkeypatch):
    stock(shop, [{"sku": "A", "name": "Mug"}])
    client, folder, write = api(shop), settings.DATA_DIR / "indexes" / shop.uid.hex, embedded.write_segment
    shutil.rmtree(folder)
    with monkeypatch.context() as patch:
        patch.setattr(embedded, "write_segment", lambda *arguments: shutil.rmtree(folder) or write(*arguments))
        assert client.get("/api/v1/shops/may/search?q=mug").status_code == 503
    assert client.get("/api/v1/shops/may/search?q=mug").json()["total"] == 1


class OnSmallDisk(Server):
    """Keeps its data on a 16 MB file system that only its own processes see."""

    def prepare(self):
        self.data_dir.mkdir()
        self.unshare = [program("unshare"), "--map-root-user", "--mount"]
        if subprocess.run([*self.unshare, "mount", "-t", "tmpfs", "tmpfs", self.data_dir]).returncode:
            pytest.skip("This machine allows no private mount")

    def command(self):
        mount = 'mount -t tmpfs -o size=16m tmpfs "$SHELFRANK_DATA_DIR" && exec "$@"'
        return [*self.unshare, "sh", "-c", mount, "-", *super().command()]

    def manage(self, *arguments):
        self.launcher = (
            program("nsenter"),
            f"--target={self.process.pid}",
            "--user",
            "--mount",
            "--preserve-credentials",
            *Server.launcher,
        )
        return super().manage(*arguments)

    def fill_disk(self):
        ballast = Path(f"/proc/{self.process.pid}/root{self.data_dir}/ballast")
        with pytest.raises(OSError, check=lambda error: error.errno == errno.ENOSPC):
            ballast.write_bytes(bytes(17 * 2**20))
        return ballast


def test_a_full_disk_refuses_writes_and_loses_none():
    with OnSmallDisk(DATABASE_URL="") as server:
        shop = ShopClient(server, "disk")
        shop.write("first", "Mug")
        eventually(lambda: shop.found("mug") == ["first"])

        ballast = server.fill_disk()
        statuses = {f"{n}": shop.write(f"{n}", "Mug", description="word " * 10_000).status_code for n in range(12)}
        assert 503 in statuses.values()
        assert set(statuses.values()) <= {200, 201, 503}
        assert "first" in shop.found("mug")
        assert server.call("GET", "/s/disk/?q=mug").ok

        ballast.unlink()
        assert shop.write("last", "Mug").ok
        kept = {"first", "last"} | {sku for sku, status in statuses.items() if status != 503}
        eventually(lambda: set(shop.found("mug")) == kept)
        server.manage("check_index", "disk")
