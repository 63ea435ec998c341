from playground.standin.gateway import HELLO, Connection
from tests.support.live import eventually


async def test_sigterm_ends_a_bot_that_is_in_the_middle_of_reconnecting(live, monkeypatch):
    unsent = []
    monkeypatch.setattr(Connection, "send", lambda _, op, data=None: unsent.append(op))
    await live.discord.close_gateway()
    await eventually(lambda: HELLO in unsent)  # it is back, and waits for that
    assert await live.bot.stop() == 0
