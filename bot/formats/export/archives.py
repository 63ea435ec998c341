"""The files within an export's ZIP, each written a row at a time."""

import csv
import io
import json
import zipfile
from collections.abc import Iterable
from typing import Any, BinaryIO

_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", "＝", "＋", "－", "＠")


def open_archive(file: BinaryIO) -> zipfile.ZipFile:
    return zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED)


def write_json(archive: zipfile.ZipFile, name: str, document: object) -> None:
    with _text(archive, name) as text:
        json.dump(document, text, indent=2)


def write_lines(archive: zipfile.ZipFile, name: str, rows: Iterable[dict[str, Any]]) -> int:
    count = 0
    with _text(archive, name) as lines:
        for row in rows:
            lines.write(_ENCODER.encode(row) + "\n")
            count += 1
    return count


def write_sheet(archive: zipfile.ZipFile, name: str, rows: Iterable[Iterable[object]]) -> None:
    # Without the byte-order mark, Excel reads UTF-8 as a legacy code page.
    with _text(archive, name, "utf-8-sig") as sheet:
        # All text is quoted, so that a semicolon in a title starts no new cell in any locale.
        csv.writer(sheet, quoting=csv.QUOTE_NONNUMERIC).writerows(map(safe_cell, row) for row in rows)


def safe_cell(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{value}" if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS) else value


def _text(archive: zipfile.ZipFile, name: str, encoding: str = "utf-8") -> io.TextIOWrapper:
    return io.TextIOWrapper(archive.open(name, "w", force_zip64=True), encoding, newline="")
