"""A web process's entry point, for `serve` or any other WSGI server that imports it in each process."""

import os

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
django.setup()

from operations.handler import warm_handler  # noqa: E402
from search.analytics.recording import start_writer  # noqa: E402
from tenants.rates import start_pooling  # noqa: E402

application = warm_handler()
start_writer()
start_pooling()
