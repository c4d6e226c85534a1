"""What every kernel builds on: the compiler's options, bit counting, and views of a table row's sections."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
import xxhash
from numba.extending import intrinsic

from search.engine import layout
from search.engine.layout import COLUMNS, FIRST_WORD, FORMAT, SIZE, VALUE_OFFSETS, Array, Bits
from search.query import similarity

F = TypeVar("F", bound=Callable[..., Any])

_SOURCES = *sorted(Path(__file__).parent.glob("*.py")), Path(layout.__file__), Path(similarity.__file__)
_EDITION = xxhash.xxh32_hexdigest(FORMAT.encode() + b"".join(map(Path.read_bytes, _SOURCES)))


def kernel(function: F, nogil: bool = False) -> F:
    """Keeps the interpreter's lock. A search makes dozens of short calls, and handing it over costs more than each."""
    # Numba's cache notices a change to a kernel's own file, but not to the constants and kernels that it uses.
    function.__qualname__ += f"_{_EDITION}"
    return cast(F, numba.njit(cache=True, nogil=nogil, error_model="numpy")(function))


def long_kernel(function: F) -> F:
    return kernel(function, nogil=True)


def _instruction(result: Any, emit: Callable[..., Any]) -> Callable[[Any], Any]:
    def typed(_context: Any, value: Any) -> Any:
        return result(numba.int64), lambda context, builder, _, args: emit(context, builder, args[0])

    return cast(Callable[[Any], Any], intrinsic(typed))


# Numba compiles a function anew for each literal and each width of integer, unless they are made one type.
int64 = cast(Callable[[Any], int], np.int64)
ones = _instruction(numba.int64, lambda _, builder, word: builder.ctpop(word))
lowest_bit = _instruction(
    numba.uint64, lambda context, builder, word: builder.cttz(word, context.get_constant(numba.boolean, True))
)
_pointer = _instruction(
    numba.types.voidptr,
    lambda context, builder, address: builder.inttoptr(address, context.get_value_type(numba.types.voidptr)),
)


@kernel
def section(part: Array, at: int, dtype: Any) -> Array:
    return numba.carray(_pointer(part[at]), part[at + 1], dtype)  # type: ignore[attr-defined]


@kernel
def word_count(size: int) -> int:
    return (size + 63) >> 6


@kernel
def share(part: Array, per_word: Array) -> Array:
    """This part's stretch of an array that has an item for every 64 documents of the snapshot."""
    return per_word[part[FIRST_WORD] : part[FIRST_WORD] + word_count(part[SIZE])]


@kernel
def column_of(part: Array, column: int) -> Array:
    return section(part, COLUMNS, np.float64)[column * part[SIZE] : (column + 1) * part[SIZE]]


@kernel
def part_of(table: Array, document: int) -> Array:
    number = len(table) - 1
    while table[number, FIRST_WORD] > document >> 6:
        number -= 1
    return table[number]  # type: ignore[no-any-return]


@kernel
def offsets_of(part: Array, field: int) -> Array:
    return section(part, VALUE_OFFSETS, np.uint32)[field * (part[SIZE] + 1) : (field + 1) * (part[SIZE] + 1)]


@kernel
def count_bits(bits: Bits) -> int:
    total = 0
    for at in range(len(bits)):
        total += ones(bits[at])
    return total


@kernel
def members(bits: Bits) -> Array:
    """The documents in a set, in order."""
    found = np.empty(count_bits(bits), np.uint32)
    filled = np.uint64(0)
    for at in range(len(bits)):
        word = bits[at]
        while word:
            found[filled] = (np.uint64(at) << np.uint64(6)) | lowest_bit(word)
            filled += np.uint64(1)
            word &= word - 1
    return found


@kernel
def bits_of(documents: Array, words: int) -> Bits:
    bits = np.zeros(words, np.int64)
    for document in documents:
        bits[document >> 6] |= 1 << (document & 63)
    return bits


@kernel
def ranks_of(bits: Bits) -> Array:
    """How many members come before each word, and then how many there are."""
    ranks = np.empty(len(bits) + 1, np.int64)
    total = 0
    for at in range(len(bits)):
        ranks[at] = total
        total += ones(bits[at])
    ranks[-1] = total
    return ranks


@kernel
def place(bits: Bits, ranks: Array, document: int) -> int:
    """Where a member stands among the members."""
    return ranks[document >> 6] + ones(bits[document >> 6] & ((1 << (document & 63)) - 1))  # type: ignore[no-any-return]


@kernel
def places(subset: Bits, bits: Bits, ranks: Array) -> Array:
    documents = members(subset)
    found = np.empty(len(documents), np.int64)
    for at in range(len(documents)):
        found[at] = place(bits, ranks, documents[at])
    return found
