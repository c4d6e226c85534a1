"""Django's WSGI handler, less the work that a search does not need."""

import gc
import sys
import threading
from collections.abc import Iterable
from functools import cache
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from django.core.handlers.wsgi import WSGIHandler, WSGIRequest
from django.db import connections
from django.urls import get_resolver

from operations.gateway import DIRECT_PATHS
from operations.memory import tune_allocator
from search.engine.warm import warm_up
from search.storefront.rendering import compile_templates
from search.text.analysers import STEMS
from search.text.highlight import highlight_all

_SWITCH_SECONDS = 0.0005  # a write waits for the interpreter after each statement, and holds up other writers meanwhile


class _ThreadState(threading.local):
    def __init__(self) -> None:
        self.connection = connections["default"]


class Handler(WSGIHandler):
    """On the direct paths, does by hand the one useful thing that Django's request signals do."""

    _middleware_chain: Any

    def __init__(self) -> None:
        super().__init__()
        self._thread = _ThreadState()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:  # type: ignore[override]
        if not environ["PATH_INFO"].startswith(DIRECT_PATHS):
            return super().__call__(environ, start_response)
        # No round trip: this drops a connection that failed, and has the next query, if any comes, check it first.
        self._thread.connection.close_if_unusable_or_obsolete()
        request = WSGIRequest(environ)
        response = self._middleware_chain(request)
        request.close()
        cookies = [("Set-Cookie", cookie.OutputString()) for cookie in response.cookies.values()]
        start_response(f"{response.status_code} {response.reason_phrase}", [*response.items(), *cookies])
        # Granian writes a list at once, with its length. Anything else goes out in chunks, across threads.
        return response if response.streaming else [response.content]


@cache
def warm_handler() -> Handler:
    """Loads all that a first request would wait for. `serve` calls it before forking, so that processes share it."""
    tune_allocator()
    sys.setswitchinterval(_SWITCH_SECONDS)
    handler = Handler()
    get_resolver().reverse_dict  # noqa: B018
    warm_up()
    compile_templates()
    highlight_all(["warm"], STEMS, ["warm"])
    gc.collect()
    # Collections then skip all of this, so they are short and leave the shared pages untouched.
    gc.freeze()
    return handler
