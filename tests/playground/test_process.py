import sys
from datetime import UTC, datetime

import pytest

from playground.process import BotFailed, BotProcess, free_port
from tests.playground.sample_bot import COMMAND


async def test_a_bot_keeps_its_address_and_its_time_across_a_kill(standin, ada, tmp_path, monkeypatch):
    monkeypatch.setenv("LLM_API_KEY", "real")
    bot = BotProcess(standin, tmp_path / "new", offset=-60, command=COMMAND)
    async with bot:
        url, pid = bot.url, bot.pid
        await bot.advance(100)
        await bot.kill()
        await bot.advance(86_400)
        await bot.start()

        assert (await ada.command("offer")).content == "An offer"
        assert (bot.url, bot.pid != pid, standin.identifies) == (url, True, 2)
        assert (bot.now() - datetime.now(UTC)).days == 1
        assert await bot.stop() == 0
    assert "offset 86440.0 key None" in bot.log


@pytest.mark.skipif(sys.platform != "linux", reason="other systems choose ports in their own ways")
def test_a_port_chosen_for_one_bot_is_not_chosen_for_another_before_it_listens():
    assert len({free_port() for _ in range(500)}) == 500


async def test_a_bot_that_exits_is_reported_with_its_log(standin, tmp_path):
    bot = BotProcess(standin, tmp_path, command=(sys.executable, "-c", "raise SystemExit('port in use')"))

    with pytest.raises(BotFailed, match="code 1:\nport in use"):
        await bot.start()
