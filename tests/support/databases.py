"""Which database the tests run on. With TEST_ON=postgres, each data folder gets a PostgreSQL database."""

import contextlib
import functools
import os
import secrets
import sqlite3
from pathlib import Path
from urllib.parse import urlsplit

from bot.config import load_settings
from storage import catalog
from storage.folder import DataFolder

ON_POSTGRES = os.environ.get("TEST_ON") == "postgres"
SERVER = os.environ.get("TEST_POSTGRES_URL", "")

_urls = {}  # by data folder


def env_for(data_dir):
    env = {"DAYKEEPER_DATA_DIR": str(data_dir)}
    if ON_POSTGRES:
        place = Path(data_dir).resolve()
        env["DAYKEEPER_DATABASE_URL"] = _urls.get(place) or _urls.setdefault(place, _create(_template()))
    return env


def settings_for(data_dir, **env):
    return load_settings(env_for(data_dir) | env, Path(data_dir) / ".env")


def empty_postgres():
    """The address of a database without tables. It is dropped after the test."""
    return _urls.setdefault(object(), _create("template0"))


def rows(env, sql, *parameters):
    if url := env.get("DAYKEEPER_DATABASE_URL"):
        with DataFolder(Path(), url=url).transaction("read") as db:
            return [tuple(row) for row in db.rows(sql, *parameters)]
    uri = f"{Path(env['DAYKEEPER_DATA_DIR'], 'daykeeper.db').as_uri()}?mode=ro"
    with contextlib.closing(sqlite3.connect(uri, uri=True)) as connection:
        return connection.execute(sql, parameters).fetchall()


def write(env, sql):
    if url := env.get("DAYKEEPER_DATABASE_URL"):
        with DataFolder(Path(), url=url).transaction("write") as db:
            db.run(sql)
        return
    path = Path(env["DAYKEEPER_DATA_DIR"], "daykeeper.db")
    with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute(sql)


def every_row(folder):
    """Of PostgreSQL, whose files are not ours to read."""
    if not folder.url:
        return b""
    with folder.transaction("read") as db:
        found = [row for table in catalog.tables(db) for row in db.rows(f"SELECT * FROM {table}")]
    return "\n".join(str(value) for row in found for value in row).encode()


def drop_all():
    while _urls:
        _drop(_urls.popitem()[1])


def drop_template():
    if _template.cache_info().currsize:
        _drop(_address(_template()))


@functools.cache
def _template():
    from storage.postgres import startup

    startup.prepare(url := _create("template0"))
    return _name(url)


def _create(template):
    name = f"test_{secrets.token_hex(6)}"
    _admin().execute(f"CREATE DATABASE {name} TEMPLATE {template}")
    return _address(name)


def _drop(url):
    _admin().execute(f"DROP DATABASE {_name(url)} WITH (FORCE)")


def _address(name):
    parts = urlsplit(SERVER)
    return f"postgresql://{parts.netloc}/{name}{'?' * bool(parts.query)}{parts.query}"


def _name(url):
    return urlsplit(url).path[1:]


@functools.cache
def _admin():
    import psycopg

    return psycopg.connect(SERVER, autocommit=True)
