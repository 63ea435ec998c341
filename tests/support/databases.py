"""Which database the tests run on. With TEST_ON=postgres, each data folder gets a PostgreSQL database."""

import contextlib
import functools
import os
import secrets
import sqlite3
from pathlib import Path
from urllib.parse import urlsplit

from bot.core.config import load_settings
from storage.database import engine_for
from storage.folder import DataFolder

ON_POSTGRES = os.environ.get("TEST_ON") == "postgres"
SERVER = os.environ.get("TEST_POSTGRES_URL", "")

_urls = {}  # by data folder
_emptied = []  # making a database takes longer than most tests
_altered = set()


def env_for(data_dir):
    env = {"DAYKEEPER_DATA_DIR": str(data_dir)}
    if ON_POSTGRES:
        place = Path(data_dir).resolve()
        if place not in _urls:
            _urls[place] = _emptied.pop() if _emptied else _create(_template())
        env["DAYKEEPER_DATABASE_URL"] = _urls[place]
    return env


def settings_for(data_dir, **env):
    return load_settings(env_for(data_dir) | env, Path(data_dir) / ".env")


def empty_postgres():
    """The address of a database without tables. It is dropped after the test."""
    _altered.add(url := _create("template0"))
    return _urls.setdefault(object(), url)


def rows(env, sql, *parameters):
    if url := env.get("DAYKEEPER_DATABASE_URL"):
        with engine_for(DataFolder(Path(), url=url)).transaction("read") as db:
            return [tuple(row) for row in db.rows(sql, *parameters)]
    uri = f"{Path(env['DAYKEEPER_DATA_DIR'], 'daykeeper.db').as_uri()}?mode=ro"
    with contextlib.closing(sqlite3.connect(uri, uri=True)) as connection:
        return connection.execute(sql, parameters).fetchall()


def write(env, sql):
    if url := env.get("DAYKEEPER_DATABASE_URL"):
        _altered.add(url)
        with engine_for(DataFolder(Path(), url=url)).transaction("write") as db:
            db.run(sql)
        return
    path = Path(env["DAYKEEPER_DATA_DIR"], "daykeeper.db")
    with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute(sql)


def every_row(folder):
    """Of PostgreSQL, whose files are not ours to read."""
    if not folder.url:
        return b""
    with engine_for(folder).transaction("read") as db:
        found = [row for table in db.tables() for row in db.rows(f"SELECT * FROM {table}")]
    return "\n".join(str(value) for row in found for value in row).encode()


def release(reuse):
    while _urls:
        url = _urls.popitem()[1]
        if reuse and url not in _altered:
            _empty(url)
            _emptied.append(url)
        else:
            _drop(url)


def drop_the_rest():
    if _template.cache_info().currsize:
        for url in (*_emptied, _address(_template())):
            _drop(url)


def _empty(url):
    others = "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = %s"
    _admin().execute(others, [_name(url)])
    with engine_for(DataFolder(Path(), url=url)).transaction("write") as db:
        db.run("; ".join(f"DELETE FROM {table}" for table in db.tables() - {"migrations"}))


@functools.cache
def _template():
    from storage.postgres.engine import bring_up_to_date

    with engine_for(DataFolder(Path(), url=(url := _create("template0")))).transaction("write") as db:
        bring_up_to_date(db)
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
