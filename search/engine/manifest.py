"""A generation: which segments make up an index, and which of their products still count."""

import zlib
from pathlib import Path

import msgspec
import numpy as np
import xxhash

from search.engine.layout import FORMAT, Array, Bits, packed
from search.engine.segment import Damaged, Segment, SegmentFile
from search.engine.snapshot import LiveSegment


class Entry(msgspec.Struct, frozen=True, array_like=True):
    file: SegmentFile
    size: int
    live_count: int
    field_totals: bytes
    live: bytes = b""  # a compressed bitmap, or nothing while every product is live

    @classmethod
    def of(cls, file: SegmentFile, segment: Segment) -> "Entry":
        products = segment.products
        return cls(file, products.size, products.size, products.field_totals().tobytes())

    def opened(self, segment: Segment) -> LiveSegment:
        live: Bits | None = np.frombuffer(bytearray(zlib.decompress(self.live)), np.int64) if self.live else None
        return LiveSegment(segment, live, np.frombuffer(self.field_totals, np.int64).reshape(-1, 2))

    def without(self, segment: Segment, ids: Array) -> "Entry":
        products, before = segment.products, self.opened(segment)
        numbers, live = products.find(ids), products.mask_of(before.bits)
        numbers = np.unique(numbers[live[numbers]])
        if not len(numbers):
            return self
        live[numbers] = False
        totals = before.field_totals - products.field_totals(numbers)
        compressed = zlib.compress(packed(live).tobytes(), 1)
        return Entry(self.file, self.size, self.live_count - len(numbers), totals.tobytes(), compressed)


_decode = msgspec.msgpack.Decoder(list[Entry]).decode


def encode_manifest(entries: list[Entry]) -> bytes:
    body = msgspec.msgpack.encode(entries)
    return _seal(body) + body


def read_manifest(path: Path) -> list[Entry]:
    contents = path.read_bytes()
    seal, body = contents[:8], contents[8:]
    if seal != _seal(body):
        raise Damaged(f"{path.name} is damaged, or of another format")
    return _decode(body)


def _seal(body: bytes) -> bytes:
    return xxhash.xxh3_64_digest(FORMAT.encode() + body)
