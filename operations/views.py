from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_LATEST

from config.api import json_response
from operations import metrics
from tenants.access import bearer_secret, operator_key
from tenants.models import Shop


@require_safe
def health(request: HttpRequest) -> HttpResponse:
    """A process listens only once its kernels are loaded, so the database is all that a search can still lack."""
    Shop.objects.exists()
    return json_response({"status": "ok"})


@require_safe
def prometheus_metrics(request: HttpRequest) -> HttpResponse:
    operator_key(request, bearer_secret(request))
    return HttpResponse(metrics.exposition(), content_type=CONTENT_TYPE_LATEST)
