"""Import jobs over REST."""

import shutil
import tempfile
import time
from contextlib import ExitStack
from typing import Any
from uuid import UUID

from django.conf import settings
from django.core.files import File
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from config import limits
from config.api import error_body
from config.celery import wake
from config.errors import NotFound, Refusal
from products.api.products import CatalogueView
from products.api.serializers import (
    ImportOptionsSerializer,
    ImportSerializer,
    UploadSerializer,
    WaitSerializer,
    checked,
)
from products.importers import jobs
from products.importers.applying import finish_import
from products.importers.formats import check_size
from products.importers.targets import check_mapping, structured
from products.models import ImportJob
from products.tasks import run_imports
from tenants.scope import shop_scope

_TOO_LATE = OpenApiResponse(description="The job is not in a status that allows this.")


def _job_json(job: ImportJob) -> dict[str, Any]:
    report = jobs.report_json(jobs.report_of(job))
    # To a caller, `checked` means "waiting for you".
    status = ImportJob.State.CHECKING if job.state == ImportJob.State.CHECKED and jobs.is_busy(job) else job.state
    return {"id": job.pk, "status": status, "percent": job.percent, "created_at": job.created_at, **report}


def _settled(job: ImportJob) -> ImportJob:
    deadline = time.monotonic() + limits.WAIT_SECONDS
    while jobs.is_busy(job := jobs.refreshed(job)) and time.monotonic() < deadline:
        time.sleep(0.1)
    return job


@extend_schema(tags=["imports"])
class ImportsView(CatalogueView):
    parser_classes = (MultiPartParser,)

    @extend_schema(
        operation_id="imports_start",
        parameters=[ImportOptionsSerializer],
        request={"multipart/form-data": UploadSerializer, "application/octet-stream": OpenApiTypes.BINARY},
        responses={
            202: ImportSerializer,
            409: OpenApiResponse(description="`replace` would delete over a fifth of the catalogue. Add `confirm`."),
        },
    )
    def post(self, request: Request, slug: str) -> Response:
        """Start an import of the `file` parts, or of the body itself. Follow it at the `Location`."""
        check_size(int(length) if (length := request.META.get("CONTENT_LENGTH", "")).isdecimal() else 0)
        is_form = request.content_type.startswith("multipart/")
        options = checked(
            ImportOptionsSerializer, request.query_params.dict() | (request.POST.dict() if is_form else {})
        )
        try:
            options["mapping"] = check_mapping(structured(options["mapping"]))
        except Refusal as refusal:
            raise Refusal(f"mapping: {refusal.message}", "mapping") from None
        options["confirmed"] = options.pop("confirm")
        # A caller can only be told of a 409 if the check is made before the answer.
        may_conflict = options["replace"] and not (options["confirmed"] or options["dry_run"])
        waits = options.pop("wait") or may_conflict
        with ExitStack() as stack:
            files = [file for _, named in request.FILES.lists() for file in named] if is_form else _body(request, stack)
            job = jobs.upload(self.shop, files, **options)
            is_small = sum(file.size or 0 for file in files) <= limits.BODY_BYTES
        if waits and is_small:
            jobs.run_uploads(self.shop)
        else:
            wake(run_imports, self.shop.pk)
        job = _settled(job) if waits else job
        location = f"{request.path}/{job.pk}"
        if may_conflict and job.state == ImportJob.State.CHECKED and not jobs.is_busy(job):
            message = (
                f"{jobs.confirmation_needed(jobs.report_of(job))} Add confirm=true, or POST to {location}/confirm."
            )
            return Response(error_body("needs_confirmation", message, "confirm"), 409, headers={"Location": location})
        return Response(_job_json(job), 202, headers={"Location": location})


def _body(request: Request, stack: ExitStack) -> list["File[bytes]"]:
    copy = stack.enter_context(tempfile.TemporaryFile(dir=settings.DATA_DIR))  # noqa: SIM115
    shutil.copyfileobj(request._request, copy)
    if not copy.tell():
        raise Refusal("Send the file as the body, or as a multipart part named 'file'.", "file")
    file = File(copy, "upload")
    file.size = copy.tell()
    return [file]


class JobView(CatalogueView):
    def job(self, job_id: UUID) -> ImportJob:
        with shop_scope(self.shop):
            job: ImportJob | None = ImportJob.objects.filter(pk=job_id).first()
        if job is None:
            raise NotFound("This shop has no such import. Check its id.", "id")
        return job


@extend_schema(tags=["imports"])
class ImportView(JobView):
    @extend_schema(operation_id="imports_get", responses=ImportSerializer)
    def get(self, request: Request, slug: str, id: UUID) -> Response:
        """Follow an import. It ends as `done`, `failed` or `cancelled`, and waits to be confirmed as `checked`."""
        return Response(_job_json(self.job(id)))

    @extend_schema(operation_id="imports_cancel", responses={204: None, 409: _TOO_LATE})
    def delete(self, request: Request, slug: str, id: UUID) -> Response:
        """Cancel an import that has not begun to be saved."""
        jobs.cancel(self.job(id))
        return Response(status=204)


@extend_schema(tags=["imports"])
class ConfirmImportView(JobView):
    @extend_schema(
        operation_id="imports_confirm",
        parameters=[WaitSerializer],
        request=None,
        responses={202: ImportSerializer, 409: _TOO_LATE},
    )
    def post(self, request: Request, slug: str, id: UUID) -> Response:
        """Save a checked import."""
        jobs.commit(job := self.job(id))
        if self.waits:
            finish_import(self.shop)
        else:
            wake(run_imports, self.shop.pk)
        return Response(_job_json(jobs.refreshed(job)), 202)
