from types import SimpleNamespace

import discord
import pytest

from bot.deals import threads
from domain.deals.model import Deal
from domain.time import HOUR, local
from tests.support.spans import at

BOT = 9


@pytest.mark.parametrize(
    ("name", "age", "is_its_own"),
    [
        ("Cleo · deal 1", 0, True),
        ("Creator · deal 1", 0, True),
        ("Cleo · deal 1 · 0a1b2c", 0, True),
        ("Cleo · deal 1", HOUR, False),  # from before a restore
        ("Dev · deal 1", 0, False),
        ("Cleo · deal 12", 0, False),
    ],
)
async def test_a_thread_is_known_again_by_its_name_and_its_age(name, age, is_its_own):
    deal = Deal("0a1b2c3d", 1, "", 1, 2, "Cleo", 1, None, "", "", "", at("10:00"), 1, 1)
    thread_id = discord.utils.time_snowflake(local(deal.opened_at - age, "UTC"))

    async def request(*_, **__):
        return {"threads": [{"id": str(thread_id), "name": name, "owner_id": BOT, "type": 12}]}

    found = await threads.find(SimpleNamespace(request=request), 1, deal, BOT, deal.opened_at)
    assert (threads.name_of(deal), found) == ("Cleo · deal 1", thread_id if is_its_own else None)
