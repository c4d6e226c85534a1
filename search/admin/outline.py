"""A query tree as indented text."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import fields

from search.query.tree import Node


def outline(node: Node) -> str:
    return "\n".join(_lines(node, "", 0))


def _lines(node: Struct, role: str, depth: int) -> Iterator[str]:
    settings, children = [], []
    for field in fields(node):
        value = getattr(node, field.name)
        values = value if isinstance(value, tuple) else (value,)
        if any(isinstance(item, Node) for item in values):
            children += [(field.name, item) for item in values]
        elif value != field.default:
            settings.append(f"{field.name}={value:.6g}" if isinstance(value, float) else f"{field.name}={value!r}")
    yield " ".join([f"{'  ' * depth}{role}{type(node).__name__}", *settings])
    for name, child in children:
        yield from _lines(child, f"{name}: ", depth + 1)
