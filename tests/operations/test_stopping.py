import asyncio

from bot.admin.maintenance import Maintenance
from playground.standin.gateway import HELLO, GatewayConnection
from storage.session import Signal
from tests.support.live import eventually


async def test_sigterm_ends_a_bot_that_is_in_the_middle_of_reconnecting(live, monkeypatch):
    unsent = []
    monkeypatch.setattr(GatewayConnection, "send", lambda _, op, data=None: unsent.append(op))
    await live.discord.close_gateway()
    await eventually(lambda: HELLO in unsent)  # it is back, and waits for that
    assert await live.bot.stop() == 0


async def test_an_hourly_backup_that_a_stop_cuts_short_is_no_failure(desk, caplog):
    maintenance, due = Maintenance(desk.app), desk.app.db.signals[Signal.BACKUP]
    maintenance.stop()
    loop = asyncio.create_task(maintenance.back_up_hourly())
    for _ in range(2):  # the second is taken up only when the first is over
        due.set()
        await eventually(lambda: loop.done() or not due.is_set())
    assert (loop.cancel(), "bot.admin.maintenance" in caplog.text) == (True, False)
