"""Whatever a file's cells hold, an import gives a report, and a second import of it changes nothing."""

import csv
import io
import json
import random

import pytest

from products.importers.layouts import LAYOUTS
from products.importers.layouts.plain import PLAIN
from products.repository import ProductRepository

TEXTS = [
    *("", "", "", "", " ", "1", "1", "2", "0", "A", "B", "-1", "1.0", "1.299", "9" * 30, "1e999", "²", "٣", "\0", "/a"),
    *("variation", "variable", "grouped", "configurable", "id:1", "sku=A,size=S", "Size:M", "Default Title", "true"),
    *("<p>", "&#0;", "{}", "[{}]", "[[", "31/02/2025", "9999-12-31", "0001-01-01", "//[", "a>b", "x" * 600),
]
VALUES = [*TEXTS, None, True, 1, 1.5, -3, 1e300, 10**30, [], ["A"], [[1]], [{"sku": {}}], {}, {"name": 1}, {"a": [2]}]


def random_file(chance, layout):
    known = [header for headers in layout.columns.values() for header in headers.split(", ")[:1]]
    headers = [*chance.choice(layout.signatures or ["sku"]).split(", "), known[0], *chance.sample(known, 4)]
    headers += [layout.columns["name"].split(", ")[0], *chance.sample(["Option1 Value", "Attribute 1 name", "Size"], 1)]
    if layout is PLAIN and chance.random() < 0.5:
        return "\n".join(json.dumps({header: chance.choice(VALUES) for header in headers}) for _ in range(8))
    headers = list(dict.fromkeys(headers))
    rows = [[chance.choice(TEXTS[: chance.choice((11, None))]) for _ in headers] for _ in range(8)]
    csv.writer(text := io.StringIO()).writerows([headers, *rows])
    return text.getvalue()


@pytest.mark.parametrize("layout", [PLAIN, *LAYOUTS], ids=lambda layout: layout.name)
def test_any_cells(shop, load, layout):
    chance, repository = random.Random(layout.name), ProductRepository(shop)
    for _ in range(8):
        file, before = random_file(chance, layout), repository.count()
        report = load(shop, file, skip_invalid=True)
        assert repository.count() == before + report.created
        assert load(shop, file, skip_invalid=True).created == 0, file
