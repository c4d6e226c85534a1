"""A query id is 32 hexadecimal digits, as Algolia's clients expect: the time in nanoseconds, then 64 random bits.

So new rows go at the end of an index, and expired ones are a range at its start.
"""

import time
from random import getrandbits

NANOSECONDS = 10**9
QUERY_ID_PATTERN = r"^[0-9a-f]{32}$"


def new_query_id() -> str:
    return f"{time.time_ns():016x}{getrandbits(64):016x}"


def query_id_at(seconds: float, serial: int = 0) -> str:
    return f"{int(seconds * NANOSECONDS):016x}{serial:016x}"


def seconds_of(query_id: str) -> float:
    return int(query_id[:16], 16) / NANOSECONDS
