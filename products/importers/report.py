"""What an import found and did, in the shape that the terminal, the API and the admin all show."""

from typing import Any

from msgspec import Struct

from config import limits
from config.errors import Refusal
from products.repository import Counts

_LISTED_WARNINGS = 200


class Problem(Struct):
    file: str | None
    row: int | None  # as a spreadsheet or an editor numbers it; in a JSON array or a feed, the item's place
    column: str | None
    message: str


class RowRefusal(Refusal):
    """A fault in a file that has a place. `field` is the column."""

    def __init__(self, message: str, row: int | None, column: str | None = None) -> None:
        super().__init__(message, column)
        self.row = row


class ColumnReport(Struct):
    header: str
    target: str  # empty: not imported
    examples: list[str] = []


class FileReport(Struct):
    name: str
    layout: str
    rows: int = 0
    columns: list[ColumnReport] = []


class Report(Counts):
    deleted: int = 0
    skipped: int = 0  # products left alone because of an error
    needs_confirmation: bool = False
    error_count: int = 0
    errors: list[Problem] = []
    warning_count: int = 0
    warnings: list[Problem] = []
    ignored_columns: list[str] = []
    files: list[FileReport] = []
    preview: list[dict[str, Any]] = []  # the first products, as they would be stored
    examples: dict[str, list[str]] = {}  # the first SKUs created, updated and deleted
    complete: bool = False  # False: a file could not be read to its end

    def error(self, problem: Problem) -> None:
        self.error_count += 1
        if len(self.errors) < limits.IMPORT_REPORTED_ERRORS:
            self.errors.append(problem)

    def warn(self, problem: Problem) -> None:
        self.warning_count += 1
        if len(self.warnings) < _LISTED_WARNINGS:
            self.warnings.append(problem)

    def forget_counts(self) -> None:
        """For an import that will write nothing."""
        self.created = self.updated = self.unchanged = self.deleted = 0

    def acceptable(self, skip_invalid: bool) -> bool:
        return self.complete and (skip_invalid or not self.error_count)
