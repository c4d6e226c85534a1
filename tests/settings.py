"""The product's settings, on data and services that belong to this test process alone."""

import atexit
import os
from contextlib import ExitStack

from tests.support.server import ROOT
from tests.support.services import Postgres, Redis, scratch_folder

_cleanup = ExitStack()
atexit.register(_cleanup.close)

for _name in list(os.environ):
    if _name in ("DATABASE_URL", "REDIS_URL", "OPENSEARCH_URL") or (
        _name.startswith("SHELFRANK_") and not _name.startswith("SHELFRANK_TEST_")
    ):
        del os.environ[_name]
os.environ["SHELFRANK_DATA_DIR"] = str(_cleanup.enter_context(scratch_folder()))
os.environ["SHELFRANK_RATE_LIMIT"] = "off"
# Numba checks no bounds unless told to, and its cache does not tell checked kernels from the others.
os.environ["NUMBA_BOUNDSCHECK"] = "1"
os.environ["NUMBA_CACHE_DIR"] = str(ROOT / ".pytest_cache" / "numba")
if os.environ.get("SHELFRANK_TEST_DATABASE") == "postgres":
    os.environ["DATABASE_URL"] = _cleanup.enter_context(Postgres()).url
    os.environ["REDIS_URL"] = _cleanup.enter_context(Redis()).url

from config.settings import *  # noqa: E402, F403
from config.settings import DATA_DIR, DATABASES  # noqa: E402

if "DATABASE_URL" not in os.environ:
    # A file, as in production: threads then get their own connections and real locks.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
