from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from tenants.models import ApiKey


class Command(BaseCommand):
    help = "Prints a new operator key, which manages shops through the API and reads /metrics."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--name", default="", help="what the key is for")

    def handle(self, *, name: str, **_: Any) -> None:
        self.stdout.write(ApiKey.issue(None, ApiKey.Kind.OPERATOR, name[:200])[1])
