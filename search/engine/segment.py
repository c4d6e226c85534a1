"""A segment: one immutable, checksummed file of flat arrays."""

import mmap
import os
from collections.abc import Iterable
from pathlib import Path

import msgspec
import numpy as np
import xxhash

from search.engine.building import Sections
from search.engine.filter_cache import FilterCache
from search.engine.layout import ID_COLUMN, SECTIONS, Array, Bits

_ALIGNMENT = 64
_MAPPED_BYTES = 1 << 20  # a smaller file is read, since a mapping holds a file descriptor open


class Damaged(Exception):
    pass


class SegmentFile(msgspec.Struct, frozen=True, array_like=True):
    """What a manifest knows of a file. The file itself holds nothing but its sections."""

    name: str
    size: int
    checksum: int
    lengths: tuple[int, ...]  # of each section of each part


def write_segment(path: Path, name: str, parts: Iterable[Sections]) -> SegmentFile:
    digest, lengths = xxhash.xxh3_64(), []
    with path.open("wb") as file:
        for sections in parts:
            for pieces in sections.values():
                lengths.append(sum(map(len, pieces)))
                for piece in [*pieces, np.zeros(-sum(piece.nbytes for piece in pieces) % _ALIGNMENT, np.uint8)]:
                    digest.update(piece.data)
                    file.write(piece.data)
        file.flush()
        os.fsync(file.fileno())
        return SegmentFile(name, file.tell(), digest.intdigest(), tuple(lengths))


class Part:
    """The products of a segment, or their variants."""

    def __init__(self, sections: dict[str, Array], address: int, starts: list[int]) -> None:
        self.sections = sections
        self.size = len(sections["norms"]) // (len(sections["field_terms"]) - 1)
        self.words = (self.size + 63) >> 6
        extents = zip(starts, sections.values(), strict=True)
        self.row = np.array([*(n for start, array in extents for n in (address + start, len(array))), self.size, 0])
        self.columns = sections["columns"].reshape(-1, self.size)
        self.known = sections["known"].reshape(-1, self.words)
        self.extremes = sections["extremes"].reshape(-1, 2 * self.words)
        self.value_offsets = sections["value_offsets"].reshape(-1, self.size + 1)
        self.everything = np.full(self.words, -1, np.int64)
        self.everything.view(np.uint64)[-1] >>= np.uint64(-self.size % 64)
        self.filters = FilterCache()
        self.shapes: dict[int, Array] = {}  # by field, for finding misspellings
        self._text, self._term_offsets = sections["term_bytes"].data, sections["term_offsets"].data

    def term(self, number: int) -> str:
        return str(self._text[self._term_offsets[number] : self._term_offsets[number + 1]], "utf-8")

    def mask_of(self, bits: Bits) -> Array:
        return np.unpackbits(bits.view(np.uint8), count=self.size, bitorder="little").view(np.bool_)

    def find(self, ids: Array) -> Array:
        """The numbers of the documents that have these ids."""
        own = self.columns[ID_COLUMN]
        numbers = np.minimum(np.searchsorted(own, ids), self.size - 1)
        return numbers[own[numbers] == ids]  # type: ignore[no-any-return]

    def field_totals(self, numbers: Array | None = None) -> Array:
        """For each field, how many of these documents have it, and how many terms they have in it."""
        offsets = self.value_offsets
        lengths = np.diff(offsets) if numbers is None else offsets[:, numbers + 1] - offsets[:, numbers]
        return np.stack([np.count_nonzero(lengths, axis=1), lengths.sum(axis=1, dtype=np.int64)], axis=1)


class Segment:
    def __init__(self, path: Path, file: SegmentFile) -> None:
        contents = np.frombuffer(_verified(path, file), np.uint8)
        lengths, at, parts = iter(file.lengths), 0, []
        for _ in range(2):
            sections, starts = {}, []
            for name, dtype in SECTIONS.items():
                sections[name] = np.ndarray(next(lengths), dtype, contents, at)
                starts.append(at)
                at += sections[name].nbytes + -sections[name].nbytes % _ALIGNMENT
            parts.append(Part(sections, contents.ctypes.data, starts))
        self.products, self.variants = parts
        self._descriptions = self.products.sections["descriptions"].data
        self._offsets = self.products.sections["description_offsets"].data

    def description(self, number: int) -> str:
        return str(self._descriptions[self._offsets[number] : self._offsets[number + 1]], "utf-8")


def _verified(path: Path, expected: SegmentFile) -> bytearray | mmap.mmap:
    # Hashing through the mapping would make every page resident, and a short file would kill the process.
    digest, block = xxhash.xxh3_64(), bytearray(min(expected.size, _MAPPED_BYTES))
    with path.open("rb") as file:
        while count := file.readinto(block):
            digest.update(memoryview(block)[:count])
        if digest.intdigest() != expected.checksum:
            raise Damaged(f"{path.name} does not match its checksum")
        # A private mapping shares its pages too, and gives arrays of the one type that kernels are compiled for.
        return block if expected.size <= _MAPPED_BYTES else mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
