"""Messages that wait in a database of schema 16 get their subjects."""

import sqlite3
from contextlib import closing

from bot.startup import open_app
from storage import reminders
from storage.backups import no_progress
from tests.releases.record import HERE
from tests.support.databases import settings_for

RINGING = '{"text":"⏰","rows":[[{"label":"Done","action":"remind.done:%s:%s:5","kind":"button"}]]}'


async def test_a_deals_messages_keep_their_deal_and_a_reminders_can_be_withdrawn(tmp_path):
    with closing(sqlite3.connect(tmp_path / "daykeeper.db")) as old, old:
        old.executescript((HERE / "schema-16" / "database.sql").read_text("utf-8"))
        member_id, reminder_id = old.execute("SELECT member_id, id FROM reminders").fetchone()
        for position, about in enumerate((reminder_id, "another"), 100):
            old.execute(
                """INSERT INTO outbox (id, member_id, destination, position, body, token, slot, stale_at,
                retry_at, attempts) VALUES (?, ?, ?, ?, ?, '', '', 0, 0, 0)""",
                (about, member_id, f"dm:{member_id}", position, RINGING % (member_id, about)),
            )
    settings = settings_for(tmp_path)
    if settings.folder.url:
        from storage.postgres.moving import move

        move(settings.folder, settings.folder.url, no_progress)

    async with open_app(settings) as app:
        await app.db.transact(member_id, reminders.withdraw_unsent, member_id, reminder_id)
        rows = await app.db.read(lambda db: db.rows("SELECT id, subject, deal_id FROM outbox"))
    assert {row[0] for row in rows} & {reminder_id, "another"} == {"another"}
    of_deals = [(subject, f"deal:{deal_id}") for _, subject, deal_id in rows if deal_id]
    assert of_deals
    assert all(subject == expected for subject, expected in of_deals)
