"""The errors that a user can act on. Each interface renders them in its own shape."""


class Refusal(Exception):
    """A request that changed nothing. The message says what is wrong and how to fix it."""

    status = 400
    code = "invalid"

    def __init__(self, message: str, field: str | None = None, code: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.field = field
        self.code = code or self.code


class Unauthenticated(Refusal):
    status = 401
    code = "unauthenticated"


class Forbidden(Refusal):
    status = 403
    code = "forbidden"


class NotFound(Refusal):
    status = 404
    code = "not_found"


class Conflict(Refusal):
    status = 409
    code = "conflict"


class TooLarge(Refusal):
    status = 413
    code = "too_large"


class RateLimited(Refusal):
    status = 429
    code = "rate_limited"


class Unavailable(Refusal):
    """The request is fine, and is worth repeating shortly."""

    status = 503
    code = "unavailable"
