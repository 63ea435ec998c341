"""The real bot takes over from a released one that was killed in mid-work. See `record_running.py`."""

import json
import sqlite3
import time
from contextlib import closing

import pytest

from playground.simulation import StateFile
from tests.deals.stage import Stage, saying
from tests.releases.record import HERE
from tests.support.cli import beside
from tests.support.live import eventually

# What a running bot uses up, or writes anew.
PASSING = {"outbox", "jobs", "inbox", "delivered", "deal_errands", "stale_quarters", "facts"}


class Release:
    """Discord as the released bot left it, and the clock at that moment."""

    def __init__(self, live, case):
        self.live, self.case, self.stage = live, case, Stage(live)
        self.cleo, self.dev = self.stage.creator("Cleo"), self.stage.creator("Dev")
        StateFile(case).load(live.discord)
        saved = json.loads((case / "playground.json").read_text("utf-8"))
        live.discord.ids.last = max(message["id"] for message in saved["messages"])
        live.bot.offset = saved["now"] - time.time()
        live.bot.data_dir.mkdir()
        self.dump = (case / "database.sql").read_text("utf-8")

    async def start_on_its_database(self):
        bot = self.live.bot
        with closing(sqlite3.connect(bot.data_dir / "daykeeper.db")) as old:
            old.executescript(self.dump)
            with old:  # these two are in real time, which has moved on since the recording
                tried = round(time.time() * 1000)
                old.execute(
                    "UPDATE outbox SET first_tried_at = ?, retry_at = 0 WHERE first_tried_at", [tried]
                )
        if "DAYKEEPER_DATABASE_URL" in bot.env:
            moved = await beside(bot, "move-to-postgres")
            assert moved.returncode == 0, moved.stderr
        await bot.start()

    async def start_on_its_backup(self):
        (backup,) = self.case.glob("*.db.gz")
        restored = await beside(self.live.bot, "restore", backup)
        assert restored.returncode == 0, restored.stderr
        await self.live.bot.start()

    def tables_with_rows_lost(self):
        with closing(sqlite3.connect(":memory:")) as old:
            old.executescript(self.dump)
            tables = {name for (name,) in old.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
            return [
                table
                for table in tables - PASSING
                if self.live.count(table) < old.execute(f"SELECT COUNT(*) FROM {table}").fetchone()[0]
            ]

    async def offer_to(self, creator):
        return (await self.stage.thread_of(creator)).messages[0]

    def told_ada(self, words):
        return [message for message in self.live.ada.dm.messages if words in message.text]


@pytest.fixture(params=sorted(HERE.glob("schema-*/running")), ids=lambda case: case.parent.name)
def release(request, unstarted):
    return Release(unstarted, request.param)


async def test_its_waiting_messages_are_delivered_once_and_their_buttons_work(release):
    live, stage = release.live, release.stage
    thread = await stage.thread_of(release.dev)
    before = len(live.ada.dm.messages), len(thread.messages)
    (day_card,) = release.told_ada("Meter")
    edits = day_card.edits
    await release.start_on_its_database()
    await live.until_delivered()
    assert release.tables_with_rows_lost() == []
    (reminder,) = live.ada.dm.messages[before[0] :]
    assert ("Call the dentist" in reminder.text, day_card.edits > edits) == (True, True)
    assert [message.author.bot for message in thread.messages[before[1] :]] == [True]

    await live.ada.press(reminder, next(label for label in reminder.buttons if "10" in label))
    assert live.rows("SELECT text FROM reminders WHERE snoozed_until IS NOT NULL") == [("Call the dentist",)]
    await stage.mia.press(await stage.card("Dev"), "Take over")
    await eventually(lambda: stage.mia in thread.members)


@pytest.mark.parametrize("start", [Release.start_on_its_database, Release.start_on_its_backup])
async def test_its_waiting_jobs_run_when_they_are_due(release, start):
    live = release.live
    await start(release)
    await live.until_delivered()
    assert (release.tables_with_rows_lost(), release.told_ada("Water the fern")) == ([], [])
    await live.bot.advance(2 * 3600)
    await live.until_delivered()
    assert len(release.told_ada("Water the fern")) == 1


async def test_the_open_offer_in_its_backup_is_accepted_once_a_manager_has_handed_it_back(release):
    await release.start_on_its_backup()
    await release.stage.mia.press(await release.stage.card("Cleo"), "Hand back")
    await release.live.until_delivered()
    thread = await release.stage.thread_of(release.cleo)
    await release.cleo.press([each for each in thread.messages if "Accept" in each.buttons][-1], "Accept")
    await saying(thread, "Agreed: $1,000")


async def test_its_open_offer_is_countered_and_then_accepted(release):
    await release.start_on_its_database()
    cleo, offer = release.cleo, await release.offer_to(release.cleo)
    await cleo.submit(await cleo.press(offer, "Counter"), amount="1,800")
    better = await offer.channel.wait_for(lambda each: each.id > offer.id and "Accept" in each.buttons)
    await cleo.press(better, "Accept")
    await eventually(lambda: release.live.rows("SELECT 1 FROM deals WHERE state = 'agreed'"))


@pytest.mark.parametrize(
    ("button", "state"), [("Accept", "agreed"), ("Decline", "rejected"), ("Talk to a person", "escalated")]
)
async def test_each_button_of_its_open_offer_works(release, button, state):
    await release.start_on_its_database()
    await release.cleo.press(await release.offer_to(release.cleo), button)
    assert release.live.rows("SELECT state FROM deals WHERE creator_name = 'Cleo'") == [(state,)]


async def test_its_export_of_a_server_imports_and_the_open_offer_is_accepted(release):
    live = release.live
    imported = await beside(live.bot, "import", release.case / "export", "--all")
    assert imported.returncode == 0, imported.stderr
    await live.bot.start()
    assert live.rows("SELECT creator_name FROM deals ORDER BY number") == [("Cleo",), ("Dev",)]
    assert "deal_entries" not in release.tables_with_rows_lost()
    offer = await release.offer_to(release.cleo)
    await release.cleo.press(offer, "Accept")
    await saying(offer.channel, "Agreed: $1,000")
