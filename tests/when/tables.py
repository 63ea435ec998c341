"""The model-labelled tables of phrases beside this file."""

from pathlib import Path

from domain.refusal import Refusal
from domain.time import local
from tests.support.spans import at

ZONES = ("Europe/Berlin", "America/Los_Angeles", "Asia/Kathmandu", "Pacific/Kiritimati", "UTC")


def rows(name, zone):
    """Yields the time of asking and a row's columns. A line "@ TIME" sets that time for what follows."""
    now = at("10:00", zone)
    for line in (Path(__file__).parent / name).read_text("utf-8").splitlines():
        if line.startswith("@ "):
            now = at(line[2:], zone)
        elif line and not line.startswith("# "):
            yield now, *(column.strip() for column in line.split(" | "))


def wall(instant, zone):
    return f"{local(instant, zone):%Y-%m-%d %H:%M}".removeprefix("2026-")


def mistakes(table, zone, read):
    """The rows for which `read` does not give the expected columns, or the expected refusal."""
    found = []
    for now, typed, *expected in rows(table, zone):
        try:
            got = read(typed, zone, now)
        except Refusal as refusal:
            refused_so = expected[0].startswith("!") and expected[0][1:] in str(refusal)
            got = expected if refused_so else [str(refusal)]
        if got != expected:
            found.append(f"{typed} -> {got}")
    print(*found, sep="\n")  # pytest shortens a list
    return found
