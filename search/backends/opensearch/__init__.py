"""The backend for several servers: OpenSearch holds our tokens and runs a translation of our query tree."""

from search.backends.opensearch.index import OpenSearchIndex

__all__ = ["OpenSearchIndex"]
