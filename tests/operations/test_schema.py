"""The OpenAPI description is valid, and generated requests find no fault and no answer that departs from it."""

import os
import subprocess
import sys
from pathlib import Path

from django.core.management import call_command

from tests.support.server import ShopClient

EXAMPLES = os.environ.get("SHELFRANK_TEST_EXAMPLES", "4")
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def test_the_description_is_valid_and_complete(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
    assert "/api/v1/shops/{slug}/search:" in (tmp_path / "schema.yaml").read_text()


def test_generated_requests_find_no_fault(server, tmp_path):
    shop = ShopClient(server, "schema")
    shop.call("POST", "products?wait=true", json={"sku": "0", "name": "Mug", "price": 5, "variants": [{"price": 6}]})
    operator = server.manage("create_operator_key").stdout.strip()
    # The operator's endpoints work on a shop of their own, so that they neither revoke nor suspend this one.
    server.call("POST", "/api/v1/shops", operator, json={"slug": "schema-managed"})
    (tmp_path / "schemathesis.toml").write_text(f"""
        headers = {{ Authorization = "Bearer {shop.key}" }}
        parameters = {{ "path.slug" = "schema" }}
        [[operations]]
        include-tag = ["shops", "keys", "members"]
        headers = {{ Authorization = "Bearer {operator}" }}
        parameters = {{ "path.slug" = "schema-managed" }}
    """)
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/api/schema", "--seed", "1"]
    options = [
        "--checks",
        CHECKS,
        "--max-examples",
        EXAMPLES,
        "--phases",
        os.environ.get("SHELFRANK_TEST_PHASES", "fuzzing"),
    ]
    finished = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stdout


def test_the_reference_page_needs_nothing_from_outside(server, page):
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(f"{server.url}/api/docs")
    page.get_by_text("/api/v1/shops/{slug}/suggest").wait_for()
    assert [url for url in fetched if not url.startswith((server.url, "data:"))] == []
