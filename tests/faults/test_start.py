"""The disk or a lock is in the way already when the bot starts."""

import contextlib
import sqlite3

import pytest

from storage import backups
from storage.errors import Unavailable
from storage.folder import DataFolder
from tests.faults.disk import Fault
from tests.faults.power.workload import RUBBISH, release, start
from tests.faults.watching import ON_THE_SHARED_BOT, add_rule, last_quarter, until_ready
from tests.support.live import eventually

pytestmark = pytest.mark.sqlite_only


async def until_refusing(live):
    """Whether it could open the database or waits for it."""
    logged = len(live.bot.log)
    await live.bot.spawn()
    await eventually(lambda: " ERROR " in live.bot.log[logged:] or "webhooks are at" in live.bot.log[logged:])
    posted, ready = await live.post(last_quarter(live)), await live.request("GET", "/readyz", "")
    assert (posted.status, "Retry-After" in posted.headers, ready.status) == (503, True, 503)
    assert (await live.request("GET", "/healthz", "")).status == 200


@ON_THE_SHARED_BOT
@pytest.mark.parametrize("fault", [Fault.FULL, Fault.BAD_SYNC, Fault.READ_ONLY], ids=lambda fault: fault.name)
async def test_the_bot_outlasts_a_fault_of_the_disk_that_it_finds_at_start(live, disk, fault):
    await add_rule(live, "before")
    await live.bot.kill()
    disk.fail(fault)
    await until_refusing(live)
    disk.mend()
    await until_ready(live)
    assert "before" in (await live.ada.command("rule list")).text
    assert (await live.post(last_quarter(live))).status == 200


@ON_THE_SHARED_BOT
async def test_the_bot_outlasts_a_lock_that_it_finds_at_start(live):
    await live.bot.stop()
    with contextlib.closing(sqlite3.connect(live.bot.data_dir / "daykeeper.db")) as other:
        other.execute("PRAGMA locking_mode = EXCLUSIVE")  # keeps readers out too
        other.execute("BEGIN EXCLUSIVE")
        await until_refusing(live)
        assert "another program" in (await live.request("GET", "/readyz", "")).body["error"]
    await until_ready(live)
    assert (await live.post(last_quarter(live))).status == 200


@ON_THE_SHARED_BOT
async def test_damage_found_while_running_is_told_and_the_recovery_waits_for_room(live, disk):
    database, owner = live.bot.data_dir / "daykeeper.db", live.discord.owner
    live.write("PRAGMA wal_checkpoint(TRUNCATE)")
    [(page,)] = live.rows("SELECT rootpage FROM sqlite_master WHERE name = 'audit'")
    with database.open("r+b") as file:
        file.seek((page - 1) * len(RUBBISH))
        file.write(RUBBISH)
    assert "Saving failed: the database is damaged" in (await add_rule(live, "refused")).text
    await owner.dm.wait_for(lambda message: "Restart me soon" in message.text)
    assert "generic" in (await live.ada.command("source list")).text

    await live.bot.stop()
    damaged = database.read_bytes()
    disk.fail(Fault.FULL)
    await until_refusing(live)
    assert (await live.bot.stop(), database.read_bytes()) == (0, damaged)
    disk.mend()
    await live.bot.start()
    await owner.dm.wait_for(lambda message: "I restored the backup" in message.text)
    assert "now counts" in (await add_rule(live, "after")).text


@pytest.mark.parametrize(("fault", "cause"), [(Fault.FULL, "full"), (Fault.READ_ONLY, "Read-only")])
async def test_a_first_start_in_an_unusable_folder_ends_in_one_sentence(unstarted, own_disk, fault, cause):
    bot = unstarted.bot
    bot.env |= own_disk.env
    own_disk.fail(fault)
    await bot.spawn()
    await eventually(lambda: not bot.running)
    assert await bot.wait() == 1
    (sentence,) = bot.log.splitlines()
    assert sentence.startswith(f"Cannot use {bot.data_dir}: ")
    assert cause in sentence


def test_an_upgrade_that_has_to_wait_piles_up_no_backups(tmp_path):
    start(folder := DataFolder(tmp_path))
    with release(newer=True):
        with folder.database.transaction("write"), pytest.raises(Unavailable, match="another program"):
            start(folder)
        assert start(folder).upgraded_after
    assert len(backups.listed(folder)) == 1
