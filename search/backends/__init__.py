from functools import lru_cache
from typing import TYPE_CHECKING
from uuid import UUID

from django.conf import settings

from config import limits
from search.backends.contract import Index

if TYPE_CHECKING:
    from tenants.models import Shop


def index_of(shop: "Shop") -> Index:
    return _index(shop.uid, settings.OPENSEARCH_URL)


@lru_cache(maxsize=limits.OPEN_SHOPS)
def _index(uid: UUID, opensearch_url: str) -> Index:
    # Imported here because OpenSearch's client is an extra, and Numba is slow to load.
    if opensearch_url:
        from search.backends.opensearch import OpenSearchIndex

        return OpenSearchIndex(opensearch_url, uid.hex)
    from search.backends.embedded import EmbeddedIndex

    return EmbeddedIndex(settings.DATA_DIR / "indexes" / uid.hex)
