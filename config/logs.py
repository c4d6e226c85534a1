"""One line for each record: JSON for a collector, or plain words for a terminal. Neither holds a secret."""

import json
import logging
import re
from datetime import UTC, datetime

_SECRETS = re.compile(r"(?<=sr_search_)\w+|(?<=sr_admin_)\w+|(?<=sr_operator_)\w+|(?<=://)[^\s/@:]*:[^\s/@]+(?=@)")
# Django attaches the request, whose text has the query string; Celery attaches a task's arguments.
_NOT_EXTRA = {*vars(logging.makeLogRecord({})), "message", "asctime", "request", "data"}


class TextFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        extra = {name: value for name, value in vars(record).items() if name not in _NOT_EXTRA}
        return _SECRETS.sub("***", self.line(record, extra))

    def line(self, record: logging.LogRecord, extra: dict[str, object]) -> str:
        fields = "".join(f" {name}={value!r}" for name, value in extra.items())
        trace = f"\n{self.formatException(record.exc_info)}" if record.exc_info else ""
        return f"{self.formatTime(record, '%H:%M:%S')} {record.levelname} {record.getMessage()}{fields}{trace}"


class JSONFormatter(TextFormatter):
    def line(self, record: logging.LogRecord, extra: dict[str, object]) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "pid": record.process,
            "message": record.getMessage(),
        }
        trace = {"exception": self.formatException(record.exc_info)} if record.exc_info else {}
        return json.dumps(entry | extra | trace, default=str)
