"""A backup is every row at one instant, as gzipped JSON Lines. It restores into SQLite or PostgreSQL alike.

The first line names the migrations that had run. Then each table has a line of its own, followed by a list for each
row. Indexes are left out, because they are rebuilt from the rows.
"""

import gzip
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from os import fsync
from pathlib import Path
from typing import Any

import msgspec
from django.apps import apps
from django.apps.registry import Apps
from django.contrib.auth.models import User
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model, QuerySet

from config.errors import Conflict, Refusal
from tenants.models import Shop

# Sign-ins and their failures belong to the running installation.
_LEFT_OUT = {"sessions", "axes"}


class _Header(msgspec.Struct, tag="shelfrank backup 1"):
    migrations: list[tuple[str, str]]


def write_backup(path: Path) -> None:
    """Safe while the server runs. The file appears whole or not at all, and only its owner can read it."""
    executor = MigrationExecutor(connection)
    migrations = executor.loader.graph.leaf_nodes()
    if executor.migration_plan(migrations):
        raise Refusal("This database is empty or from an earlier version. Check the settings, or run `migrate` first.")
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            with gzip.open(file, "wb", compresslevel=3) as packed, _snapshot():
                packed.writelines(msgspec.json.encode(line) + b"\n" for line in _lines(_Header(migrations)))
            file.flush()
            fsync(file)
        draft.replace(path)


def restore_backup(path: Path) -> None:
    """Fills an empty database, all or nothing, then upgrades it to this version."""
    tables = connection.introspection.table_names()
    if any(model._meta.db_table in tables and model.objects.exists() for model in (Shop, User)):
        raise Conflict("This installation has shops or accounts. Restore into a new data directory or database.")
    try:
        with gzip.open(path) as packed:
            registry = _migrate_to(msgspec.json.decode(packed.readline(), type=_Header).migrations)
            with transaction.atomic():
                _load(registry, map(msgspec.json.decode, packed))
    except (gzip.BadGzipFile, EOFError, zlib.error, msgspec.DecodeError) as error:
        raise Refusal(f"{path} is damaged, or was not written by `backup`: {error}") from None
    call_command("migrate", verbosity=0)


@contextmanager
def _snapshot() -> Iterator[None]:
    # Not `atomic`, which on SQLite takes the write lock.
    with connection.cursor() as cursor:
        cursor.execute("BEGIN" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _models(registry: Apps) -> list[type[Model]]:
    models = registry.get_models(include_auto_created=True)
    return [model for model in models if not model._meta.proxy and model._meta.app_label not in _LEFT_OUT]


def _lines(header: _Header) -> Iterator[object]:
    yield header
    for model in _models(apps):
        columns = [field.attname for field in model._meta.concrete_fields]
        yield {"model": model._meta.label, "columns": columns}
        yield from QuerySet(model).values_list(*columns).iterator(chunk_size=100)


def _migrate_to(migrations: list[tuple[str, str]]) -> Apps:
    """Gives the tables the shape that they had, and returns the models of that time."""
    executor = MigrationExecutor(connection)
    if any(migration not in executor.loader.graph for migration in migrations):
        raise Refusal("This backup is from a later version. Upgrade, then restore it.")
    for migration in migrations:
        MigrationExecutor(connection).migrate([migration])
    return executor.loader.project_state(migrations).apps


def _load(registry: Apps, lines: Iterator[Any]) -> None:
    database, models = connections["default"], _models(registry)
    quote = database.ops.quote_name
    with database.cursor() as cursor:
        for model in models:
            cursor.execute(f"DELETE FROM {quote(model._meta.db_table)}")  # `migrate` may have added content types
        for kind, group in groupby(lines, type):
            if kind is dict:
                *_empty_tables, table = group
                continue
            meta = registry.get_model(table["model"])._meta
            fields = [meta.get_field(column) for column in table["columns"]]
            columns, marks = ", ".join(quote(field.column) for field in fields), ", ".join(["%s"] * len(fields))
            rows = (
                [
                    field.get_db_prep_save(field.to_python(value), database)
                    for field, value in zip(fields, row, strict=True)
                ]
                for row in group
            )
            cursor.executemany(f"INSERT INTO {quote(meta.db_table)} ({columns}) VALUES ({marks})", rows)  # type: ignore[arg-type]
        for statement in database.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
