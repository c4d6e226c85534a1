"""Dates as people and spreadsheets write them. The rest of the column decides whether the day comes first."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from functools import cached_property

from django.utils.translation import gettext

from config.errors import Refusal
from products import validation
from products.importers import cells

_NUMERIC = re.compile(r"\s*([0-9]{1,2})[/.-]([0-9]{1,2})[/.-]([0-9]{4}|[0-9]{2})(?![0-9])")
_WRITTEN = ("%Y/%m/%d", "%Y/%m/%d %H:%M:%S", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d-%b-%Y", "%d-%b-%y")
_SERIAL = re.compile(r"[2-7][0-9]{4}(\.[0-9]+)?")
_SERIAL_ZERO = datetime(1899, 12, 30, tzinfo=UTC)
_EPOCH = re.compile(r"(1[0-9]{9})([0-9]{3})?")


class DateColumn:
    """`column` reads the file's date columns again, and is called only if a value could be read both ways."""

    def __init__(self, column: Callable[[], Iterable[object]] = tuple, day_first: bool | None = None) -> None:
        self._column, self._usual = column, day_first

    def __call__(self, cell: object) -> datetime | None:
        if isinstance(cell, date):
            return (cell if isinstance(cell, datetime) else datetime.combine(cell, time())).replace(tzinfo=UTC)
        if not (written := validation.line(cells.text(cell)).removeprefix("'")):
            return None
        if _SERIAL.fullmatch(written):
            return _SERIAL_ZERO + timedelta(seconds=round(float(written) * 86_400))
        if epoch := _EPOCH.fullmatch(written):
            return datetime.fromtimestamp(int(epoch[1]), UTC)
        with suppress(Refusal):
            return validation.moment(re.sub(r" (?=[0-9]:)", " 0", re.sub(r" (?=[+-][0-9:]+$)", "", written)))
        if match := _NUMERIC.match(written):
            first, second, year = map(int, match.groups())
            day_first = first >= second if max(first, second) > 12 or first == second else self._day_first
            if day_first is not None:
                day, month = (first, second) if day_first else (second, first)
                with suppress(ValueError):
                    return datetime(year if year > 99 else 2000 + year, month, day, tzinfo=UTC)
        for pattern in _WRITTEN:
            with suppress(ValueError):
                return datetime.strptime(written.replace(",", ""), pattern).replace(tzinfo=UTC)
        raise cells.Doubtful(
            gettext("{value} is not a clear date. Write dates as 2025-01-31.").format(value=validation.quoted(cell))
        )

    @cached_property
    def _day_first(self) -> bool | None:
        dates = (match for cell in self._column() if isinstance(cell, str) and (match := _NUMERIC.match(cell)))
        proved = {int(match[1]) > 12 for match in dates if max(int(match[1]), int(match[2])) > 12}
        return proved.pop() if len(proved) == 1 else self._usual
