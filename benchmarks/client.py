"""One lean, kept-alive HTTP client for every engine. A general one would cost as much as a fast search."""

import socket
from collections.abc import Mapping
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any, NamedTuple, TypeAlias
from urllib.parse import urlsplit

import msgspec

Json: TypeAlias = dict[str, Any]


class BenchmarkError(Exception):
    """The run cannot give honest figures."""


@dataclass(frozen=True)
class Call:
    """A request. `body` is sent as JSON unless it is bytes; an answer with another `status` ends the run."""

    method: str
    url: str
    body: object = None
    headers: Mapping[str, str] = field(default_factory=dict)
    status: int = 200

    def encoded(self) -> bytes:
        url = urlsplit(self.url)
        body = b"" if self.body is None else self.body
        payload = body if isinstance(body, bytes) else msgspec.json.encode(body)
        headers = {"Host": url.netloc}
        if self.method != "GET":
            headers |= {"Content-Type": "application/json", "Content-Length": str(len(payload))}
        lines = "".join(f"{name}: {value}\r\n" for name, value in {**headers, **self.headers}.items())
        return f"{self.method} {self.url.partition(url.netloc)[2] or '/'} HTTP/1.1\r\n{lines}\r\n".encode() + payload


class Answer(NamedTuple):
    status: int
    body: bytes
    seconds: float

    def json(self) -> Any:
        return msgspec.json.decode(self.body)


class Connection:
    def __init__(self, url: str) -> None:
        address = urlsplit(url)
        self._socket = socket.create_connection((address.hostname, address.port or 80))
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._stream = self._socket.makefile("rb", buffering=1 << 16)

    def __enter__(self) -> "Connection":
        return self

    def __exit__(self, *_: object) -> None:
        self._stream.close()
        self._socket.close()

    def send(self, call: Call) -> Answer:
        answer = self.exchange(call.encoded())
        if answer.status != call.status:
            raise BenchmarkError(f"{call.method} {call.url[:200]} gave {answer.status}: {answer.body[:500]!r}")
        return answer

    def exchange(self, request: bytes) -> Answer:
        """Times a request from its first byte out to the answer's last byte in."""
        started = perf_counter()
        self._socket.sendall(request)
        if not (status_line := self._stream.readline()):
            raise ConnectionError("The server closed the connection.")
        length, chunked = 0, False
        while line := self._stream.readline().rstrip().lower():
            if line.startswith(b"content-length:"):
                length = int(line.partition(b":")[2])
            elif line.startswith(b"transfer-encoding:"):
                chunked = True
        body = self._chunks() if chunked else self._stream.read(length)
        return Answer(int(status_line.split()[1]), body, perf_counter() - started)

    def _chunks(self) -> bytes:
        chunks = []
        while length := int(self._stream.readline(), 16):
            chunks.append(self._stream.read(length + 2)[:-2])
        self._stream.readline()
        return b"".join(chunks)


def send(call: Call) -> Answer:
    with Connection(call.url) as connection:
        return connection.send(call)


def status_of(url: str) -> int | None:
    """None while nothing listens."""
    try:
        with Connection(url) as connection:
            return connection.exchange(Call("GET", url).encoded()).status
    except ConnectionError:
        return None
