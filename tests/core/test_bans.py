"""Too many refusals make Discord's edge ban the address, and requests during a ban are refusals too."""

from unittest.mock import AsyncMock, Mock

import discord
import pytest

from bot.discord_io.api import banned_for
from bot.discord_io.outbox_worker import POSTS_AT_ONCE
from domain.time import HOUR, MINUTE, SECOND
from storage import outbox
from storage.session import Signal
from tests.support.live import eventually
from tests.support.outbox import outbox_worker_sending


def refusal(headers, status=429):
    return discord.HTTPException(Mock(status=status, headers=headers), "error code: 1015")


@pytest.mark.parametrize(
    ("error", "ban"),
    [
        (refusal({"Retry-After": "600"}), 10 * MINUTE),
        (refusal({"Retry-After": "86400"}), HOUR),
        (refusal({"Retry-After": "Wed, 04 Mar 2026 11:00:00 GMT"}), MINUTE),
        (refusal({}), MINUTE),
        (refusal({"Retry-After": "600", "Via": "1.1 google"}), 0),
        (refusal({"Retry-After": "600"}, status=503), 0),
        (TimeoutError(), 0),
    ],
)
def test_a_ban_is_told_from_a_rate_limit(error, ban):
    assert banned_for(error) == ban


async def test_a_ban_holds_every_post_back_until_its_end_but_no_reply(app):
    async def owe(*destinations):
        await app.db.transact(None, lambda db: [outbox.add(db, None, to, "", 2**62) for to in destinations])

    async def owed_after(time):
        app.clock.real = lambda: began + time
        app.db.signals[Signal.OUTBOX].set()
        await outbox_worker.until_idle(20)
        return await app.db.read(lambda db: db.value("SELECT COUNT(*) FROM outbox"))

    began, send = app.clock.real(), AsyncMock(side_effect=refusal({"Retry-After": "600"}))
    await owe(*(f"channel:{number}" for number in range(100)))
    async with outbox_worker_sending(app, send) as outbox_worker:
        assert (await owed_after(0), send.call_count) == (100, POSTS_AT_ONCE)
        send.side_effect = send.return_value = None
        await owe("answer:1")
        assert (await owed_after(9 * MINUTE), send.call_count) == (100, POSTS_AT_ONCE + 1)
        assert await owed_after(10 * MINUTE) == 0


async def test_the_outbox_worker_wakes_when_the_ban_ends(app, monkeypatch):
    sleeps = []

    async def note_sleep(wake, seconds):
        sleeps.append(seconds)
        await wake.wait()

    monkeypatch.setattr("bot.discord_io.outbox_worker.wait_for", note_sleep)
    began = app.clock.real()
    await app.db.transact(None, outbox.add, None, "channel:1", "", 2**62)
    async with outbox_worker_sending(app, AsyncMock(side_effect=refusal({"Retry-After": "30"}))):
        await eventually(lambda: 1 in sleeps)  # until the message's own retry
        app.clock.real = lambda: began + 10 * SECOND
        app.db.signals[Signal.OUTBOX].set()
        assert await eventually(lambda: 20 in sleeps)
