"""A data folder's whole life on the real storage code, run as a process under disk.c.

It says in the log which stage begins, and what has been acknowledged.
"""

import asyncio
import importlib.util
import itertools
import os
import sys
from dataclasses import replace
from pathlib import Path
from unittest import mock

from domain.members import Member
from domain.memory.notes import Memory
from storage import backups, facts, files, inbox, members, migrate, sqlite, sqlite_engine, tombstones
from storage.backups import no_progress
from storage.database import engine_for, open_database
from storage.folder import DataFolder
from storage.memory import memories
from tests.faults.power.log import say

NOW = 1_772_614_800_000
ERASED_MEMBER, SECRET = 2, "zqxsecret"
# A raw key, which SQLCipher does not spend a tenth of a second on at each connection.
KEY = f"x'{'5a' * 32}'"
RUBBISH = b"\xa5" * 4096
CAN_ENCRYPT = importlib.util.find_spec("sqlcipher3") is not None

_RELEASED = migrate.known_migrations()
_UPGRADE = migrate.Migration(
    9001, "CREATE TABLE upgraded (key TEXT);\nINSERT INTO upgraded VALUES ('once');\n"
)
_numbers = itertools.count()


def release(*, newer):
    return mock.patch.object(migrate, "known_migrations", return_value=[*_RELEASED, *[_UPGRADE] * newer])


def count(db, name):
    facts.put(db, name, str(int(facts.get(db, name) or 0) + 1))


def start(folder):
    return engine_for(folder).prepare(NOW, lambda db, _: count(db, "recoveries"))


def _action(db, number):
    """In two tables, so that half of one, or one applied twice, would show."""
    inbox.record(db, str(number), None, inbox.Handled(answer="x" * 1500), NOW)
    count(db, "actions")


def _erase(db):
    members.erase(db, ERASED_MEMBER)
    tombstones.record(db, tombstones.Tombstone(NOW, members.MEMBER_ERASED, str(ERASED_MEMBER)))


async def _act(db, *batches):
    async def one(number):
        await db.transact(None, _action, number)
        say(f"saved {number}")

    for size in batches:
        await asyncio.gather(*(one(next(_numbers)) for _ in range(size)))


def _back_up(folder):
    path = backups.take(engine_for(folder), "manual", NOW).backup.path
    say(f"backup {path.name}")
    return path


async def _run_a_while(folder):
    async with open_database(folder) as db:
        await _act(db, 1, 2)


async def _first_run(folder):
    say("stage first start")
    start(folder)
    async with open_database(folder) as db:
        say("stage commits and checkpoints")
        # As it would be after a thousand pages.
        await db.transact(None, lambda session: session.value("PRAGMA wal_autocheckpoint = 16"))
        await db.transact(ERASED_MEMBER, members.save, Member(ERASED_MEMBER, NOW, "UTC"))
        await db.transact(ERASED_MEMBER, memories.add, ERASED_MEMBER, [Memory(0, NOW, SECRET)], NOW)
        await _act(db, 1, 1, 5, 1, 3, 1, 1, 8, 1, 1, 2, 1)
        say("stage backup")
        backup = _back_up(folder)
        await _act(db, 1, 2)
        say("stage erasure")
        await db.transact(ERASED_MEMBER, _erase)
        say("erased")
        await _act(db, 1, 2)
    return backup


async def _later_runs(folder, backup):
    say("stage migration")
    start(folder)
    await _run_a_while(folder)

    say("stage restore")
    engine_for(folder).restore(backup, NOW)
    say("restored")
    start(folder)
    await _run_a_while(folder)

    _back_up(folder)
    say("damaging")
    with folder.database.path.open("r+b") as file:
        file.seek(2 * len(RUBBISH))
        file.write(RUBBISH)
        files.sync(file)
    say("stage recovery")
    assert start(folder).recovery
    say("recovered")
    await _run_a_while(folder)

    if CAN_ENCRYPT:
        say("stage encryption")
        sqlite_engine.convert_folder(folder, keyed := replace(folder, key=KEY), no_progress)
        say("encrypted")
        await _run_a_while(keyed)


async def _live(folder):
    backup = await _first_run(folder)
    with release(newer=True):
        await _later_runs(folder, backup)


if __name__ == "__main__":
    sqlite._FOR_WRITING += tuple(sys.argv[1:])
    asyncio.run(_live(DataFolder(Path(os.environ["DISK_ROOT"]))))
