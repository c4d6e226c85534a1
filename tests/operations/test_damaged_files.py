"""Whatever happened to a file's bytes, each reader gives a result or a refusal.

SHELFRANK_TEST_FILES_DAMAGED=1000 makes a long run.
"""

import io
import os
import random
import zipfile
from collections import Counter

import pytest
import xlsxwriter

from config.errors import Refusal
from products.importers import jobs
from search.relevance.judgement_files import read_judgements
from search.relevance.solr import read_synonyms

ROUNDS = int(os.environ.get("SHELFRANK_TEST_FILES_DAMAGED", "25"))
SPLINTERS = [*(bytes([byte]) for byte in b'"\\,\n\r\0\xff<>&{}[]-'), b"9" * 12, b"\\ud800", b"&#0;", b"1e999", b"=>"]
CSV = 'sku,name,price\nA,"Áo ""thun""",1.299\nB,Mug,3\n'
OBJECT = '{"sku": "A", "name": "Áo", "price": 5, "variants": [{"options": {"Size": "M"}}]}'
FEED = (
    '<?xml version="1.0" encoding="UTF-8"?><rss xmlns:g="http://base.google.com/ns/1.0"><channel>'
    "<item><g:id>A</g:id><title>Mug &amp; jug</title><g:price>5 VND</g:price></item></channel></rss>"
)


def damaged(chance, content):
    if zipfile.is_zipfile(io.BytesIO(content)) and chance.random() < 0.8:
        return with_a_damaged_member(chance, content)
    at = chance.randrange(len(content))
    inserted = chance.choice([b"", chance.randbytes(1), content[at : at + 20] * 2, *chance.sample(SPLINTERS, 3)])
    return content[:at] + inserted + content[at + chance.choice([0, 0, 1, 1, 8, len(content)]) :]


def with_a_damaged_member(chance, content):
    """Zipped anew, since the checksums would otherwise catch everything."""
    with zipfile.ZipFile(io.BytesIO(content)) as book, zipfile.ZipFile(copy := io.BytesIO(), "w") as target:
        victim = chance.choice(["xl/worksheets/sheet1.xml", "xl/sharedStrings.xml", chance.choice(book.namelist())])
        for name in book.namelist():
            target.writestr(name, damaged(chance, book.read(name)) if name == victim else book.read(name))
    return copy.getvalue()


def workbook():
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([["sku", "name", "price"], ["A", "Áo", 5], ["B", "Mug", 1.5]]):
            sheet.write_row(number, 0, row)
    return file.getvalue()


def read_products(shop, path):
    job = jobs.start_from_disk(shop, [path], dry_run=True)
    report = jobs.check(job, [path], lambda state, share: None)
    return report.acceptable(False) and report.created


FILES = {
    "products.csv": (read_products, CSV.encode()),
    "products.txt": (read_products, CSV.encode("utf-16")),
    "products.json": (read_products, f"[{OBJECT}]".encode()),
    "products.jsonl": (read_products, f'{OBJECT}\n{{"sku": "B", "name": "Mug"}}\n'.encode()),
    "products.xml": (read_products, FEED.encode()),
    "products.xlsx": (read_products, workbook()),
    "judgements.jsonl": (read_judgements, b'{"query": "mug", "ratings": {"A": 2, "B": 0}}\n'),
    "judgements.csv": (read_judgements, b"query,sku,grade\nmug,A,2\njug,B,0\n"),
    "synonyms.txt": (read_synonyms, "quần jean, quần bò\ntv => television\n".encode()),
}


@pytest.mark.parametrize("name", FILES)
def test_a_damaged_file_is_read_or_refused(name, shop, tmp_path):
    (read, content), path = FILES[name], tmp_path / name
    chance, outcomes = random.Random(name), Counter()
    path.write_bytes(content)
    assert read(shop, path)

    for _ in range(ROUNDS):
        path.write_bytes(damaged(chance, content))
        try:
            outcomes[bool(read(shop, path))] += 1
        except Refusal:
            outcomes[False] += 1
    assert outcomes[False]
