from argparse import ArgumentParser
from time import perf_counter
from typing import Any

from django.core.management import BaseCommand

from products.importers.applying import finish_import
from products.management.shops import named_shop
from products.repository import ProductRepository
from search.indexing.drain import reindex


class Command(BaseCommand):
    help = "Rebuilds a shop's index from the database, while searches go on."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")

    def handle(self, *, slug: str, **options: Any) -> None:
        shop, started = named_shop(slug), perf_counter()
        finish_import(shop)
        reindex(shop)
        self.stdout.write(f"Indexed {ProductRepository(shop).count():,} products in {perf_counter() - started:.1f} s.")
