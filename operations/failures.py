"""The answer to a request that no view answered, in the shape that the path's clients expect."""

import errno
import logging

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from config import limits
from config.api import error_body, json_response
from config.errors import Forbidden, NotFound, RateLimited, Refusal, TooLarge, Unavailable
from search.es.responses import es_error

logger = logging.getLogger(__name__)


class InternalError(Refusal):
    status = 500
    code = "internal_error"


def expected_refusal(error: Exception) -> Refusal | None:
    """What to tell the caller about an error that is no fault in the code."""
    if isinstance(error, Refusal):
        return error
    if isinstance(error, RequestDataTooBig):
        return TooLarge(f"The body is over {limits.BODY_BYTES // limits.MB} MB. Send it in parts.", "body")
    disk_is_full = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
    indexes = f"{settings.DATA_DIR}/indexes/"
    index_was_deleted = isinstance(error, FileNotFoundError) and str(error.filename).startswith(indexes)
    if disk_is_full or index_was_deleted or isinstance(error, OperationalError | InterfaceError):
        logger.error("Storage is unavailable: %s", error)
        return Unavailable(_("The server cannot use its database or disk just now. Try again shortly."))
    return None


def refusal_response(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    path, status = request.path_info, refusal.status
    if path.startswith("/es/"):
        return es_error(refusal)
    if path.startswith("/1/"):
        return json_response({"message": refusal.message, "status": status}, status)
    if path.startswith(("/api/", "/healthz", "/metrics")):
        return json_response(error_body(refusal.code, refusal.message, refusal.field), status)
    return HttpResponse(render_to_string("failure.html", {"refusal": refusal}), status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    refusal = expected_refusal(exception) or Refusal(_("The request is malformed, or has too many parameters."))
    return refusal_response(request, refusal)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal_response(request, Forbidden(_("Your role does not allow this. Ask one of the shop's owners.")))


def locked_out(request: HttpRequest, *_attempt: object) -> HttpResponse:
    message = _("Too many failed sign-ins. Try again in %(minutes)d minutes.")
    response = refusal_response(request, RateLimited(message % {"minutes": limits.LOGIN_LOCKOUT_MINUTES}))
    response["Retry-After"] = limits.LOGIN_LOCKOUT_MINUTES * 60
    return response


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path_info.startswith("/api/"):
        return refusal_response(request, NotFound("No such path. See /api/docs; paths have no trailing slash."))
    return refusal_response(request, NotFound(_("There is nothing at this address.")))


def server_error(request: HttpRequest) -> HttpResponse:
    return refusal_response(request, InternalError(_("Something went wrong on the server. Its log has the cause.")))
