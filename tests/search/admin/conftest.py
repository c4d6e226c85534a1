from tests.search.relevance.conftest import home  # noqa: F401
