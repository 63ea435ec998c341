"""What goes wrong at a first start ends the real process in one sentence, and in no loop of logins."""

import asyncio
import re
import socket
import sys

from bot.discord_io.gateway import MISSING_INTENT, WRONG_TOKEN
from tests.support.forking import ForkedBot

# The bot asks for no privileged intent, so this one is made to.
ASKS_FOR_CONTENT = (
    "import bot.cli.main; from bot.discord_io.gateway import INTENTS; "
    "INTENTS.message_content = True; bot.cli.main.main()"
)


async def last_words(bot):
    await bot.spawn()
    try:
        assert await asyncio.wait_for(bot.wait(), 60) == 1
    finally:
        await bot.kill()
    return [line for line in bot.log.splitlines() if not re.match(r"\S+ \S+ INFO ", line)]


async def test_a_wrong_token(discord, tmp_path):
    assert await last_words(ForkedBot(discord, tmp_path, {"DISCORD_TOKEN": "wrong.token"})) == [WRONG_TOKEN]
    assert (len(discord.requests), discord.identifies) == (1, 0)


async def test_a_refused_intent(discord, tmp_path):
    discord.privileged_intents = False
    bot = ForkedBot(discord, tmp_path, command=(sys.executable, "-P", "-c", ASKS_FOR_CONTENT, "run"))
    assert await last_words(bot) == [MISSING_INTENT]
    assert discord.identifies == 1


async def test_a_busy_port(discord, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as holder:
        port = holder.getsockname()[1]
        [sentence] = await last_words(ForkedBot(discord, tmp_path, {"DAYKEEPER_PORT": str(port)}))
    assert sentence.startswith(f"Port {port} is in use; stop")
    assert discord.requests == []


async def test_a_second_instance(live):
    [sentence] = await last_words(ForkedBot(live.discord, live.bot.data_dir))
    assert sentence.startswith("Daykeeper is already running")
    assert live.discord.identifies == 1
    assert live.bot.running
