from types import SimpleNamespace
from unittest.mock import AsyncMock, Mock

import discord
import pytest

from bot.deals import threads
from domain.deals.deal import Deal
from domain.time import HOUR, local
from tests.support.spans import at

BOT = 9


@pytest.mark.parametrize(
    ("name", "age", "is_its_own"),
    [
        ("Cleo · deal 1", 0, True),
        ("Creator · deal 1", 0, True),
        ("Cleo · deal 1", HOUR, False),  # from before a restore
        ("Dev · deal 1", 0, False),
        ("Cleo · deal 12", 0, False),
    ],
)
async def test_a_thread_is_known_again_by_its_name_and_its_age(name, age, is_its_own):
    deal = Deal("0a1b2c3d", 1, "", 1, 2, "Cleo", 1, None, "", "", "", at("10:00"), 1, 1)
    thread_id = discord.utils.time_snowflake(local(deal.opened_at - age, "UTC"))

    thread = SimpleNamespace(id=thread_id, name=name, owner_id=BOT, type=discord.ChannelType.private_thread)

    async def archived_threads(**_):
        yield thread

    channel = Mock(guild=Mock(active_threads=AsyncMock(return_value=[])), archived_threads=archived_threads)
    found = await threads.find_thread(channel, deal, BOT, deal.opened_at)
    assert (threads.thread_name(deal), found) == ("Cleo · deal 1", thread if is_its_own else None)
