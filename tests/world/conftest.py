import re
from dataclasses import replace

import pytest

from bot.mood.feelings import MemberMood
from bot.world import exploring, growth
from domain.mood import Emotion
from playground.standin.model import ChannelMessage
from tests.support.databases import ON_POSTGRES

CHANGES_ON_POSTGRES = "SELECT SUM(n_tup_ins + n_tup_upd + n_tup_del) FROM pg_stat_xact_user_tables"


@pytest.fixture
def capped(app):
    def cap(**caps):
        object.__setattr__(app.installation, "caps", replace(app.installation.caps, **caps))

    return cap


def figures(text):
    return [float(figure) for figure in re.findall(r"\d+(?:\.\d+)?", text)]


async def standing(desk):
    now = (await desk.ask(exploring.survey_world)).standing
    return now.intellect, now.senses, now.explorations


async def found(desk):
    rows = await desk.rows("SELECT name FROM discoveries WHERE checkpoint = 0 ORDER BY found_at, name")
    return [name for (name,) in rows]


async def chat_feeling(desk, **levels):
    """A chat message that leaves these emotions, and all others calm."""

    def chat(ctx):
        feelings = MemberMood(ctx)
        feelings.mood = replace(feelings.mood, emotions={e: levels.get(e, 0.5) for e in Emotion})
        growth.after_chat(ctx, feelings)
        feelings.save()

    await desk.do(chat)


async def rows_written(desk, use_case, *args):
    def counted(ctx):
        so_far = CHANGES_ON_POSTGRES if ON_POSTGRES else "SELECT total_changes()"
        before = ctx.db.value(so_far)
        use_case(ctx, *args)
        return ctx.db.value(so_far) - before

    return await desk.save(counted)


async def pressed_by_a_stranger(live, private, button):
    """On a copy in a channel, since only its owner sees the message itself."""
    discord = live.discord
    copy = ChannelMessage(
        discord.ids.next(), live.server.channel, discord.bot, "A copy", [], private.components
    )
    discord.post(copy)
    return await discord.owner.press(copy, button)
