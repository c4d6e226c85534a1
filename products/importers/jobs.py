"""An import's life: uploading -> queued -> checking -> checked -> applying -> indexing -> done.

Before `applying`, no product has changed and the job may fail or be cancelled. From then on it always finishes.
"""

import shutil
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from django.conf import settings
from django.core.files import File
from django.db.models import F, Q, QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext

from config import limits
from config.errors import Conflict, Refusal
from config.locks import named_lock
from products.importers.applying import finish_import
from products.importers.checking import Changes, Check
from products.importers.formats import check_size
from products.importers.report import Problem, Report
from products.models import ImportChunk, ImportJob, SavedMapping
from products.records import pack
from products.repository import ProductRepository
from tenants.models import Shop
from tenants.scope import across_shops, shop_scope

State = ImportJob.State
Progress = Callable[[str, float], None]

UNCOMMITTED = (State.UPLOADING, State.QUEUED, State.CHECKING, State.CHECKED, State.FAILED)
_UPLOAD_CHUNK_BYTES = 2 * limits.MB
_ATTEMPTS = 3  # a file that kills the worker must not do so for ever
_FROM_DISK = _ATTEMPTS + 1
_KEPT_FOR = timedelta(days=1)
_encode_report = msgspec.json.Encoder(decimal_format="number").encode


class _Cancelled(Exception):
    pass


def checking_lock(shop: Shop, wait: bool = True) -> AbstractContextManager[bool]:
    """A shop's imports are checked one at a time. A job that is `checking` while this is free was killed."""
    return named_lock(f"import-{shop.uid}", wait=wait)


def report_json(report: Report) -> dict[str, Any]:
    # A report quotes the file, and PostgreSQL's JSON cannot hold a NUL.
    return dict(msgspec.json.decode(_encode_report(report).replace(rb"\u0000", rb"\ufffd")))


def report_of(job: ImportJob) -> Report:
    return msgspec.convert(job.report, Report)


def _row(job: ImportJob, *states: str) -> QuerySet[ImportJob]:
    with shop_scope(job.shop):
        return ImportJob.objects.filter(pk=job.pk, state__in=states or State.values)


def _chunks(job: ImportJob) -> QuerySet[ImportChunk]:
    with shop_scope(job.shop):
        return ImportChunk.objects.filter(job=job).order_by("pk")


def _discard(chunks: QuerySet[ImportChunk]) -> None:
    # One at a time, since on SQLite every other shop waits for each transaction.
    for chunk_id in list(chunks.values_list("pk", flat=True)):
        chunks.filter(pk=chunk_id).delete()


def refreshed(job: ImportJob) -> ImportJob:
    return _row(job).select_related("shop").get()


def is_busy(job: ImportJob) -> bool:
    """Whether it will move on without anyone's say."""
    if job.state == State.CHECKED:
        return not job.dry_run and (job.confirmed or not job.report["needs_confirmation"])
    return job.state not in (State.DONE, State.FAILED, State.CANCELLED)


def check_file_count(count: int) -> None:
    if not 0 < count <= limits.IMPORT_FILES:
        raise Refusal(
            gettext("Give from 1 to {limit} files, not {count}.").format(limit=limits.IMPORT_FILES, count=count), "file"
        )


def create(shop: Shop, names: Sequence[str], **options: Any) -> ImportJob:
    check_file_count(len(names))
    printable = ["".join(filter(str.isprintable, name))[-200:] for name in names]
    job = ImportJob(shop=shop, file_names=printable, **options)
    job.save(force_insert=True)
    return job


def upload(shop: Shop, files: Sequence["File[bytes]"], **options: Any) -> ImportJob:
    """Stores the files and queues the job. The caller wakes a worker."""
    for file in files:
        check_size(file.size or 0)
    job = create(shop, [file.name or "upload" for file in files], **options)
    for index, file in enumerate(files):
        file.seek(0)
        for data in iter(partial(file.read, _UPLOAD_CHUNK_BYTES), b""):
            ImportChunk(shop=shop, job=job, file=index, data=data).save()
    _row(job, State.UPLOADING).update(state=State.QUEUED)
    return refreshed(job)


def check_again(job: ImportJob, **options: Any) -> None:
    changed = {"state": State.QUEUED, "attempts": 0, "percent": 0, "dry_run": True, **options}
    if not has_upload(job) or not _row(job, State.CHECKED, State.FAILED).update(**changed):
        raise Conflict(gettext("This import can no longer be changed. Upload the file again."))


def has_upload(job: ImportJob) -> bool:
    return _chunks(job).exclude(file=ImportChunk.STAGED).exists()


def save_mapping(shop: Shop, layout: str, columns: dict[str, str]) -> None:
    with shop_scope(shop):
        saved, _ = SavedMapping.objects.get_or_create(shop=shop, layout=layout)
        saved.columns |= columns
        saved.save()


def cancel(job: ImportJob) -> None:
    if not _row(job, *UNCOMMITTED, State.CANCELLED).update(state=State.CANCELLED):
        raise Conflict(gettext("This import is already saved, or being saved, and cannot be cancelled."))
    _discard(_chunks(job))


def commit(job: ImportJob) -> None:
    """The one small transaction after which the import is sure to happen. The caller has it applied."""
    repository = ProductRepository(job.shop)
    if _row(job, State.CHECKED).exists():
        # Indexing is about to pause, so shoppers need an index, with every earlier write in it.
        repository.wait_until_searchable()
    with repository.writing():
        _row(job, State.CHECKED).update(state=State.APPLYING, percent=0)
        if not _row(job, State.APPLYING, State.INDEXING, State.DONE).exists():
            raise Conflict(gettext("Only an import that is checked and free of errors can be confirmed."))


def confirmation_needed(report: Report) -> str:
    return f"Replacing would delete {report.deleted:,} products, more than a fifth of the catalogue."


def check(job: ImportJob, files: Sequence[Path], progress: Progress) -> Report:
    """Takes a job from `checking` to `checked` or `failed`. The caller holds the checking lock."""

    def keep(changes: Changes) -> None:
        ImportChunk(shop=job.shop, job=job, file=ImportChunk.STAGED, data=pack(changes)).save()

    def advance(share: float) -> None:
        progress(State.CHECKING, share)
        if (percent := int(share * 20) * 5) != job.percent:
            job.percent = percent
            if not _row(job, State.CHECKING).update(percent=percent):
                raise _Cancelled

    staged = _chunks(job).filter(file=ImportChunk.STAGED)
    _discard(staged)
    finish_import(job.shop)
    checker = Check(job.shop, job.mapping, job.replace, job.skip_invalid, keep, advance)
    try:
        report = checker.run(list(zip(job.file_names, files, strict=True)))
    except _Cancelled:
        report = Report(errors=[Problem(None, None, None, gettext("The import was cancelled."))], error_count=1)
    state = State.CHECKED if report.acceptable(job.skip_invalid) else State.FAILED
    if state == State.FAILED:
        report.forget_counts()
    if not _row(job, State.CHECKING).update(state=state, report=report_json(report)) or state == State.FAILED:
        _discard(staged)
    return report


def run_uploads(shop: Shop) -> None:
    """Takes up the shop's waiting and interrupted jobs in order, and saves those that need no confirming."""
    unconfirmed = Q(dry_run=True) | Q(confirmed=False, report__needs_confirmation=True, attempts__lt=_FROM_DISK)
    unfinished = Q(state__in=(State.QUEUED, State.CHECKING)) | Q(~unconfirmed, state=State.CHECKED)
    with checking_lock(shop, wait=False) as held, shop_scope(shop):
        while held and (job := ImportJob.objects.filter(unfinished).order_by("created_at").first()):
            job.shop = shop
            with translation.override(job.language):
                _take_up(job)


def _take_up(job: ImportJob) -> None:
    if job.state == State.CHECKED and job.attempts < _FROM_DISK:
        finish_import(job.shop)
        with suppress(Conflict):  # cancelled meanwhile
            commit(job)
        finish_import(job.shop)
    elif job.attempts >= _ATTEMPTS:
        problem = Problem(None, None, None, gettext("The import was interrupted, and changed nothing. Start it again."))
        _row(job, job.state).update(state=State.FAILED, report=report_json(Report(errors=[problem], error_count=1)))
        _discard(_chunks(job))
        shutil.rmtree(_folder(job.shop), ignore_errors=True)
    elif _row(job, job.state).update(state=State.CHECKING, attempts=F("attempts") + 1):
        _check_upload(job)


def _folder(shop: Shop) -> Path:
    """Always the same, so that the next attempt clears away what a killed one left."""
    return Path(settings.DATA_DIR, "imports", str(shop.uid))


def _check_upload(job: ImportJob) -> None:
    folder = _folder(job.shop)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        paths = [folder / str(index) for index in range(len(job.file_names))]
        for index, path in enumerate(paths):
            pieces = _chunks(job).filter(file=index).values_list("data", flat=True)
            with path.open("wb") as file:
                file.writelines(pieces.iterator(chunk_size=1))
        check(job, paths, lambda state, share: None)
    finally:
        shutil.rmtree(folder)


def start_from_disk(shop: Shop, paths: Sequence[Path], **options: Any) -> ImportJob:
    """A job whose files only this process can read, so that no other tries again after it is killed."""
    return create(shop, [path.name for path in paths], state=State.CHECKING, attempts=_FROM_DISK, **options)


def shops_with_jobs(*states: str) -> list[Shop]:
    with across_shops():
        return list(Shop.objects.filter(pk__in=ImportJob.objects.filter(state__in=states).values("shop")))


def expire() -> None:
    """Uploads may hold cost prices, so they are kept only while someone might still confirm them."""
    with across_shops():
        old = ImportJob.objects.filter(created_at__lt=timezone.now() - _KEPT_FOR)
        old.filter(state__in=(State.UPLOADING, State.CHECKED)).update(state=State.CANCELLED)
        _discard(ImportChunk.objects.filter(job__in=old.filter(state__in=(State.FAILED, State.CANCELLED))))
