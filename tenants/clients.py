"""Who is calling, as far as the network tells."""

from django.conf import settings
from django.http import HttpRequest


def client_address(request: HttpRequest) -> str:
    """The peer's address or, behind proxies, the one that the outermost of them saw."""
    if settings.PROXY_COUNT:
        # Each proxy appends its peer. Whatever comes before those entries, the client wrote.
        hops: list[str] = request.META.get("HTTP_X_FORWARDED_FOR", "").split(",")
        if address := hops[-min(settings.PROXY_COUNT, len(hops))].strip():
            return address[:45]
    return str(request.META.get("REMOTE_ADDR", ""))
