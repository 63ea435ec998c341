"""`python -m tests.releases.record_running` adds to the present case a bot that was killed in mid-work.

Ada has a reminder to come, and one on its way to her. Cleo has an open offer. Dev has asked for a person,
and neither he nor the managers have been told yet.
"""

import asyncio
import json
import shutil
import sqlite3
import tempfile
import zipfile
from contextlib import closing
from pathlib import Path

import aiohttp

from playground.simulation import SavedState, StateFile
from playground.standin.server import StandIn
from storage import migrate
from tests.deals.stage import Stage
from tests.support.cli import beside
from tests.support.live import WRITE_WINDOW, Live, eventually
from tests.support.spans import PLAY, WORK


async def play(live):
    await live.bot.start()
    stage = await Stage(live).set_up()
    await stage.open(stage.creator("Cleo"))
    thread = await stage.open(dev := stage.creator("Dev"))
    live.token = await live.join()
    await live.ada.command("memory add", text="My locker is number 42")
    await live.ada.command("remind", when="in 1 hour", text="Call the dentist")
    await live.ada.command("remind", when="in 3 hours", text="Water the fern")
    await live.spend(WORK, WORK)
    await live.until_delivered()
    live.discord.hang("POST", "/channels/.*/messages$", after_accepting=False, times=100)
    await live.spend(PLAY, PLAY)
    await live.bot.advance(60)
    await dev.say("I want to talk to a person", thread)
    await eventually(lambda: len(live.rows("SELECT DISTINCT destination FROM outbox")) == 3)


async def record(case, folder):
    async with StandIn(write_window=WRITE_WINDOW) as discord, aiohttp.ClientSession() as http:
        live = Live(discord, http, folder / "data")
        try:
            await play(live)
            await beside(live.bot, "backup")
            await beside(live.bot, "export", "--all", "--to", folder / "export.zip")
        finally:
            await live.bot.kill()
        discord.commands = []
        StateFile(folder).save(discord, SavedState(secret=""))
    case.mkdir()
    chat = json.loads((folder / "playground.json").read_text("utf-8"))
    chat["now"] = live.bot.now().timestamp()
    (case / "playground.json").write_text(json.dumps(chat, ensure_ascii=False) + "\n", "utf-8")
    shutil.copy(max((folder / "data/backups").glob("*.gz")), case)
    with closing(sqlite3.connect(folder / "data/daykeeper.db")) as db:
        index = db.execute("SELECT type, name FROM sqlite_master WHERE name GLOB 'search_*' ORDER BY name")
        for kind, name in index.fetchall():  # a dump cannot hold the search index, and a start rebuilds it
            db.execute(f"DROP {kind} IF EXISTS {name}")
        (case / "database.sql").write_text("\n".join(db.iterdump()) + "\n", "utf-8")
    with zipfile.ZipFile(folder / "export.zip") as archive:
        archive.extractall(
            case / "export", [name for name in archive.namelist() if name.startswith("servers/")]
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        version = migrate.known_migrations()[-1].version
        asyncio.run(record(Path(__file__).parent / f"schema-{version}" / "running", Path(scratch)))
