"""A file's bytes as text."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, AnyStr

from charset_normalizer import from_bytes
from django.utils.translation import gettext

from config import limits
from config.errors import Refusal, TooLarge

_BLOCK_BYTES = 128 * 1024


@dataclass
class Source:
    path: Path
    name: str
    code_page: str  # what Windows saves in, where the shop is
    share_read: Callable[[], float] = float

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with self.path.open("rb", buffering=_BLOCK_BYTES) as file:
            earlier, size = self.share_read, self.path.stat().st_size
            self.share_read = lambda: 1.0 if file.closed else file.tell() / max(size, 1)
            try:
                yield file
            finally:
                self.share_read = earlier

    @contextmanager
    def open_text(self, encoding: str) -> Iterator[IO[str]]:
        with self.open() as file:
            try:
                yield io.TextIOWrapper(file, "utf_8_sig" if encoding == "utf_8" else encoding, newline="")
            except UnicodeError:
                raise Refusal(
                    gettext("Part of the file is in another encoding than the rest. Save it as UTF-8.")
                ) from None

    def count(self, marker: bytes) -> int:
        total, tail = 0, b""
        with self.open() as file:
            for block in _blocks(file):
                total += (tail + block).count(marker)
                tail = block[len(block) - len(marker) + 1 :]  # a marker may lie across two blocks
        return total

    def encoding(self) -> str:
        with self.open() as file:
            sample = next((block for block in _blocks(file) if not block.isascii() or b"\0" in block), b"")
        # A full block may end inside a character. Dropping pairs keeps UTF-16 aligned.
        end = len(sample)
        while len(sample) == _BLOCK_BYTES and end > 2 and sample[end - 1] > 127:
            end -= 2
        # UTF-16 is full of NULs. Between the others the library's scores mislead: what is valid UTF-8 is UTF-8.
        pages = ["utf_16", "utf_16_le"] if sample.count(0) * 10 > len(sample) else ["utf_8", self.code_page]
        matches = from_bytes(sample[:end], threshold=float("inf"), cp_isolation=pages, preemptive_behaviour=False)
        possible = {encoding for match in matches for encoding in match.could_be_from_charset}
        if not (encoding := next((page for page in pages if page in possible), None)):
            raise Refusal(gettext("This is not text that we can read. Save it as CSV UTF-8, xlsx, JSON or XML."))
        return encoding


def _blocks(file: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(file.read, _BLOCK_BYTES), b"")


def source_for(path: Path, name: str, language: str) -> Source:
    return Source(path, name, "cp1258" if language == "vi" else "cp1252")


def bounded_lines(file: IO[AnyStr]) -> Iterator[AnyStr]:
    while line := file.readline(limits.BODY_BYTES):
        if len(line) == limits.BODY_BYTES:
            raise TooLarge(
                gettext("One line is over {limit} MB. Put each entry on its own line.").format(
                    limit=limits.BODY_BYTES // limits.MB
                )
            )
        yield line
