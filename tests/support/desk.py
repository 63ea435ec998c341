"""The use cases on a real database, with a clock that stands still and no Discord."""

import subprocess
import sys

from bot.formats.phrases import built_in_phrases
from bot.jobs import JobRunner
from bot.messages.model import from_json
from bot.services import members
from bot.services.chat.replying import Address
from bot.services.flows import chatting
from bot.services.focus import intake, views
from bot.services.mood import views as mood_views
from domain.chat.understand import understand
from domain.time import QUARTER
from storage import outbox
from tests.support import databases
from tests.support.spans import ZONE, at, span

ADA = 1001
_DUMP = """import sys, pathlib
for path in pathlib.Path(sys.argv[1]).rglob("*"):
    if path.is_file():
        sys.stdout.buffer.write(path.read_bytes())"""


class Desk:
    def __init__(self, app, user_id=ADA):
        self.app = app
        self.user_id = user_id
        self.runner = JobRunner(app)
        self._message_ids = user_id * 10**6
        self.replies = []  # to chat messages
        self.said = []  # (time, slot, message) of everything unprompted

    @property
    def now(self):
        return self.app.clock.now()

    async def start(self, zone=ZONE, day_start=None, **settings):
        await self.do(members.start, zone, day_start)
        await self.change(**settings)
        return self

    async def change(self, **settings):
        return await self.do(members.change_settings, settings)

    async def do(self, use_case, *args):
        result = await self.save(use_case, *args)
        await self.wait(0)
        return result

    async def save(self, use_case, *args):
        """Runs no due work afterwards."""
        return await self.app.db.transact(
            self.user_id, lambda db: use_case(self.app.call(db, self.user_id), *args)
        )

    async def ask(self, query, *args):
        return await self.app.ask(self.user_id, query, *args)

    async def post(self, *spans):
        await self.do(intake.store, spans)

    async def live(self, *apps):
        """Spends a quarter hour in each app, and reports it as it ends."""
        for app in apps:
            await self.wait(QUARTER)
            await self.post(span(self.now - QUARTER, 900, app))

    async def say(self, text, **how):
        """Returns the reply's text, or None where a model is to write it."""
        self._message_ids += 1
        address = Address(f"answer:{how.pop('channel', 1)}", 2**62, message_id=self._message_ids)
        heard = chatting.Heard(self._message_ids, text, understand(text, built_in_phrases()), address, **how)
        await self.do(chatting.hear, heard)
        return self.replies.pop().text if self.replies else None

    async def mood(self):
        return (await self.ask(mood_views.mood_as_json))["emotions"]

    async def wait(self, time):
        await self.runner.advance(time, self._collect)

    async def wait_until(self, text):
        await self.wait(at(text) - self.now)

    async def come_back_at(self, text):
        """Downtime: the clock jumps."""
        self.app.clock.offset += at(text) - self.now
        await self.wait(0)

    async def day(self, on=None):
        return await self.ask(views.day_as_json, on)

    async def scores(self, on=None):
        return [interval["score"] for interval in (await self.day(on))["intervals"]]

    async def rows(self, sql, *parameters):
        return [tuple(row) for row in await self.app.db.read(lambda db: db.rows(sql, *parameters))]

    def messages(self):
        return [message for _, slot, message in self.said if not slot]

    def cards(self):
        return [message for _, slot, message in self.said if slot]

    def stored_bytes(self):
        """Through another process: closing a descriptor here would drop SQLite's locks."""
        files = subprocess.check_output([sys.executable, "-c", _DUMP, self.app.settings.data_dir])
        return files + databases.every_row(self.app.settings.folder)

    async def _collect(self):
        def take(db):
            rows = db.rows("SELECT * FROM outbox WHERE member_id = ? ORDER BY position", self.user_id)
            for row in rows:
                letter = outbox.Letter(*(row[name] for name in outbox.Letter._fields))
                outbox.remove(db, letter.id)
                outbox.note_delivered(db, letter, outbox.Delivered(1, self.now), self.now)
            return rows

        if await self.rows("SELECT 1 FROM outbox"):
            rows = await self.app.db.transact(self.user_id, take)
            letters = [(self.now, row["slot"], from_json(row["body"])) for row in rows]
            self.replies += [message for _, _, message in letters if message.answers]
            self.said += [letter for letter in letters if not letter[2].answers]
