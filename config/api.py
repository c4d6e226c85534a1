"""What every JSON endpoint shares: encoding, decoding and the shape of an error."""

from collections.abc import Iterable, Mapping
from typing import IO, Any

import msgspec
from django.http import HttpResponse
from rest_framework import exceptions, negotiation, parsers, renderers
from rest_framework.request import Request
from rest_framework.response import Response

from config import limits
from config.errors import Refusal, TooLarge

encode_json = msgspec.json.Encoder(decimal_format="number", enc_hook=str).encode


def json_response(data: Any, status: int = 200) -> HttpResponse:
    """For the search path, where DRF's `Response` and its deferred rendering are a cost worth saving."""
    return HttpResponse(encode_json(data), content_type="application/json", status=status, charset="utf-8")


def decode_json(body: bytes) -> Any:
    try:
        return msgspec.json.decode(body)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Refusal(f"Send the body as JSON in UTF-8 ({error}).", "body", "invalid_json") from None


class JSONRenderer(renderers.BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(self, data: Any, accepted_media_type: str | None = None, renderer_context: Any = None) -> bytes:
        return b"" if data is None else encode_json(data)


class JSONParser(parsers.BaseParser):
    media_type = "application/json"

    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> Any:
        body = stream.read(limits.BODY_BYTES + 1)
        if len(body) > limits.BODY_BYTES:
            raise TooLarge(f"The body is over {limits.BODY_BYTES // limits.MB} MB. Send it in parts.", "body")
        return decode_json(body)


class AlwaysJSON(negotiation.DefaultContentNegotiation):
    """Answers in JSON whatever `Accept` says, since there is nothing else to offer."""

    def select_renderer(
        self, request: Request, renderers: Iterable[renderers.BaseRenderer], format_suffix: str | None = None
    ) -> tuple[renderers.BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type


def error_body(code: str, message: str, field: str | None = None) -> dict[str, Any]:
    return {"error": {"code": code, "message": message, "field": field}}


def error_response(error: Exception, context: Mapping[str, Any]) -> Response | None:
    from rest_framework import views  # importing it loads this module's classes by name

    if isinstance(error, Refusal):
        return Response(error_body(error.code, error.message, error.field), error.status)
    response = views.exception_handler(error, dict(context))
    if response is None:
        return None
    if isinstance(error, exceptions.ValidationError):
        response.data = error_body("invalid", *_first_problem(error.detail))
    else:
        response.data = error_body(response.data["detail"].code, str(response.data["detail"]))
    return response


def _first_problem(detail: Any, path: str = "") -> tuple[str, str | None]:
    if isinstance(detail, str):
        return (f"{path}: {detail}" if path else str(detail)), path or None
    key, inner = next(item for item in (detail.items() if isinstance(detail, dict) else enumerate(detail)) if item[1])
    if (isinstance(inner, str) and isinstance(key, int)) or key == "non_field_errors":
        return _first_problem(inner, path)
    return _first_problem(inner, f"{path}.{key}" if path else str(key))
