import os
import re
import subprocess
import sys

from django.contrib import admin
from django.core.management import call_command

from config import limits
from tests.support.server import ROOT


def test_the_documented_production_settings_pass_the_deployment_check():
    production = {"SHELFRANK_HTTPS": "true", "SHELFRANK_PROXIES": "1", "SHELFRANK_ALLOWED_HOSTS": "search.example.com"}
    command = [sys.executable, ROOT / "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    environment = os.environ | production | {"DJANGO_SETTINGS_MODULE": "config.settings"}
    finished = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr


def test_the_admin_passes_its_checks():
    # Django may run these checks before it has loaded the URLs, which register the pages.
    admin.autodiscover()
    assert admin.site.check(None) == []


def test_a_command_loads_neither_the_web_nor_the_engine_before_it_needs_them():
    script = "import django, sys; django.setup(); print(*sys.modules)"
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "config.settings"}
    loaded = subprocess.check_output([sys.executable, "-c", script], env=environment, cwd=ROOT, text=True).split()
    assert {"celery", "numba", "products.admin", "rest_framework.serializers"} & set(loaded) == set()


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", "--check", "--dry-run")


def test_every_variable_is_documented():
    read = set(re.findall(r'(?:env\.\w+|_whole_number)\("(\w+)"', (ROOT / "config" / "settings.py").read_text()))
    documented = set(re.findall(r"^\| `([A-Z_]+)`", (ROOT / "docs" / "configuration.md").read_text(), re.MULTILINE))
    assert read == documented


def test_every_limit_is_documented_with_its_value():
    rows = re.findall(r"\| ([\d,.]+)( MB)?[^|]*\| `(\w+)` \|", (ROOT / "docs" / "limits.md").read_text())
    documented = {name: float(value.replace(",", "")) * (limits.MB if mb else 1) for value, mb, name in rows}
    assert documented == {name: value for name, value in vars(limits).items() if name.isupper() and name != "MB"}
