"""What the OpenAPI description says of every endpoint, so that no view has to repeat it."""

from typing import Any

_ERROR = {
    "type": "object",
    "required": ["error"],
    "properties": {
        "error": {
            "type": "object",
            "required": ["code", "message", "field"],
            "properties": {
                "code": {"type": "string"},
                "message": {"type": "string", "description": "What is wrong, and how to fix it."},
                "field": {"type": "string", "nullable": True},
            },
        }
    },
}
_REFUSALS = {
    "400": "A parameter or the body is invalid. Nothing has changed.",
    "401": "The key is missing, unknown or revoked.",
    "403": "The key may not do this, or the shop is suspended.",
    "404": "There is no such thing.",
    "429": "Over the rate limit. Repeat after `Retry-After` seconds.",
    "503": "The database, disk or index is unavailable. Repeat after `Retry-After` seconds.",
}
_BODY_REFUSALS = {"413": "The body is too large.", "415": "The body's `Content-Type` is not one of those listed."}


def only_the_rest_api(endpoints: list[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
    """/es/ and /1/ follow other products' protocols."""
    return [endpoint for endpoint in endpoints if endpoint[0].startswith("/api/v1/")]


def describe_every_operation(result: dict[str, Any], **_: object) -> dict[str, Any]:
    components = result.setdefault("components", {})
    components.setdefault("schemas", {})["Error"] = _ERROR
    components["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
    for operations in result["paths"].values():
        for operation in operations.values():
            operation["security"] = [{"key": []}]
            operation["tags"] = [tag.capitalize() for tag in operation["tags"]]
            if "summary" not in operation:
                first_sentence, _stop, operation["description"] = operation.get("description", "").partition(".")
                operation["summary"] = first_sentence
            refusals = _REFUSALS | (_BODY_REFUSALS if "requestBody" in operation else {})
            for status, description in refusals.items():
                operation["responses"].setdefault(status, {"description": description})
            # A view lists a refusal of its own with a description alone.
            for status, response in operation["responses"].items():
                if status >= "400":
                    response["content"] = content
    return result
