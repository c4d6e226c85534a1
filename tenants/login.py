"""Members sign in with their email address, in any case."""

from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import User
from django.http import HttpRequest


def attempted_account(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """What the lock-out counts failures against."""
    return str((credentials or request.POST).get("username", "")).strip().lower()[:150]


class EmailBackend(ModelBackend):
    def authenticate(
        self, request: HttpRequest | None, username: str | None = None, password: str | None = None, **kwargs: Any
    ) -> User | None:
        if username and not User.objects.filter(username=username).exists():
            username = username.lower()
        return super().authenticate(request, username, password, **kwargs)
