"""The files of one index, and when each may go.

current             a link to the present generation, replaced atomically
generations/STAMP   a manifest, named by the microsecond at which it became the present one
segments/NAME
leases/STAMP-NAME   holds a generation until the lease's modification time
drafts/             segments being written
"""

import os
import secrets
import time
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from filelock import FileLock

from config import limits
from search.engine.manifest import Entry, encode_manifest, read_manifest
from search.engine.segment import Damaged

_MICROSECONDS = 1_000_000


class Directory:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.generations, self.segments = path / "generations", path / "segments"
        self.leases, self.drafts = path / "leases", path / "drafts"
        self._current = str(path / "current")

    def create(self) -> None:
        for folder in (self.generations, self.segments, self.leases, self.drafts):
            folder.mkdir(parents=True, exist_ok=True)

    def lock(self, name: str = "manifest", wait: bool = True) -> FileLock:
        """The manifest's lock guards every change, except to drafts, and is only held briefly."""
        return FileLock(self.path / f"{name}.lock", blocking=wait, poll_interval=0.002)

    def current(self) -> str:
        try:
            return os.readlink(self._current)  # noqa: PTH115 - on every search, where a Path costs more than the call
        except OSError as error:  # a copy may have made a file of the link
            raise Damaged("No generation is the present one") from error

    def publish(self, entries: list[Entry], drafts: dict[str, Path]) -> None:
        for name, draft in drafts.items():
            draft.replace(self.segments / name)
        stamp = time.time_ns() // 1000
        with suppress(Damaged, ValueError):
            stamp = max(stamp, int(self.current()) + 1)  # clocks get set back
        with (self.generations / str(stamp)).open("wb") as file:
            file.write(encode_manifest(entries))
            file.flush()
            os.fsync(file.fileno())
        link = self.path / "next"
        link.unlink(missing_ok=True)
        link.symlink_to(str(stamp))
        link.replace(self._current)
        # If a power cut keeps the link and loses what it names, the index counts as damaged and is rebuilt.
        descriptor = os.open(self.path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)

    def open_leases(self) -> list[str]:
        """Also removes those that have run out."""
        self.create()
        for lease in list(self.leases.iterdir()):
            if not self.is_leased(lease.name):
                lease.unlink(missing_ok=True)
        return [lease.name for lease in self.leases.iterdir()]

    def lease(self, seconds: float) -> str:
        token = f"{self.current()}-{secrets.token_hex(8)}"
        (self.leases / token).touch()
        os.utime(self.leases / token, (0, time.time() + seconds))
        return token

    def is_leased(self, token: str) -> bool:
        try:
            return (self.leases / token).stat().st_mtime > time.time()
        except FileNotFoundError:
            return False

    def collect_garbage(self) -> bool:
        """Keeps the present generation, leased ones, and recent ones within a budget. Says if any old one is left."""
        with self.lock():
            current = self.current()
            held = {current, *(lease.partition("-")[0] for lease in self.open_leases())}
            files = _files(self.generations / current).copy()
            budget, horizon = limits.SNAPSHOT_BYTES, (time.time() - limits.SNAPSHOT_SECONDS) * _MICROSECONDS
            replaced_at, left = int(current), False
            for stamp in sorted(
                (path.name for path in self.generations.iterdir() if path.name.isdigit()), key=int, reverse=True
            ):
                if stamp == current:
                    continue
                own = {}
                if stamp in held or (int(stamp) < replaced_at and replaced_at > horizon and budget > 0):
                    with suppress(Damaged):
                        own = _files(self.generations / stamp)
                    budget -= sum(size for name, size in own.items() if name not in files)
                if own and (stamp in held or budget >= 0):
                    files |= own
                    left = True
                else:
                    (self.generations / stamp).unlink()
                replaced_at = min(replaced_at, int(stamp))
            for segment in self.segments.iterdir():
                if segment.name not in files:
                    segment.unlink()
            return left


@lru_cache(maxsize=8192)
def _files(manifest: Path) -> dict[str, int]:
    """The size of each file that a generation needs."""
    sizes = {entry.file.name: entry.file.size for entry in read_manifest(manifest)}
    return {manifest.name: manifest.stat().st_size, **sizes}
