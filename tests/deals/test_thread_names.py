from dataclasses import replace
from types import SimpleNamespace

import discord
import pytest

from bot.deals import threads
from domain.time import HOUR, local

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
async def test_a_thread_is_known_again_by_its_name_and_its_age(talk, name, age, is_its_own):
    deal = replace(await talk.deal(), thread_id=None)
    thread_id = discord.utils.time_snowflake(local(deal.opened_at - age, "UTC"))

    async def request(*_, **__):
        return {"threads": [{"id": str(thread_id), "name": name, "owner_id": BOT, "type": 12}]}

    found = await threads.find(SimpleNamespace(request=request), 1, deal, BOT, deal.opened_at)
    assert (threads.name_of(deal), found) == ("Cleo · deal 1", thread_id if is_its_own else None)
