import asyncio
import shutil
import types

import aiohttp

from bot import waiting
from bot.config import load_settings
from bot.setup.checks import network
from playground.process import free_port
from storage.errors import Unavailable
from storage.sqlite import DISK_ERROR
from tests.support.live import eventually


async def test_a_bot_that_waits_for_room_says_so_to_the_doctor_and_a_scrape(tmp_path, monkeypatch, caplog):
    def fails(_):
        raise Unavailable(DISK_ERROR)

    async def start():
        async with waiting.open_app_when_possible(settings, stop):
            pass

    given = {"DAYKEEPER_DATA_DIR": str(tmp_path), "DAYKEEPER_PORT": str(free_port())}
    settings, stop = load_settings(given, tmp_path / ".env"), asyncio.Event()
    settings.folder.database.path.touch()
    monkeypatch.setattr(waiting, "open_app", fails)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: types.SimpleNamespace(free=0))
    starting = asyncio.create_task(start())
    await eventually(lambda: "the disk is full" in caplog.text)
    *_, last = [finding async for finding in network.instance_and_port(settings)]
    assert last.text.endswith("yet: the disk is full. It starts by itself once that is mended.")
    async with aiohttp.ClientSession() as http:
        assert (await http.get(f"{settings.local_url}/metrics")).status == 200
    stop.set()
    assert isinstance((await asyncio.gather(starting, return_exceptions=True))[0], waiting.StoppedWaiting)
