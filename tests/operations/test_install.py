"""The package works away from the checkout. These download every dependency, so they run only with `-m install`."""

import re
import subprocess
import sys

import pytest
import requests

from tests.support.server import ROOT, Server

pytestmark = pytest.mark.install


def wheel(folder):
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--outdir", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


def git_url(_folder):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_installed_command_serves_the_demo(source, tmp_path, monkeypatch):
    monkeypatch.delenv("NUMBA_BOUNDSCHECK")
    monkeypatch.delenv("NUMBA_CACHE_DIR")
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    subprocess.run([tmp_path / "venv/bin/pip", "install", "--quiet", source(tmp_path)], check=True)
    server = Server("--demo", "--workers", "1", DATABASE_URL="")
    server.launcher = (tmp_path / "venv/bin/shelfrank",)

    with server, requests.Session() as visitor:

        def visit(url):
            page = visitor.get(url)
            assets = re.findall(r'(?:href|src)="(/static/[^"]+)"', page.text)
            assert page.ok
            assert assets
            assert [asset for asset in assets if not visitor.get(server.url + asset).ok] == []
            return page.text

        vietnamese, english = map(visit, re.findall(r"Storefront +(\S+)", server.log()))
        assert ("sản phẩm" in vietnamese, "sản phẩm" in english) == (True, False)

        visit(f"{server.url}/admin/")
        email, password = (re.search(rf"{label} +(\S+)", server.log())[1] for label in ("Email", "Password"))
        form = {"username": email, "password": password, "csrfmiddlewaretoken": visitor.cookies["csrftoken"]}
        visitor.post(f"{server.url}/admin/login/", form)
        assert "Synonyms" in visit(f"{server.url}/admin/")
        visitor.headers["Accept-Language"] = "vi"
        assert "Synonyms" not in visit(f"{server.url}/admin/")
