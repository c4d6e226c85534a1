"""NDCG@10 of both rankings on judged queries, and what the default one loses without each text signal."""

import os
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

import django
import msgspec
from msgspec.structs import asdict, replace

from benchmarks.client import BenchmarkError, Json
from benchmarks.shelfrank import SLUG, Shelfrank
from search.ranking.config import DEFAULT_PROFILES, RankingConfig

_NOT_TEXT = "sold_weight", "freshness_weight"


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.relevance", description=__doc__)
    parser.add_argument("catalogue", type=Path, help="products, in any format that import_products reads")
    parser.add_argument(
        "judgements",
        type=Path,
        help='JSON Lines of {"query", "ratings": {sku: grade}}; any other key that is true or false names a subset',
    )
    parser.add_argument("--language", choices=DEFAULT_PROFILES, required=True, help="the shop's")
    parser.add_argument("--signals", action="store_true", help="also switch off each text signal in turn")
    options = parser.parse_args()
    rows = _read_judgements(options.judgements)
    with TemporaryDirectory(prefix="shelfrank-relevance-") as folder:
        for name in "DATABASE_URL", "REDIS_URL", "OPENSEARCH_URL":
            os.environ.pop(name, None)  # the throw-away shop must not land in a real installation
        ours = Shelfrank(Path(folder), options.language)
        ours.manage("migrate")
        ours.manage("create_shop", SLUG, "--language", options.language)
        ours.manage("import_products", SLUG, str(options.catalogue))
        os.environ.update(ours.environment, DJANGO_SETTINGS_MODULE="config.settings")
        django.setup()
        from tenants.models import Shop

        for line in report(Shop.objects.get(slug=SLUG), rows, options.signals):
            print(line, flush=True)


def report(shop: Any, rows: list[Json], signals: bool) -> Iterator[str]:
    """A Markdown table with a column for each subset. A signal's row is the change without it."""
    from search.relevance.evaluation import Evaluator  # needs Django set up

    judgements, subsets = {row["query"]: row["ratings"] for row in rows}, _subsets(rows)
    profile = DEFAULT_PROFILES[shop.language]
    config = RankingConfig(profile=profile)
    default = Evaluator(shop, config)

    def means(evaluator: Evaluator, **weights: float) -> list[float]:
        ndcg = {score.query: score.ndcg for score in evaluator.scores(judgements, replace(profile, **weights))}
        return [fmean(ndcg[query] for query in queries) for queries in subsets.values()]

    yield _line("NDCG@10", [f"{name} ({len(queries)})" for name, queries in subsets.items()])
    yield "|---" * (len(subsets) + 1) + "|"
    yield _line("classic", [f"{mean:.4f}" for mean in means(Evaluator(shop, config, "classic"))])
    whole = means(default)
    yield _line("default", [f"{mean:.4f}" for mean in whole])
    for name, weight in asdict(profile).items() if signals else ():
        if name.endswith("_weight") and weight and name not in _NOT_TEXT:
            pairs = zip(whole, means(default, **{name: 0.0}), strict=True)
            yield _line(f"{name} = 0", [f"{without - mean:+.4f}" for mean, without in pairs])


def _read_judgements(path: Path) -> list[Json]:
    rows = msgspec.json.Decoder(Json).decode_lines(path.read_bytes())
    if not rows or not all(isinstance(row.get("query"), str) and isinstance(row.get("ratings"), dict) for row in rows):
        raise BenchmarkError(f'{path} needs a "query" and its "ratings" on every line.')
    return rows


def _subsets(rows: list[Json]) -> dict[str, list[str]]:
    subsets: dict[str, list[str]] = {}
    for row in rows:
        marks = [name if value else f"not {name}" for name, value in row.items() if isinstance(value, bool)]
        for name in "all", *marks:
            subsets.setdefault(name, []).append(row["query"])
    return subsets


def _line(label: str, cells: list[str]) -> str:
    return f"| {' | '.join([label, *cells])} |"


if __name__ == "__main__":
    try:
        main()
    except (BenchmarkError, OSError, msgspec.DecodeError) as error:
        sys.exit(f"Relevance was not measured. {error}")
