"""A clause's options are a struct, so whatever it does not declare is refused by name."""

from typing import Annotated, Any, TypeAlias, TypeVar

import msgspec
from msgspec import Meta, Struct

from config import limits
from config.errors import Refusal

T = TypeVar("T")

Json: TypeAlias = dict[str, Any]

LARGEST_FLOAT = 3.4028234663852886e38  # Elasticsearch keeps scores in 32 bits
Number: TypeAlias = Annotated[float, Meta(ge=-LARGEST_FLOAT, le=LARGEST_FLOAT)]
Weight: TypeAlias = Annotated[float, Meta(ge=0, le=LARGEST_FLOAT)]
Positive: TypeAlias = Annotated[float, Meta(gt=0, le=LARGEST_FLOAT)]
Share: TypeAlias = Annotated[float, Meta(ge=0, le=1)]
Count: TypeAlias = Annotated[int, Meta(ge=0, le=2**31 - 1)]
Text: TypeAlias = Annotated[str, Meta(max_length=limits.DSL_TEXT_CHARACTERS)]
Name: TypeAlias = Annotated[str, Meta(max_length=2 * limits.LABEL_CHARACTERS)]
Names: TypeAlias = Annotated[tuple[Name, ...], Meta(max_length=limits.FILTER_VALUES)]
Value: TypeAlias = Text | bool | Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)] | Number


class Malformed(Refusal):
    code = "parsing_exception"


class Illegal(Refusal):
    """Well formed, but not something that this field, value or limit allows."""

    code = "illegal_argument_exception"


class Options(Struct, kw_only=True, forbid_unknown_fields=True, gc=False):
    pass


class Clause(Options, kw_only=True):
    boost: Weight = 1.0


def read(name: str, given: Any, shape: type[T]) -> T:
    """Like Elasticsearch, takes "2" for 2 and "true" for true."""
    try:
        return msgspec.convert(given, shape, strict=False)
    except msgspec.ValidationError as error:
        problem = str(error)
    if problem.startswith("Object contains unknown field"):
        _, option, place = problem.removeprefix("Object contains unknown field").split("`", 2)
        known = "" if place else f" It takes: {', '.join(sorted(getattr(shape, '__struct_encode_fields__', ())))}."
        raise Malformed(f"[{name}] does not support [{shortened(option)}]{shortened(place)}.{known}", name)
    raise Malformed(f"[{name}] is not valid: {shortened(problem)}.", name)


def only_entry(name: str, given: Any, holding: str) -> tuple[str, Any]:
    """The key and value of an object such as {"name": ...}."""
    if type(given) is not dict or len(given) != 1:
        found = f" Found [{shortened(', '.join(given))}]." if isinstance(given, dict) else ""
        raise Malformed(f"[{name}] must be an object with exactly one {holding}.{found}", name)
    return next(iter(given.items()))


def listed(given: T | list[T] | tuple[T, ...]) -> list[T] | tuple[T, ...]:
    """The DSL lets one item stand for a list of one."""
    return given if isinstance(given, list | tuple) else [given]


def as_text(value: Value) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def shortened(text: str) -> str:
    """The sender's own words, cut to what a message can carry."""
    return text if len(text) <= 200 else f"{text[:200]}..."
