"""Dates, date math and durations, all as milliseconds."""

import re
from calendar import monthrange
from datetime import UTC, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo

import numpy as np

from search.dsl.options import Illegal, Value, shortened

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
_UNIT_MILLISECONDS = {"ms": 1, "s": 1000, "m": 60_000, "h": 3_600_000, "H": 3_600_000, "d": 86_400_000}
_DURATION = re.compile(r"(\d{1,15})(ms|s|m|h|d)", re.ASCII)
_DATE = re.compile(
    r"(\d{4})(?:-(\d\d)(?:-(\d\d)(?:T(\d\d)(?::(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?)?(Z|[+-]\d\d(?::?\d\d)?)?)?)?)?",
    re.ASCII,
)
_STEP = re.compile(r"(?:([+-])(\d{0,9})|/)([yMwdhHms])", re.ASCII)
_PARTS = {"month": 1, "day": 1, "hour": 0, "minute": 0, "second": 0, "microsecond": 0}
_PARTS_KEPT = {"y": 0, "M": 1, "w": 2, "d": 2, "h": 3, "H": 3, "m": 4, "s": 5}


def duration(name: str, text: str) -> int:
    if text == "0":
        return 0
    if not (match := _DURATION.fullmatch(text)):
        raise Illegal(
            f"[{name}] must be a whole number of d, h, m, s or ms, such as 5m, not [{shortened(text)}].", name
        )
    return int(match[1]) * _UNIT_MILLISECONDS[match[2]]


def time_zone(name: str) -> tzinfo:
    try:
        return (datetime.fromisoformat(f"2000-01-01T00{name}").tzinfo or UTC) if name[:1] in "+-Z" else ZoneInfo(name)
    except (ValueError, KeyError, OSError):
        raise Illegal(f"[time_zone] must be like +07:00 or Asia/Ho_Chi_Minh, not [{shortened(name)}].") from None


def instant(name: str, value: Value, now: int, round_up: bool = False, zone: tzinfo = UTC) -> float:
    """With `round_up`, a rounded or partial date means the last millisecond that it covers."""
    text = str(value)
    try:
        if not isinstance(value, str | bool):
            moment, steps = _from_milliseconds(value), ""
        elif text.startswith("now"):
            moment, steps = _from_milliseconds(now), text[3:]
        else:
            anchor, separator, steps = text.partition("||")
            moment = _anchor(anchor, round_up and not separator, zone)
        return (_stepped(moment.astimezone(zone), steps, round_up) - _EPOCH) // _MILLISECOND
    except (ValueError, OverflowError):
        raise Illegal(
            f"[{name}] takes an ISO 8601 date, epoch milliseconds or date math such as now-7d/d,"
            f" between the years 1 and 9999, not [{shortened(text)}].",
            name,
        ) from None


def iso(milliseconds: float) -> str:
    return f"{np.datetime64(int(milliseconds), 'ms')}Z"


def _from_milliseconds(milliseconds: float) -> datetime:
    return _EPOCH + int(milliseconds) * _MILLISECOND


def _anchor(text: str, round_up: bool, zone: tzinfo) -> datetime:
    if not (match := _DATE.fullmatch(text)):
        return _from_milliseconds(int(text))
    *parts, fraction, offset = match.groups()
    defaults = (1, 1, 1, 23, 59, 59) if round_up else (1, 1, 1, 0, 0, 0)
    year, month, day, hour, minute, second = (
        int(part or default) for part, default in zip(parts, defaults, strict=True)
    )
    microsecond = int(fraction[:3].ljust(3, "0")) * 1000 if fraction else 999_000 * round_up
    return datetime(year, month, day, hour, minute, second, microsecond, time_zone(offset) if offset else zone)


def _stepped(moment: datetime, steps: str, round_up: bool) -> datetime:
    if _STEP.sub("", steps):
        raise ValueError(steps)
    for sign, amount, unit in _STEP.findall(steps):
        if sign:
            moment = _shifted(moment, int(sign + (amount or "1")), unit)
            continue
        moment = moment.replace(**dict(list(_PARTS.items())[_PARTS_KEPT[unit] :]))  # type: ignore[arg-type]
        if unit == "w":
            moment -= timedelta(days=moment.weekday())
        if round_up:
            moment = _shifted(_shifted(moment, 1, unit), -1, "ms")
    return moment


def _shifted(moment: datetime, amount: int, unit: str) -> datetime:
    """Days and longer units follow the calendar; shorter ones are elapsed time."""
    if unit in ("y", "M"):
        year, month = divmod(moment.year * 12 + moment.month - 1 + amount * (12 if unit == "y" else 1), 12)
        return moment.replace(year, month + 1, min(moment.day, monthrange(year, month + 1)[1]))
    if unit in ("w", "d"):
        return moment + timedelta(days=amount * (7 if unit == "w" else 1))
    return (moment.astimezone(UTC) + amount * _UNIT_MILLISECONDS[unit] * _MILLISECOND).astimezone(moment.tzinfo)
