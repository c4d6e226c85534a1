"""The OpenAPI description is valid, and generated requests find no fault and no answer that departs from it."""

import json
import os
import subprocess
import sys
from pathlib import Path

from django.core.management import call_command

from tests.support.server import ShopClient

EXAMPLES = os.environ.get("SHELFRANK_TEST_EXAMPLES")
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def test_the_description_is_valid_and_complete(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
    assert "/api/v1/shops/{slug}/search:" in (tmp_path / "schema.yaml").read_text()


def configuration(server):
    """Points each operation at a row that exists, and each DELETE at one that no other operation needs."""
    shop, operator = ShopClient(server, "schema"), server.manage("create_operator_key").stdout.strip()
    for slug in ("schema-changed", "schema-deleted"):
        server.call("POST", "/api/v1/shops", operator, json={"slug": slug})
    shop.call(
        "POST", "products?wait=true", json=[{"sku": sku, "name": "Mug", "price": 5} for sku in ("kept", "deleted")]
    )

    def new_row(path, **body):
        return {"id": shop.call("POST", path, json=body).json()["id"]}

    def operation(pattern, key=shop.key, **path):
        parameters = ", ".join(
            f'"path.{name}" = {json.dumps(value)}' for name, value in ({"slug": "schema"} | path).items()
        )
        return f"""
            [[operations]]
            include-name-regex = '{pattern}'
            headers = {{ Authorization = "Bearer {key}" }}
            parameters = {{ {parameters} }}"""

    operations = [
        operation(r"^DELETE .*slug.$", operator, slug="schema-deleted"),
        operation(r"shops(/.slug.)?$", operator, slug="schema-changed"),
    ]
    for methods, word in (("^DELETE", "deleted"), ("", "kept")):
        operations += [
            operation(f"{methods}.*/products/", sku=word),
            operation(f"{methods}.*/keys/", **new_row("keys", kind="search")),
            operation(f"{methods}.*/members/", **new_row("members", email=f"{word}@example.com", role="viewer")),
            operation(f"{methods}.*/synonyms/", **new_row("synonyms", terms=[word, "mug"])),
            operation(f"{methods}.*/rules/", **new_row("rules", query=word, hide=["kept"])),
        ]
    return "generation.with-security-parameters = false" + "".join([*operations, operation(".")])


def test_generated_requests_find_no_fault(server, tmp_path):
    (tmp_path / "schemathesis.toml").write_text(configuration(server))
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/api/schema", "--seed", "1"]
    options = [
        "--checks",
        CHECKS,
        "--max-examples",
        EXAMPLES or "3",
        "--phases",
        "coverage,fuzzing" if EXAMPLES else "fuzzing",
    ]
    finished = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True)
    print(finished.stdout, finished.stderr)
    assert finished.returncode == 0
    assert "Authentication failed" not in finished.stdout


def test_the_reference_page_needs_nothing_from_outside(server, page):
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(f"{server.url}/api/docs")
    page.get_by_text("/api/v1/shops/{slug}/suggest").wait_for()
    assert [url for url in fetched if not url.startswith((server.url, "data:"))] == []
