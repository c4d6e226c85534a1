"""What the commands that measure a shop against a file of judgements share."""

from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand
from rich.console import Console
from rich.progress import Progress as Bar

from products.management.shops import named_shop
from search.indexing.drain import repair
from search.relevance.evaluation import Judgements, Progress
from search.relevance.judgement_files import read_judgements
from search.relevance.judgements import unknown_products
from tenants.models import Shop


class JudgedCommand(BaseCommand):
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument(
            "judgements",
            type=Path,
            help='JSON Lines of {"query": ..., "ratings": {SKU: grade}}, or a sheet of query, sku and grade',
        )
        parser.add_argument("--json", action="store_true", help="print the result as JSON")

    def load(self, options: dict[str, Any]) -> tuple[Shop, Judgements]:
        shop = named_shop(options["slug"])
        judgements = read_judgements(shop, options["judgements"])
        repair(shop)  # there may be no worker to rebuild an index that an upgrade has outdated
        if unknown := unknown_products(shop, judgements):
            self.stderr.write(f"Judged SKUs that are not active products of {shop.slug}: {unknown:,}.")
        return shop, judgements


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    console = Console(stderr=True)
    with Bar(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(label, total=1)
        yield lambda share: bar.update(task, completed=share)
