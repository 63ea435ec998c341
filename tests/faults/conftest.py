import shutil
import subprocess
import sys
from pathlib import Path

import aiohttp
import pytest
import pytest_asyncio

from playground.standin.server import StandIn
from tests.faults.disk import Disk
from tests.support.live import WRITE_WINDOW, Live, eventually
from tests.support.needs import require
from tests.support.stacks import has_a_stack


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    require(sys.platform == "linux", "Linux, for LD_PRELOAD")
    compiler = require(shutil.which("cc"), "a C compiler")
    built = tmp_path_factory.mktemp("library") / "disk.so"
    source = Path(__file__).with_name("disk.c")
    subprocess.run([compiler, "-shared", "-fPIC", "-pthread", "-o", built, source], check=True)
    return built


@pytest.fixture
def own_disk(library, tmp_path):
    """The disk under `tmp_path / "data"`, for a process that is given its `env`."""
    return Disk(library, tmp_path / "data", tmp_path / "fault")


@pytest.fixture(scope="package")
def disk(library, tmp_path_factory):
    """The disk under `live`. It lasts as long as `survivor`, whose clock would go back on an older folder."""
    place = tmp_path_factory.mktemp("faults")
    return Disk(library, place / "data", place / "fault")


@pytest_asyncio.fixture(scope="package", loop_scope="session")
async def survivor(disk):
    """One bot meets all the faults in turn, because a start costs more than most of these tests."""
    async with StandIn(write_window=WRITE_WINDOW) as discord, aiohttp.ClientSession() as http:
        live = Live(discord, http, Path(disk.env["DISK_ROOT"]))
        live.bot.env |= disk.env | {"DAYKEEPER_RATE_LIMIT": "0"}
        discord.nonce_window = 0  # so that a message that is sent twice shows twice
        yield live
        await live.bot.kill()


@pytest_asyncio.fixture(loop_scope="session")
async def live(survivor, disk):
    """Each test has a member of its own, and an owner who has heard of nothing for an hour."""
    live, discord, logged = survivor, survivor.discord, len(survivor.bot.log)
    if not live.bot.running:
        await live.bot.start()
    await live.bot.advance(3600)
    live.ada, live.token = discord.add_person(f"Member {live.count('members')}", live.server), None
    await live.join()
    await live.ada.command("settings", quiet_hours="none", working_hours="always")  # whatever the hour by now
    await live.post()  # a source's first delivery is confirmed by DM
    await eventually(lambda: live.ada.dm.messages)
    await discord.owner.command("admin backup")  # waits its turn, so the hourly one is over too
    await live.until_delivered()
    discord.owner.dm.log.clear()
    live.ada.dm.log.clear()
    yield live
    disk.mend()
    print(live.bot.log[logged:])
    assert not discord.violations
    assert not has_a_stack(live.bot.log[logged:])
