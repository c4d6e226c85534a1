from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from config.errors import Refusal
from products.management.shops import named_shop
from search.indexing.status import compare_with_database
from tenants.models import Shop

_NAMED = 10


class Command(BaseCommand):
    help = "Compares indexes with the database, product by product, and fails if one differs."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slugs", nargs="*", metavar="slug", help="every shop, if none is named")

    def handle(self, *, slugs: list[str], **options: Any) -> None:
        shops = list(map(named_shop, slugs)) or Shop.objects.order_by("slug")
        wrong = [shop.slug for shop in shops if not self._agrees(shop)]
        if wrong:
            raise CommandError(f"Run reindex for: {', '.join(wrong)}.")

    def _agrees(self, shop: Shop) -> bool:
        try:
            differences, waiting = compare_with_database(shop)
        except Refusal as refusal:
            self.stdout.write(f"{shop.slug}: the index cannot be read ({refusal.__cause__ or refusal.message}).")
            return False
        for kind, skus in differences._asdict().items():
            if skus:
                self.stdout.write(f"{shop.slug}: {len(skus):,} {kind}, such as {', '.join(skus[:_NAMED])}")
        if not any(differences):
            but = f", apart from {waiting:,} products that wait to be indexed" if waiting else ""
            self.stdout.write(f"{shop.slug}: the index equals the database{but}.")
        return not any(differences)
