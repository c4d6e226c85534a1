"""Reads the files of an import, checks them against the catalogue and stages the changes. It writes no product."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from django.utils import timezone
from django.utils.translation import gettext
from msgspec import Struct

from config import limits
from config.errors import Refusal
from products.batches import BATCH_ROWS, batches, fewer_collections
from products.importers.assembly import Assembler, Fault
from products.importers.formats.text import source_for
from products.importers.reading import FileReader
from products.importers.report import Problem, Report
from products.importers.rows import MOST_ROWS, OFFER_FIELDS, Role, Row, Spool
from products.merging import merged
from products.models import SavedMapping
from products.records import Patch, ProductRecord
from products.repository import ProductRepository, name_needed
from products.validation import quoted
from products.wire import product_json
from tenants.models import Shop
from tenants.scope import shop_scope

_READING_SHARE = 0.7
_SHOWN = 8
_SYNC_FIELDS = {*OFFER_FIELDS, "name", "status"}


class Changes(Struct):
    """One short transaction's worth."""

    patches: list[Patch] = []
    deleted: list[str] = []


@dataclass
class Check:
    shop: Shop
    mapping: Mapping[str, str] = field(default_factory=dict)
    replace: bool = False
    skip_invalid: bool = False
    stage: Callable[[Changes], None] = lambda changes: None
    progress: Callable[[float], None] = lambda share: None

    @fewer_collections()
    def run(self, files: Sequence[tuple[str, Path]]) -> Report:
        self._report = Report(examples={"created": [], "updated": [], "deleted": []})
        self._repository = ProductRepository(self.shop)
        self._readers: list[FileReader] = []
        self._maybe_variants: set[str] = set()
        self._claimed: set[str] = set()
        with Spool() as self._spool:
            self._report.complete = all(self._read(name, path, len(files)) for name, path in files)
            self._report.files = [reader.summary() for reader in self._readers]
            ignored = (column.header for file in self._report.files for column in file.columns if not column.target)
            self._report.ignored_columns = list(dict.fromkeys(ignored))
            if self._report.complete:
                self._spool.flush()
                self._failed = {key for reader in self._readers for key in reader.failed}
                self._regroup()
                self._compare()
                if self.replace:
                    self._delete_the_rest()
        for reader in self._readers:
            reader.columns.clear()  # their cycles would keep a whole workbook in memory while the index is built
        self._report.errors.sort(key=lambda problem: (problem.file or "", problem.row or 0))
        return self._report

    def _mappings(self) -> Mapping[str, Mapping[str, str]]:
        with shop_scope(self.shop):
            saved = {row.layout: {**row.columns, **self.mapping} for row in SavedMapping.objects.all()}
        return defaultdict(lambda: self.mapping, saved)

    def _read(self, name: str, path: Path, file_count: int) -> bool:
        source = source_for(path, name, self.shop.language)
        try:
            reader = FileReader(len(self._readers), source, self.shop, self._report, self._mappings())
            self._readers.append(reader)
            for count, (key, row) in enumerate(reader.rows()):
                self._spool.add(key, row)
                if row.role == Role.SINGLE and _may_address_a_variant(row, reader):
                    self._maybe_variants.add(key)
                elif row.role == Role.PARENT:
                    self._claimed.update(row.members)
                if count % BATCH_ROWS == 0:
                    self.progress(_READING_SHARE * (reader.index + reader.share_read()) / file_count)
        except Refusal as refusal:
            self._report.error(Problem(name, getattr(refusal, "row", None), None, refusal.message))
            return False
        return True

    def _regroup(self) -> None:
        """Files rows under the product that they belong to, where their own key is not its SKU."""
        for alias, sku in (pair for reader in self._readers for pair in reader.aliases.items()):
            self._spool.move(alias, sku)
            if alias in self._failed:
                self._failed.add(sku)
        self._addressed: set[str] = set()
        for batch in batches(sorted((self._maybe_variants | self._failed) - self._claimed)):
            owners = self._repository.owners(batch)
            for code in sorted(owners.keys() - self._repository.by_sku(owners).keys()):
                if code in self._failed:
                    self._addressed.update(owners[code])
                else:
                    self._readdress(code, owners[code])
        self._spool.flush()

    def _readdress(self, code: str, owners: list[str]) -> None:
        rows = self._spool.rows(code)
        if any(row.role != Role.SINGLE for row in rows):
            return
        del self._spool.groups[code]
        if len(owners) > 1:
            self._addressed.update(owners)
            message = gettext(
                "Variants of {first} and {second} share the SKU {value}. Add a parent SKU column."
            ).format(first=owners[0], second=owners[1], value=quoted(code))
            self._refuse(code, Fault(rows[-1], "sku", message))
            return
        for row in rows:
            offer = {name: value for name, value in row.fields.items() if name in OFFER_FIELDS}
            self._spool.add(owners[0], Row(row.file, row.number, offer, Role.CHANGE, code))  # type: ignore[arg-type]

    def _compare(self) -> None:
        assembler = Assembler(self._readers, self._report, self._spool.rows)
        report, now, done = self._report, timezone.now(), 0
        # Neighbouring SKUs share pages of the database's index, which keeps the time for a large import linear.
        for batch in batches(sorted(self._spool.groups)):
            batch.sort(key=self._spool.first_place)
            stored = self._repository.by_sku(batch)
            changes = Changes()
            for sku in batch:
                old = stored.get(sku)
                if (patch := self._patch(assembler, sku, old)) is None:
                    continue
                # Nothing about a new product depends on the catalogue, so only a preview needs it built.
                new = merged(old, patch, now) if old or len(report.preview) < _SHOWN else None
                if new and len(report.preview) < _SHOWN:
                    report.preview.append(product_json(new) | {"description": new.description[:300]})
                report.add(old, new)
                if old is None or new is not old:
                    changes.patches.append(patch)
                    self._note("updated" if old else "created", sku)
            if changes.patches and report.acceptable(self.skip_invalid):
                self.stage(changes)
            done += len(batch)
            self.progress(_READING_SHARE + (1 - _READING_SHARE) * done / len(self._spool.groups))
        report.skipped = len(self._failed)

    def _patch(self, assembler: Assembler, sku: str, old: ProductRecord | None) -> Patch | None:
        """None: the rows change no product of their own."""
        rows = self._spool.rows(sku)
        if sku in self._failed or (sku in self._claimed and not all(row.shown_alone for row in rows)):
            return None
        # A product is imported whole or not at all, so that one bad row cannot take a variant away.
        if self._failed and any(self._failed.intersection(row.members) for row in rows):
            self._failed.add(sku)
            return None
        try:
            if len(rows) == MOST_ROWS:
                raise Fault(
                    rows[-1],
                    "sku",
                    gettext("Over {limit:,} rows share this SKU. Check which column holds it.").format(limit=MOST_ROWS),
                )
            patch = assembler.patch(sku, rows, old)
            if old is None and "name" not in patch:
                reader = self._readers[rows[0].file]
                if reader.layout.exports_orphans and rows[0].role == Role.VARIANT:
                    message = gettext(
                        "This variation's product is in neither the file nor the shop, so it was left out."
                    )
                    self._report.warn(reader.problem(rows[0].number, None, message))
                    return None
                raise Fault(rows[0], "name", name_needed(sku))
        except Fault as fault:
            self._refuse(sku, fault)
            return None
        return patch

    def _refuse(self, sku: str, fault: Fault) -> None:
        reader = self._readers[fault.row.file]
        self._report.error(reader.problem(fault.row.number, reader.columns.header_of(fault.field), fault.message))
        self._failed.add(sku)

    def _delete_the_rest(self) -> None:
        if any(reader.lost_a_key for reader in self._readers):
            message = gettext(
                "No product was deleted, because a faulty row has no readable SKU and could be any of them."
            )
            self._report.warn(Problem(None, None, None, message))
            return
        present = self._repository.skus()
        kept = self._failed | self._addressed
        absent = [sku for sku in present if sku not in self._spool.groups and sku not in kept]
        self._report.deleted = len(absent)
        self._report.examples["deleted"] = absent[:_SHOWN]
        self._report.needs_confirmation = len(absent) > limits.REPLACE_UNCONFIRMED_SHARE * len(present)
        if self._report.acceptable(self.skip_invalid):
            for batch in batches(absent):
                self.stage(Changes(deleted=batch))

    def _note(self, change: str, sku: str) -> None:
        if len(examples := self._report.examples[change]) < _SHOWN:
            examples.append(sku)


def _may_address_a_variant(row: Row, reader: FileReader) -> bool:
    """A stock or price list may give variants' SKUs, with their names for the reader's sake."""
    if "name" not in row.fields or not row.shown_alone:
        return True
    return not reader.exact and row.fields.keys() <= _SYNC_FIELDS and not row.fields.keys().isdisjoint(OFFER_FIELDS)
