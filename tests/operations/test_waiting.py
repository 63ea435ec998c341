import asyncio
import shutil
import types
from unittest.mock import Mock

import aiohttp
import pytest

from bot.admin import waiting
from bot.core.config import load_settings
from bot.setup import checks
from playground.process import free_port
from storage.errors import DISK_ERROR, ShardTaken, Unavailable
from tests.support.live import eventually


async def test_a_bot_that_waits_for_room_says_so_to_the_doctor_and_a_scrape(tmp_path, monkeypatch, caplog):
    def fails(_):
        raise Unavailable(DISK_ERROR)

    async def start():
        async with waiting.open_with_retries(fails, settings, stop):
            pass

    given = {"DAYKEEPER_DATA_DIR": str(tmp_path), "DAYKEEPER_PORT": str(free_port())}
    settings, stop = load_settings(given, tmp_path / ".env"), asyncio.Event()
    settings.folder.database.path.touch()
    monkeypatch.setattr(shutil, "disk_usage", lambda _: types.SimpleNamespace(free=0))
    starting = asyncio.create_task(start())
    await eventually(lambda: "the disk is full" in caplog.text)
    *_, last = [finding async for finding in checks.instance_and_port(settings)]
    assert last.text.endswith("yet: the disk is full. It starts by itself once that is mended.")
    async with aiohttp.ClientSession() as http:
        assert (await http.get(f"{settings.local_url}/metrics")).status == 200
    stop.set()
    assert isinstance((await asyncio.gather(starting, return_exceptions=True))[0], waiting.StartCancelled)


async def test_a_start_that_has_waited_still_ends_at_a_shard_that_is_taken(tmp_path):
    given = {"DAYKEEPER_DATA_DIR": str(tmp_path), "DAYKEEPER_PORT": str(free_port())}
    settings = load_settings(given, tmp_path / ".env")
    settings.folder.database.path.touch()
    opening = Mock(side_effect=[Unavailable("the server is away"), ShardTaken()])
    with pytest.raises(ShardTaken):
        async with waiting.open_with_retries(opening, settings, asyncio.Event()):
            pass
