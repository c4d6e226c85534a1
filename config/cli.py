"""The entry point of both `manage.py` and the installed `shelfrank` command."""

import atexit
import gc
import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import OperationalError

from config.errors import Refusal

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    # Nothing here multiplies matrices, and NumPy's idle threads would not survive `serve`'s forks.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Searching imported modules for garbage, while they load and again at exit, is a third of a short command's time.
    atexit.register(gc.freeze)
    if sys.argv[1:2] != ["serve"]:
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        execute_from_command_line()
    except (Refusal, ImproperlyConfigured) as error:
        sys.exit(f"Error: {error}")
    except OperationalError as error:
        sys.exit(f"Error: cannot use the database. Check that it runs, has room, and that `migrate` has run.\n{error}")
