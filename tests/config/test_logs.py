import json
import logging

import pytest

from config.logs import JSONFormatter, TextFormatter


@pytest.mark.parametrize("formatter", [JSONFormatter(), TextFormatter()])
def test_no_key_or_password_reaches_a_log(formatter):
    error = ValueError("redis://:hunter2@cache:6379/0 and postgres://shop:hunter2@db/shop")
    record = logging.makeLogRecord(
        {
            "msg": "Key %s",
            "args": ("sr_admin_0123abcd",),
            "exc_info": (ValueError, error, None),
            "key": "sr_search_0123abcd",
        }
    )
    line = formatter.format(record)
    assert "cache:6379" in line
    assert "hunter2" not in line
    assert "0123abcd" not in line


def test_a_record_is_one_line_of_json_with_its_fields():
    line = JSONFormatter().format(logging.makeLogRecord({"msg": "a\nb", "levelname": "INFO", "shop": "may"}))
    assert "\n" not in line
    assert json.loads(line).items() >= {"message": "a\nb", "level": "info", "shop": "may"}.items()
