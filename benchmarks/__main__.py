"""`make bench` runs them all; `make bench ONLY="writer memory"` runs some."""

import importlib
import os
import platform
import sqlite3
import sys

NAMES = (
    "writer",
    "memory",
    "chat",
    "idle",
    "categories",
    "understanding",
    "recall",
    "memories",
    "insights",
    "habits",
    "nudges",
    "deal_reading",
    "deals",
    "rooms",
    "year",
    "transfer",
    "backup",
)


def main() -> None:
    chosen = sys.argv[1:] or NAMES
    if unknown := set(chosen) - set(NAMES):
        sys.exit(f"There is no benchmark {', '.join(unknown)}; there are {', '.join(NAMES)}.")
    print(f"{os.cpu_count()} cores, Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}")
    for name in chosen:
        print(f"\n## {name}", flush=True)
        importlib.import_module(f"benchmarks.{name}").main()


if __name__ == "__main__":
    main()
