"""Answers and errors in the shape, and with the headers, that Elasticsearch's clients expect."""

from django.http import HttpResponse

from config.api import json_response
from config.errors import Refusal
from search.backends.contract import SnapshotGone
from search.dsl.options import Illegal, Json, Malformed

_TYPES_BY_CODE = {
    Malformed.code: Malformed.code,
    SnapshotGone.code: "search_context_missing_exception",
    "invalid_json": "x_content_parse_exception",
    "too_many_clauses": "too_many_clauses",
}
_TYPES_BY_STATUS = {
    401: "security_exception",
    403: "security_exception",
    404: "resource_not_found_exception",
    429: "es_rejected_execution_exception",
    500: "exception",
    503: "no_shard_available_action_exception",
}


def es_response(body: Json, status: int = 200) -> HttpResponse:
    # opensearch-py rejects Elasticsearch's own media type, and the official client requires the product header.
    response = json_response(body, status)
    response["X-Elastic-Product"] = "Elasticsearch"
    return response


def es_error(refusal: Refusal) -> HttpResponse:
    kind = _TYPES_BY_CODE.get(refusal.code) or _TYPES_BY_STATUS.get(refusal.status, Illegal.code)
    cause = {"type": kind, "reason": refusal.message}
    return es_response({"error": {"root_cause": [cause], **cause}, "status": refusal.status}, refusal.status)
