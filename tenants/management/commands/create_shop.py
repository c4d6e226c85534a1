import json
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, call_command
from django.db import connection, transaction

from tenants.models import ApiKey, Membership, Shop
from tenants.shops import create_shop, set_member


class Command(BaseCommand):
    help = "Creates a shop with a search key and an admin key, which are shown this once."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="the shop's name in addresses, as in /s/SLUG/")
        parser.add_argument("--name", default="", help="the name that shoppers see (default: the slug)")
        parser.add_argument("--language", choices=Shop.Language.values, default="vi", help="default: %(default)s")
        parser.add_argument("--currency", default="", help="default: VND for vi, USD for en")
        parser.add_argument("--owner", metavar="EMAIL", help="who may sign in to the admin; a new one gets a password")
        parser.add_argument("--json", action="store_true", help="print the result as JSON")

    def handle(self, *, slug: str, name: str, language: str, currency: str, owner: str | None, **options: Any) -> None:
        # This is often an installation's first command.
        if Shop._meta.db_table not in connection.introspection.table_names():
            call_command("migrate", verbosity=0)
        with transaction.atomic():
            shop = create_shop(slug, name, language, currency)
            result = {"slug": shop.slug}
            for kind, _ in ApiKey.SHOP_KINDS:
                result[f"{kind}_key"] = ApiKey.issue(shop, kind)[1]
            if owner and (password := set_member(shop, owner, Membership.Role.OWNER)[1]):
                result["owner_password"] = password
        if options["json"]:
            self.stdout.write(json.dumps(result))
            return
        self.stdout.write(f"Created {shop.name}, with its storefront at /s/{result.pop('slug')}/")
        for label, secret in result.items():
            self.stdout.write(f"  {label.replace('_', ' ').capitalize():<15} {secret}")
        self.stdout.write("Copy these now: they cannot be shown again.")
