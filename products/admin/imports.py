"""Imports in the admin: upload, review the columns and the effect, confirm, follow."""

import io
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _
from unfold.decorators import display

from config import limits
from config.celery import wake
from config.errors import Refusal
from products.admin.base import OneShopAdmin, money
from products.exporting import write_csv
from products.importers import jobs
from products.importers.report import Report
from products.importers.targets import LABELS, check_mapping
from products.models import ImportJob
from products.tasks import run_imports
from products.validation import line, several
from tenants.access import Role

State = ImportJob.State
_SHOWN_PROBLEMS = 30
_LAYOUTS = {
    "plain": _("Plain sheet"),
    "shelfrank": "Shelfrank",
    "shopify": "Shopify",
    "woocommerce": "WooCommerce",
    "magento": "Magento",
    "google": "Google Merchant",
    "kiotviet": "KiotViet",
    "shopee": "Shopee",
}


@admin.register(ImportJob)
class ImportAdmin(OneShopAdmin):
    # A report quotes the columns that are not imported, such as cost prices.
    view_role = Role.EDITOR
    list_display = ("files", "created_at", "state_shown", "outcome")
    ordering = ("-created_at",)
    list_per_page = 20
    actions = None
    change_list_template = "products/imports.html"

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    @admin.display(description=_("files"))
    def files(self, job: ImportJob) -> str:
        return str(job)

    @display(description=_("state"), label={State.DONE: "success", State.FAILED: "danger", State.CHECKED: "warning"})  # type: ignore[untyped-decorator]
    def state_shown(self, job: ImportJob) -> tuple[str, str]:
        return job.state, job.get_state_display()

    @admin.display(description=_("outcome"))
    def outcome(self, job: ImportJob) -> str | None:
        if job.state == State.FAILED:
            return str(_("Errors: %(error_count)d") % job.report)
        done = _("%(created)d created, %(updated)d changed, %(deleted)d deleted")
        return done % job.report if job.state == State.DONE else None

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponseBase:
        shop = self.shop_of(request, Role.EDITOR)
        context = {"title": _("Import products"), "shop": shop, "most_files": limits.IMPORT_FILES}
        if request.method == "POST":
            try:
                job = jobs.upload(
                    shop,
                    request.FILES.getlist("file"),
                    dry_run=True,
                    language=get_language(),
                    replace="replace" in request.POST,
                )
            except Refusal as refusal:
                return self._page(request, "upload", context, refusal)
            wake(run_imports, shop.pk)
            return redirect("admin:products_importjob_change", job.pk)
        return self._page(request, "upload", context)

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponseBase:
        job: ImportJob = self.get_object(request, object_id)
        if not self.has_change_permission(request, job):
            raise PermissionDenied
        report = jobs.report_of(job)
        if "problems" in request.GET:
            return _problems_file(report)
        if request.method == "POST":
            try:
                _act(request, job, report)
            except Refusal as refusal:
                return self._page(request, "job", _job_context(job, report), refusal)
            wake(run_imports, job.shop_id)
            return redirect(request.path)
        return self._page(request, "job", _job_context(job, report))

    def _page(
        self, request: HttpRequest, name: str, context: dict[str, Any], refusal: Refusal | None = None
    ) -> TemplateResponse:
        context = self.admin_site.each_context(request) | context | {"opts": self.opts, "refusal": refusal}
        return TemplateResponse(request, f"products/{name}.html", context, status=refusal.status if refusal else 200)


def _act(request: HttpRequest, job: ImportJob, report: Report) -> None:
    match request.POST.get("do"):
        case "cancel":
            jobs.cancel(job)
        case "confirm":
            if report.needs_confirmation and "sure" not in request.POST:
                raise Refusal(str(_("Tick the box to confirm that these products may be deleted.")), "sure")
            jobs.commit(job)
        case "skip":
            jobs.check_again(job, skip_invalid=True)
        case _:
            mapping = dict(job.mapping)
            for place, file in enumerate(report.files):
                targets = request.POST.getlist(f"targets-{place}")
                pairs = zip(file.columns, targets, strict=False)
                chosen = check_mapping({column.header: target for column, target in pairs if target != column.target})
                mapping |= chosen
                if "remember" in request.POST:
                    here = {
                        column.header: mapping[column.header] for column in file.columns if column.header in mapping
                    }
                    jobs.save_mapping(job.shop, file.layout, here)
            jobs.check_again(job, mapping=mapping)


def _job_context(job: ImportJob, report: Report) -> dict[str, Any]:
    return {
        "title": str(job),
        "original": job,
        "job": job,
        "shop": job.shop,
        "report": report,
        "busy": jobs.is_busy(job),
        "adjustable": job.state in (State.CHECKED, State.FAILED) and jobs.has_upload(job),
        "files": [(file, _LAYOUTS[file.layout]) for file in report.files],
        "targets": LABELS,
        "counts": [
            (_("New"), report.created, report.examples.get("created")),
            (_("Changed"), report.updated, report.examples.get("updated")),
            (_("Unchanged"), report.unchanged, []),
            (_("Deleted"), report.deleted, report.examples.get("deleted")),
        ],
        "preview": [
            (product, money(product["price"], job.shop), "; ".join(several(line, product["category"])))
            for product in report.preview
        ],
        "errors": report.errors[:_SHOWN_PROBLEMS],
        "warnings": report.warnings[:_SHOWN_PROBLEMS],
    }


def _problems_file(report: Report) -> HttpResponse:
    file = io.BytesIO()
    rows = [
        (kind, problem.file, problem.row, problem.column, problem.message)
        for kind, problems in (("error", report.errors), ("warning", report.warnings))
        for problem in problems
    ]
    write_csv([("kind", "file", "row", "column", "message"), *rows], file)
    headers = {"Content-Disposition": 'attachment; filename="import-problems.csv"'}
    return HttpResponse(file.getvalue(), content_type="text/csv; charset=utf-8", headers=headers)
