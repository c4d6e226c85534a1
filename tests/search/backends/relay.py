"""A TCP relay in front of a real node, so that a test can take the cluster away and bring it back."""

import socket
import threading
from contextlib import suppress
from urllib.parse import urlsplit

from tests.support.services import free_port


class Relay:
    def __init__(self, url):
        self._target = urlsplit(url).hostname, urlsplit(url).port
        self._port = free_port()
        self._sockets = []
        self.url = f"http://127.0.0.1:{self._port}"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        listener = socket.create_server(("127.0.0.1", self._port))
        self._sockets.append(listener)
        threading.Thread(target=self._accept, args=(listener,), daemon=True).start()

    def stop(self):
        while self._sockets:
            with self._sockets.pop(0) as each, suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def _accept(self, listener):
        with suppress(OSError):
            while True:
                ends = listener.accept()[0], socket.create_connection(self._target)
                self._sockets += ends
                for direction in (ends, ends[::-1]):
                    threading.Thread(target=_copy, args=direction, daemon=True).start()


def _copy(source, sink):
    with suppress(OSError):
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while data := source.recv(65536):
            sink.sendall(data)
        sink.shutdown(socket.SHUT_WR)
