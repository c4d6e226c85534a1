import json
import os
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from rich.console import Console
from rich.progress import Progress
from rich.prompt import Confirm

from products.importers import jobs
from products.importers.applying import finish_import
from products.importers.checking import Check
from products.importers.report import Problem, Report
from products.importers.targets import check_mapping
from products.management.shops import named_shop
from products.models import ImportJob
from products.repository import ProductRepository

_PRINTED_PROBLEMS = 20


class Command(BaseCommand):
    help = "Creates and updates products from CSV, TSV, xlsx, JSON, JSON Lines or XML files: all of them, or none."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("files", nargs="+", type=Path, metavar="file", help="several files join by product")
        parser.add_argument("--replace", action="store_true", help="delete the products that are in none of the files")
        parser.add_argument("--yes", action="store_true", help="let --replace delete more than a fifth of them")
        parser.add_argument("--dry-run", action="store_true", help="report what would happen, and write nothing")
        parser.add_argument("--skip-invalid", action="store_true", help="import the products that have no error")
        parser.add_argument(
            "--map",
            action="append",
            default=[],
            metavar="COLUMN=FIELD",
            help="say what a column holds, as in --map 'Tên gọi=name'; with no field, leave it out",
        )
        parser.add_argument("--json", action="store_true", help="print the report as JSON")

    def handle(self, *, slug: str, files: list[Path], dry_run: bool, yes: bool, **options: Any) -> None:
        self._shop = named_shop(slug)
        jobs.check_file_count(len(files))
        for file in files:
            if not (file.is_file() and os.access(file, os.R_OK)):
                raise CommandError(f"Cannot read the file {file}. Check its path and permissions.")
        mapping = check_mapping({pair.rpartition("=")[0] or pair: pair.rpartition("=")[2] for pair in options["map"]})
        choices = {"mapping": mapping, "replace": options["replace"], "skip_invalid": options["skip_invalid"]}
        console = Console(stderr=True)
        with Progress(console=console, transient=True, disable=not console.is_terminal) as self._bar:
            self._task = self._bar.add_task("", total=1)
            if dry_run:
                check = Check(self._shop, **choices, progress=lambda share: self._show("checking", share))
                report = check.run([(file.name, file) for file in files])
            else:
                report = self._import(files, choices, yes)
        accepted = report.acceptable(options["skip_invalid"])
        if options["json"]:
            self.stdout.write(json.dumps(jobs.report_json(report), ensure_ascii=False))
        else:
            self._print(report, dry_run, accepted)
        if not accepted:
            sys.exit(1)

    def _import(self, files: list[Path], choices: dict[str, Any], yes: bool) -> Report:
        jobs.run_uploads(self._shop)  # earlier imports go first, and killed ones are cleared away
        with jobs.checking_lock(self._shop):
            job = jobs.start_from_disk(self._shop, files, **choices)
            report = jobs.check(job, files, self._show)
            if not report.acceptable(job.skip_invalid):
                return report
            if report.needs_confirmation and not (yes or self._agrees(report)):
                jobs.cancel(job)
                report.error(Problem(None, None, None, f"{jobs.confirmation_needed(report)} Add --yes to go ahead."))
                report.forget_counts()
                report.complete = False
                return report
            jobs.commit(job)
        finish_import(self._shop, self._show)
        # The worker may have taken the job over.
        ProductRepository(self._shop).wait_until_searchable()
        return report

    def _agrees(self, report: Report) -> bool:
        if not sys.stdin.isatty():
            return False
        self._bar.stop()
        agreed = Confirm.ask(f"{jobs.confirmation_needed(report)} Go ahead?", console=self._bar.console, default=False)
        self._bar.start()
        return agreed

    def _show(self, state: str, share: float) -> None:
        self._bar.update(self._task, description=str(ImportJob.State(state).label), completed=share)

    def _print(self, report: Report, dry_run: bool, accepted: bool) -> None:
        for file in report.files:
            self.stdout.write(f"{file.name}: {file.rows:,} rows, {file.layout} layout")
        if report.ignored_columns:
            self.stdout.write(f"Columns not imported (see --map): {', '.join(report.ignored_columns)}")
        self._print_problems("Warning", report.warnings, report.warning_count)
        self._print_problems("Error", report.errors, report.error_count)
        if not accepted:
            fix = " Correct the errors, or add --skip-invalid to import the rest." if report.complete else ""
            self.stderr.write(f"Nothing was imported.{fix}")
            return
        counts = f"{report.created:,} created, {report.updated:,} updated, {report.unchanged:,} unchanged"
        counts += f", {report.deleted:,} deleted" + (f", {report.skipped:,} skipped" if report.skipped else "")
        self.stdout.write(f"Dry run, nothing written: {counts}." if dry_run else f"{counts}.")

    def _print_problems(self, kind: str, problems: list[Problem], count: int) -> None:
        for problem in problems[:_PRINTED_PROBLEMS]:
            parts = (problem.file, problem.row and f"row {problem.row}", problem.column and f"column {problem.column}")
            place = ", ".join(str(part) for part in parts if part)
            self.stderr.write(f"{kind}: {place}{': ' if place else ''}{problem.message}")
        if count > _PRINTED_PROBLEMS:
            self.stderr.write(f"... and {count - _PRINTED_PROBLEMS:,} more. Add --json to list them.")
