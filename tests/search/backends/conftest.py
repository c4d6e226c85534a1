import uuid
from contextlib import contextmanager

import pytest

from search.backends.embedded import EmbeddedIndex
from search.backends.opensearch import OpenSearchIndex
from tests.search.backends.catalogue import CATALOGUE


@pytest.fixture(scope="module")
def opener(request, tmp_path_factory):
    """`with opener(backend) as connect`: each `connect()` is one more process's handle on the same new index."""

    @contextmanager
    def open_index(backend):
        uid, folder = uuid.uuid4().hex, tmp_path_factory.mktemp("indexes")

        def connect():
            if backend == "embedded":
                return EmbeddedIndex(folder / uid)
            return OpenSearchIndex(request.getfixturevalue("opensearch_url"), uid)

        yield connect
        connect().drop()

    return open_index


@pytest.fixture(scope="module", params=["embedded", "opensearch"])
def backend(request):
    return request.param


@pytest.fixture
def connect(opener, backend):
    with opener(backend) as connect:
        yield connect


@pytest.fixture
def index(connect):
    """CATALOGUE, for one test to change."""
    index = connect()
    index.rebuild(CATALOGUE)
    return index


@pytest.fixture(scope="module")
def reader(opener, backend):
    """CATALOGUE, shared by the tests that only read."""
    with opener(backend) as connect:
        index = connect()
        index.rebuild(CATALOGUE)
        yield index.reader()
