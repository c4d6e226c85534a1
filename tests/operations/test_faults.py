"""Processes are killed and indexes damaged while clients write, import and search. No acknowledged write is lost.

SHELFRANK_TEST_KILLS=100 makes the long run, and SHELFRANK_TEST_SEED another sequence of faults.
"""

import itertools
import json
import os
import random
import shutil
import signal
import subprocess
import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import requests

from tests.support.server import Server, ShopClient
from tests.support.services import eventually

KILLS = int(os.environ.get("SHELFRANK_TEST_KILLS", "6"))
SEED = int(os.environ.get("SHELFRANK_TEST_SEED", "1"))
IMPORT_ROWS = 400


def job_of(batch):
    return f"products_importjob WHERE CAST(file_names AS text) LIKE '%{batch}.jsonl%'"


class Run:
    def __init__(self, server):
        self.server, self.shop = server, ShopClient(server, "faults")
        self.chance = random.Random(SEED)
        self.over = threading.Event()
        self.statuses = Counter()
        # A request that got no answer may or may not have been applied. None stands for "no such product".
        self.possible_names = defaultdict(lambda: {None})
        self.imports_acknowledged = {}

    def attempt(self, method, path, **options):
        try:
            status = self.shop.call(method, path, **options).status_code
        except requests.RequestException:
            time.sleep(0.05)
            return False
        self.statuses[status] += 1
        return status < 300

    def write(self, writer):
        chance = random.Random(f"{SEED} {writer}")
        for number in itertools.takewhile(lambda _: not self.over.wait(0.02), itertools.count()):
            sku, name = f"{writer}-{chance.randrange(40)}", chance.choice([None, *[f"Mug {number}"] * 3])
            if self.attempt("PUT" if name else "DELETE", f"products/{sku}", json=name and {"sku": sku, "name": name}):
                self.possible_names[sku].clear()
            self.possible_names[sku].add(name)

    def search(self):
        while not self.over.wait(0.02):
            self.attempt("GET", "search?q=mug&facets=brand")

    def import_file(self):
        batch = f"batch{len(self.imports_acknowledged)}"
        path = self.server.folder / f"{batch}.jsonl"
        path.write_text("\n".join(json.dumps({"sku": f"{batch}-{n}", "name": batch}) for n in range(IMPORT_ROWS)))
        self.imports_acknowledged[batch] = False
        return batch, path

    def kill_a_child(self):
        with suppress(ProcessLookupError):
            os.kill(self.chance.choice(eventually(self.server.descendants)), signal.SIGKILL)

    def kill_during_an_upload(self):
        batch, path = self.import_file()
        self.imports_acknowledged[batch] = self.attempt(
            "POST", "imports", files={"file": (path.name, path.read_bytes())}
        )
        time.sleep(self.chance.uniform(0, 0.2))
        self.kill_a_child()

    def kill_an_import_command(self):
        batch, path = self.import_file()
        command = [*self.server.launcher, "import_products", self.shop.slug, path]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, **self.server.popen_options()) as importer:
            eventually(lambda: importer.poll() is not None or self.server.count(job_of(batch)))
            time.sleep(self.chance.uniform(0, 0.15))
            importer.kill()
        self.imports_acknowledged[batch] = importer.returncode == 0

    def kill_everything_and_damage_the_index(self):
        for pid in [self.server.process.pid, *self.server.descendants()]:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        self.server.process.wait()
        files = sorted(path for path in (self.server.data_dir / "indexes").rglob("*") if path.is_file())
        if files := [path for path in files if path.stat().st_size]:
            victim = self.chance.choice(files)
            content = bytearray(victim.read_bytes())
            at = self.chance.randrange(len(content))
            content[at] ^= 1
            victim.write_bytes(self.chance.choice([content, content[:at]]))
        self.server.start()

    def delete_the_indexes_and_kill_a_child(self):
        shutil.rmtree(self.server.data_dir / "indexes", ignore_errors=True)
        self.kill_a_child()

    def indexed_names(self):
        names, parameters = {}, {"size": 250}
        while page := self.shop.call("GET", "search", params=parameters):
            names |= {hit["sku"]: hit["name"] for hit in page.json()["hits"]}
            parameters["cursor"] = page.json()["next_cursor"]
            if not parameters["cursor"]:
                return names
        return None

    def stored_names(self):
        lines = self.server.manage("export_products", self.shop.slug, "-").stdout.splitlines()
        return {product["sku"]: product["name"] for product in map(json.loads, lines)}


def test_the_index_ends_equal_to_the_database():
    with Server("--workers", "2") as server, ThreadPoolExecutor() as clients:
        run = Run(server)
        faults = [
            *[run.kill_a_child] * 2,
            run.kill_during_an_upload,
            run.kill_an_import_command,
            run.kill_everything_and_damage_the_index,
            run.delete_the_indexes_and_kill_a_child,
        ]
        traffic = [clients.submit(run.write, "a"), clients.submit(run.write, "b"), clients.submit(run.search)]
        try:
            for fault in run.chance.sample(faults * -(-KILLS // len(faults)), KILLS):
                time.sleep(run.chance.uniform(0.1, 0.6))
                fault()
        finally:
            run.over.set()
        for client in traffic:
            client.result()

        eventually(
            lambda: (
                not server.count(
                    "products_importjob WHERE state IN ('queued', 'checking', 'checked', 'applying', 'indexing')"
                )
            )
        )
        stored = run.stored_names()
        eventually(lambda: run.indexed_names() == stored)
        server.manage("check_index", run.shop.slug)

        assert {sku: names for sku, names in run.possible_names.items() if stored.get(sku) not in names} == {}
        rows = Counter(stored.values())
        for batch, acknowledged in run.imports_acknowledged.items():
            # An upload that is killed in three checks running is given up, and its job says so.
            if server.count(f"{job_of(batch)} AND state = 'failed' AND attempts = 3"):
                assert rows[batch] == 0
                print(f"{batch} was given up")
            else:
                assert rows[batch] in ({IMPORT_ROWS} if acknowledged else {0, IMPORT_ROWS}), server.log()
        assert run.statuses[200] > KILLS
        assert set(run.statuses) <= {200, 201, 202, 204, 404, 503}, server.log()
        print(f"{KILLS} kills; answers by status: {dict(run.statuses)}; imports: {len(run.imports_acknowledged)}")
