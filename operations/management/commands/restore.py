from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from operations.backups import restore_backup
from products.importers.applying import finish_import
from search.indexing.drain import reindex
from tenants.models import Shop


class Command(BaseCommand):
    help = "Fills an empty installation from a backup, and rebuilds its indexes."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a file written by `backup`")

    def handle(self, *, file: Path, **_: Any) -> None:
        try:
            restore_backup(file)
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from None
        for shop in Shop.objects.order_by("slug"):
            finish_import(shop)  # the backup may have caught one half applied
            reindex(shop)
            self.stdout.write(f"Restored {shop.slug}.")
