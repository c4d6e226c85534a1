import pytest
import xlsxwriter

from products import signals
from products.importers import jobs
from products.importers.applying import finish_import
from products.repository import ProductRepository


@pytest.fixture
def no_index(monkeypatch):
    """For tests that look only at the database, and need not wait for an index to be built."""
    monkeypatch.setattr(signals.flush, "receivers", [])


@pytest.fixture
def save(tmp_path):
    """Writes text or bytes to a new file, or a list of rows (or a dict of such sheets) to a workbook."""

    def write(content):
        path = tmp_path / f"file{len(list(tmp_path.iterdir()))}"
        if isinstance(content, str | bytes):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
            return path
        with xlsxwriter.Workbook(path) as book:
            for name, rows in (content if isinstance(content, dict) else {"Sheet1": content}).items():
                sheet = book.add_worksheet(name)
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
        return path

    return write


@pytest.fixture
def load(save, no_index):
    """Imports files as the terminal does, and returns the report."""

    def run(shop, *contents, **options):
        paths = [content if hasattr(content, "read_bytes") else save(content) for content in contents]
        job = jobs.start_from_disk(shop, paths, **options)
        report = jobs.check(job, paths, lambda state, share: None)
        if report.acceptable(job.skip_invalid):
            jobs.commit(job)
            finish_import(shop)
        return report

    return run


@pytest.fixture
def catalogue():
    return lambda shop: {record.sku: record for record in ProductRepository(shop).records()}


@pytest.fixture
def imported(load, catalogue):
    """Imports files that must be free of errors and change nothing a second time. Returns the products by SKU."""

    def run(shop, *contents, **options):
        assert load(shop, *contents, **options).errors == []
        again = load(shop, *contents, **options)
        assert (again.created, again.updated, again.errors) == (0, 0, [])
        return catalogue(shop)

    return run
