import json
import subprocess
import sys

from tests.search.dsl.generator import Generator
from tests.support.server import ROOT


def test_the_classic_ranking_scores_as_opensearch_does(tmp_path, opensearch_url, monkeypatch):
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "config.settings")
    monkeypatch.delenv("DATABASE_URL", raising=False)
    monkeypatch.delenv("REDIS_URL", raising=False)
    generator = Generator(3)
    products = [generator.product(number) for number in range(100)] + [{"sku": "K", "name": "Khoá cửa"}]
    catalogue, queries = tmp_path / "catalogue.jsonl", tmp_path / "queries.txt"
    catalogue.write_text("\n".join(map(json.dumps, products)))
    queries.write_text("áo thun\nao do\nKHÓA\nsku-5\nred oak table\nabsent", "utf-8")
    arguments = [catalogue, queries, "--opensearch", opensearch_url, "--size", "101"]
    run = subprocess.run(
        [sys.executable, "-m", "benchmarks.parity", *arguments], cwd=ROOT, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    assert "6 queries on 101 products" in run.stdout
    assert "| name | 0.99% |" in run.stdout
