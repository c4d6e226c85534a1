import signal
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from products.exporting import WRITERS, export
from products.management.shops import named_shop


class Command(BaseCommand):
    help = "Writes a shop's products to a file, ordered by SKU."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("file", type=Path, help="a .jsonl, .csv or .xlsx file, or - to print JSON Lines")

    def handle(self, *, slug: str, file: Path, **options: Any) -> None:
        shop = named_shop(slug)
        if str(file) == "-":
            signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # so that `| head` ends it quietly
            export(shop, "jsonl", sys.stdout.buffer)
            return
        if (file_format := file.suffix.lower().lstrip(".")) not in WRITERS:
            raise CommandError(f"End the file's name with .jsonl, .csv or .xlsx, not '{file.suffix}'.")
        # A failed export must not leave half a catalogue where a whole one was.
        draft = file.with_name(f"{file.name}.part")
        try:
            with draft.open("wb") as opened:
                export(shop, file_format, opened)
            draft.replace(file)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from None
        finally:
            draft.unlink(missing_ok=True)
