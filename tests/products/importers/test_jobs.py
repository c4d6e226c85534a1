"""An import is all or nothing, from the API or the terminal, even when its process is killed."""

import json
import signal
import subprocess
import sys
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.utils import timezone

from config.errors import Unavailable
from products import outbox, tasks
from products.importers import jobs
from products.models import ImportChunk, ImportJob
from products.repository import ProductRepository
from tenants.scope import across_shops
from tests.support.server import ROOT, ShopClient
from tests.support.services import eventually

URL = "/api/v1/shops/may/imports"
pytestmark = pytest.mark.usefixtures("no_index")


def sheet(count, name="Tea"):
    return "sku,name\n" + "".join(f"P{number},{name}\n" for number in range(count))


def upload(client, content, query=""):
    return client.post(URL + query, {"file": SimpleUploadedFile("a.csv", content.encode())}, format="multipart")


def chunks_left():
    with across_shops():
        return ImportChunk.objects.count()


def test_the_worker_runs_an_upload_that_the_api_follows(api, shop, other_shop):
    client = api(shop)
    started = client.post(URL, sheet(3), content_type="text/csv")
    assert (started.status_code, started.json()["status"]) == (202, "queued")
    tasks.run_forgotten_imports()
    assert client.get(started["Location"]).json().items() >= {"status": "done", "created": 3, "errors": []}.items()
    assert api(other_shop).get(started["Location"].replace("may", "harbour")).status_code == 404
    assert client.delete(started["Location"]).status_code == 409
    assert chunks_left() == 0


def test_replacing_over_a_fifth_is_a_409_until_confirmed(api, shop):
    client, repository = api(shop), ProductRepository(shop)
    upload(client, sheet(10), "?wait=true")
    assert upload(client, sheet(8), "?replace=true").json()["deleted"] == 2
    refused = upload(client, sheet(6), "?replace=true")
    assert (refused.status_code, repository.count()) == (409, 8)
    for _ in range(2):
        assert client.post(f"{refused['Location']}/confirm?wait=true").json()["status"] == "done"
    assert repository.count() == 6
    assert upload(client, sheet(1), "?replace=true&confirm=true&wait=true").json()["deleted"] == 5


def test_a_failed_or_cancelled_job_cannot_be_confirmed(api, shop):
    client = api(shop)
    failed, dry = upload(client, sheet(1) + "B,\n", "?wait=true"), upload(client, sheet(1), "?wait=true&dry_run=true")
    assert (failed.json()["status"], failed.json()["errors"][0]["row"], dry.json()["created"]) == ("failed", 3, 1)
    assert client.delete(dry["Location"]).status_code == 204
    assert [client.post(f"{job['Location']}/confirm").status_code for job in (failed, dry)] == [409, 409]
    assert upload(client, sheet(1), '?mapping={"a":"cost"}').json()["error"]["field"] == "mapping"
    assert client.post(URL).json()["error"]["field"] == "file"
    assert ProductRepository(shop).count() == 0


def test_a_write_between_check_and_confirm_is_kept(api, shop, catalogue):
    client = api(shop)
    upload(client, sheet(2), "?wait=true")
    job = upload(client, "sku,price\nP0,5\nP1,5\n", "?wait=true&dry_run=true")
    ProductRepository(shop).upsert([{"sku": "P0", "sold": 3}])
    ProductRepository(shop).delete(["P1"])
    client.post(f"{job['Location']}/confirm?wait=true")
    assert [(p.sku, p.price, p.sold) for p in catalogue(shop).values()] == [("P0", 5, 3)]


def test_a_committed_import_holds_up_only_its_own_shop(api, shop, other_shop):
    job = upload(api(shop), sheet(2), "?wait=true&dry_run=true")
    api(shop).post(f"{job['Location']}/confirm")
    assert outbox.import_in_progress(shop)
    assert ProductRepository(other_shop).upsert([{"sku": "A", "name": "A"}]).created == 1
    with pytest.raises(Unavailable):
        ProductRepository(shop).upsert([{"sku": "A", "name": "A"}])
    tasks.finish_committed_imports()
    assert ProductRepository(shop).count() == 2


def test_the_sweep_settles_jobs_that_were_killed_just_before_their_mark(api, shop, save):
    upload(api(shop), sheet(2), "?wait=true&dry_run=true")
    with across_shops():
        ImportJob.objects.update(dry_run=False)
    from_terminal = jobs.start_from_disk(shop, [file := save(sheet(5))])
    jobs.check(from_terminal, [file], lambda state, share: None)
    tasks.run_forgotten_imports()
    assert (ProductRepository(shop).count(), jobs.refreshed(from_terminal).state, chunks_left()) == (2, "failed", 0)


def test_unconfirmed_uploads_are_not_kept(api, shop):
    upload(api(shop), sheet(1), "?wait=true&dry_run=true")
    jobs.expire()
    assert chunks_left() == 2
    with across_shops():
        ImportJob.objects.update(created_at=timezone.now() - timedelta(days=2))
    jobs.expire()
    assert chunks_left() == 0


def test_the_command(shop, save, capsys):
    def run(content, *options):
        try:
            call_command("import_products", "may", save(content), "--json", *options)
            status = 0
        except SystemExit as stopped:
            status = stopped.code
        report = json.loads(capsys.readouterr().out)
        return status, report["created"], report["deleted"], len(report["errors"]), ProductRepository(shop).count()

    assert run(sheet(5), "--dry-run") == (0, 5, 0, 0, 0)
    assert run(sheet(5) + "B,\n") == (1, 0, 0, 1, 0)
    assert run(sheet(5) + "B,\n", "--skip-invalid") == (0, 5, 0, 1, 5)
    assert run(sheet(1), "--replace") == (1, 0, 0, 1, 5)
    assert run(sheet(1), "--replace", "--yes") == (0, 0, 4, 0, 1)
    assert run("sku,Gọi là\nB,Cup\n", "--map", "Gọi là=name") == (0, 1, 0, 0, 2)


# Runs the command, and dies without warning once the given step is past the given share.
KILLED_DURING = """
import os, sys, django
sys.path.insert(0, sys.argv.pop(1))
django.setup()
from django.core.management import call_command
from products.management.commands.import_products import Command
def show(self, state, share):
    if state == sys.argv[1] and share > float(sys.argv[2]):
        os.kill(os.getpid(), 9)
Command._show = show
call_command("import_products", *sys.argv[3:])
"""


def test_killed_before_the_mark_nothing_changes_and_after_it_everything_does(server, save):
    shop = ShopClient(server, "killed-import")
    file = save(sheet(4500))

    def killed(state, share):
        command = [sys.executable, "-c", KILLED_DURING, ROOT, state, share, shop.slug, file]
        assert subprocess.run(command, **server.popen_options()).returncode == -signal.SIGKILL

    def searchable():
        return shop.call("GET", "search").json()["total"]

    killed("checking", "0.9")
    assert shop.call("GET", "products").json()["total"] == 0
    killed("applying", "0")
    seen = set()
    eventually(lambda: seen.add(searchable()) or 4500 in seen)
    assert seen <= {0, 4500}
