"""The backend contract on our own engine: an index is a directory that any process may open."""

import os
import re
import secrets
import shutil
import time
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Lock
from weakref import WeakValueDictionary

import numpy as np
from filelock import Timeout

from config import limits
from config.errors import RateLimited
from search.backends.contract import IndexUnusable, SnapshotGone
from search.engine.building import build_segments
from search.engine.directory import Directory
from search.engine.layout import ID_COLUMN, Array
from search.engine.manifest import Entry, read_manifest
from search.engine.merging import choose_merge
from search.engine.segment import Damaged, Segment, SegmentFile, write_segment
from search.engine.snapshot import LiveSegment, Snapshot
from search.query.document import Document

_TOKEN = re.compile(r"(\d{1,20})(-[0-9a-f]{16})?", re.ASCII)
_OLD_SNAPSHOTS = 4
_GONE = "That view of the index has expired. Start again without it."


class EmbeddedIndex:
    def __init__(self, path: Path) -> None:
        self._directory = Directory(path)
        self._present: Snapshot | None = None
        self._old: OrderedDict[str, Snapshot] = OrderedDict()
        self._segments: WeakValueDictionary[str, Segment] = WeakValueDictionary()
        self._opening = Lock()

    def reader(self, token: str | None = None) -> Snapshot:
        present = self._present_snapshot()
        if token is None or token == present.token:
            return present
        named = _TOKEN.fullmatch(token)
        if not named or (named[2] and not self._directory.is_leased(token)):
            raise SnapshotGone(_GONE)
        return present if named[1] == present.token else self._old_snapshot(named[1])

    def _present_snapshot(self) -> Snapshot:
        stamp = None
        while True:
            tried = stamp
            try:
                stamp, present = self._directory.current(), self._present
                if present is None or present.token != stamp:
                    with self._opening:
                        present = self._present
                        if present is None or present.token != stamp:
                            present = self._present = self._open(stamp)
                            self._old.clear()  # their files may have been deleted
                return present
            except (FileNotFoundError, Damaged) as error:
                if stamp == tried:  # otherwise a writer may have replaced the generation while it was being opened
                    raise IndexUnusable("The shop's index is being rebuilt. Try again in a moment.") from error

    def _old_snapshot(self, stamp: str) -> Snapshot:
        with self._opening:
            try:
                (self._directory.generations / stamp).stat()  # so that every process lets it go at the same time
                snapshot = self._old[stamp] = self._old.pop(stamp) if stamp in self._old else self._open(stamp)
            except (FileNotFoundError, Damaged):
                raise SnapshotGone(_GONE) from None
            if len(self._old) > _OLD_SNAPSHOTS:
                self._old.popitem(last=False)
            return snapshot

    def _open(self, stamp: str) -> Snapshot:
        entries = read_manifest(self._directory.generations / stamp)
        return Snapshot(stamp, [entry.opened(self._segment(entry.file)) for entry in entries])

    def _segment(self, file: SegmentFile) -> Segment:
        return self._segments.get(file.name) or self._segments.setdefault(
            file.name, Segment(self._directory.segments / file.name, file)
        )

    def open_pit(self, seconds: float) -> str:
        self._present_snapshot()
        with self._directory.lock():
            if len(self._directory.open_leases()) >= limits.OPEN_PITS:
                raise RateLimited(
                    f"The shop has {limits.OPEN_PITS} open points in time. Close some, or let them expire."
                )
            return self._directory.lease(seconds)

    def extend_pit(self, token: str, seconds: float) -> None:
        if not self._is_pit(token):
            raise SnapshotGone(_GONE)
        with suppress(FileNotFoundError):
            lease = self._directory.leases / token
            os.utime(lease, (0, max(lease.stat().st_mtime, time.time() + seconds)))

    def close_pit(self, token: str) -> bool:
        if was_open := self._is_pit(token):
            (self._directory.leases / token).unlink(missing_ok=True)
        return was_open

    def _is_pit(self, token: str) -> bool:
        return bool(_TOKEN.fullmatch(token)) and self._directory.is_leased(token)

    def apply(self, documents: Iterable[Document], deleted_ids: Sequence[int]) -> None:
        self._present_snapshot()
        written, drafts = self._write("write", documents)
        replaced = np.concatenate([deleted_ids, *(segment.products.columns[ID_COLUMN] for _, segment in written)])
        with self._directory.lock():
            kept = [entry.without(segment, replaced) for entry, segment in self._entries()]
            self._publish([*kept, *(entry for entry, _ in written)], drafts)

    def rebuild(self, documents: Iterable[Document]) -> None:
        written, drafts = self._write("write", documents)
        with self._directory.lock():
            self._publish([entry for entry, _ in written], drafts)
        self._directory.collect_garbage()

    def maintain(self) -> None:
        """Small merges have a lane of their own, so that segments do not pile up behind a large one."""
        for lane, largest in (("small-merge", limits.SEGMENT_DOCUMENTS // 64), ("merge", limits.SEGMENT_DOCUMENTS)):
            with suppress(Timeout), self._directory.lock(lane, wait=False):
                while sources := choose_merge([entry for entry, _ in self._entries() if entry.live_count <= largest]):
                    self._merge(lane, sources)
        self._directory.collect_garbage()

    def _merge(self, lane: str, sources: list[Entry]) -> None:
        before = [entry.opened(self._segment(entry.file)) for entry in sources]
        written, drafts = self._write(lane, Snapshot("", before).documents())
        with self._directory.lock():
            now = {entry.file.name: entry for entry, _ in self._entries()}
            after = [now.pop(entry.file.name, None) for entry in sources]
            if None in after:  # rebuilt, emptied or merged by another meanwhile
                _discard(drafts.values())
                return
            pairs = zip(before, after, strict=True)
            deleted = np.concatenate([_lost(old, new.opened(old.segment)) for old, new in pairs if new])
            self._publish([*now.values(), *(entry.without(segment, deleted) for entry, segment in written)], drafts)

    def _entries(self) -> list[tuple[Entry, Segment]]:
        snapshot = self._present_snapshot()
        entries = read_manifest(self._directory.generations / snapshot.token)
        return [(entry, each.segment) for entry, each in zip(entries, snapshot.segments, strict=True)]

    def _write(self, lane: str, documents: Iterable[Document]) -> tuple[list[tuple[Entry, Segment]], dict[str, Path]]:
        """One writer uses a lane at a time, so whatever is in it was left by one that died."""
        self._directory.create()
        _discard(self._directory.drafts.glob(f"{lane}.*"))
        written, drafts = [], {}
        try:
            for parts in build_segments(documents):
                name = secrets.token_hex(8)
                draft = drafts[name] = self._directory.drafts / f"{lane}.{name}"
                file = write_segment(draft, name, parts)
                del parts
                segment = self._segments[name] = Segment(draft, file)
                written.append((Entry.of(file, segment), segment))
        except BaseException:
            _discard(drafts.values())  # the disk may be full
            raise
        return written, drafts

    def _publish(self, entries: list[Entry], drafts: dict[str, Path]) -> None:
        self._directory.publish([entry for entry in entries if entry.live_count], drafts)
        self._present_snapshot()

    def verify(self) -> None:
        """Reads the files again, since this process may have opened them before they were damaged."""
        EmbeddedIndex(self._directory.path).reader()

    def documents(self) -> Iterator[Document]:
        return self._present_snapshot().documents()

    def size_in_bytes(self) -> int:
        """Of the present generation, without opening it."""
        with suppress(FileNotFoundError, Damaged):
            return sum(
                entry.file.size for entry in read_manifest(self._directory.generations / self._directory.current())
            )
        return 0

    def drop(self) -> None:
        shutil.rmtree(self._directory.path, ignore_errors=True)
        self._present = None


def _lost(before: LiveSegment, after: LiveSegment) -> Array:
    products = before.segment.products
    return products.columns[ID_COLUMN][products.mask_of(before.bits ^ after.bits)]  # type: ignore[no-any-return]


def _discard(paths: Iterable[Path]) -> None:
    for path in paths:
        path.unlink(missing_ok=True)
