"""The real bot, which also notes each distinct statement that it runs, with its first parameters."""

import functools
import json
import os
import runpy
import sqlite3
from pathlib import Path

seen = set()


class Recording(sqlite3.Connection):
    def execute(self, sql, parameters=(), /):
        note(sql, parameters)
        return super().execute(sql, parameters)

    def executemany(self, sql, rows, /):
        rows = list(rows)
        note(sql, rows[0] if rows else [None] * sql.count("?"))
        return super().executemany(sql, rows)


def note(sql, parameters):
    if sql not in seen:
        seen.add(sql)
        with Path(os.environ["STATEMENTS"]).open("a", encoding="utf-8") as file:
            file.write(json.dumps([sql, list(parameters)], default=str) + "\n")


if __name__ == "__main__":
    sqlite3.connect = functools.partial(sqlite3.connect, factory=Recording)
    runpy.run_module("bot", run_name="__main__")
