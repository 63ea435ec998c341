"""A choice of privacy holds in a database from before it."""

import contextlib

import pytest

from bot.core import follow_ups
from bot.core.actions import run
from bot.habits import views as habit_views
from bot.privacy import privacy
from bot.rooms import studying
from bot.settings import settings as setting_settings
from domain.time import DAY, MINUTE
from storage import tombstones
from tests.habits import populate as habits
from tests.rooms import populate as rooms
from tests.support.desk import Desk
from tests.support.spans import WORK, span

EVERYTHING = {
    "members": "id, uses_model, titles_may_go_to, title_days, channel_id",
    "chat_turns": "member_id, said",
    "mood_log": "member_id, message",
    **dict.fromkeys(("behaviour_points", "habit_profiles", "habit_resets", "preferences", "overrides"), "*"),
    **dict.fromkeys(("devices", "device_reports", "room_choices", "stays"), "*"),
}


class Undo(Exception):
    pass


def stored(ctx):
    return {
        table: {tuple(row) for row in ctx.db.rows(f"SELECT {columns} FROM {table}")}
        for table, columns in EVERYTHING.items()
    }


async def chosen_and_replayed(desk, choose):
    """What is stored after the choice, which is then undone, and after its tombstones alone."""
    seen = {}

    def trial(ctx):
        choose(ctx)
        seen.update(chosen=stored(ctx), left=tombstones.recorded(ctx.db))
        raise Undo

    with contextlib.suppress(Undo):
        await desk.save(trial)
    assert await desk.ask(stored) != seen["chosen"]
    assert "zqx" not in str(seen["left"]).lower()
    await desk.save(lambda ctx: tombstones.replay(ctx.db, seen["left"]))
    return seen["chosen"], await desk.ask(stored)


@pytest.fixture
async def ada(desk):
    """Bob has the same rows, and keeps them."""
    for member in (desk, await Desk(desk.app, 1002).start()):
        await member.change(titles_may_go_to="model.example", channel_id=77)
        await member.live(WORK)
        await habits.populate(member)
    await rooms.populate(desk)
    desk.app.clock.offset += MINUTE
    return desk


async def test_each_choice_is_made_again_by_its_tombstone(ada):
    def settings(**changes):
        return lambda ctx: setting_settings.apply_settings(ctx, changes)

    for choose in (
        lambda ctx: habit_views.reset_control(ctx, "Zqxlamp"),
        lambda ctx: habit_views.forget_device(ctx, "zqxbook"),
        habit_views.reset_everything,
        settings(uses_model=False),
        settings(uses_model=True),
        settings(shares_titles=False),
        settings(channel_id=None),
        lambda ctx: privacy.change_privacy(ctx, 90, None, None),
        lambda ctx: studying.choose_counting(ctx, False),
        lambda ctx: studying.choose_counting(ctx, True),
    ):
        chosen, replayed = await chosen_and_replayed(ada, choose)
        assert replayed == chosen
        ada.app.clock.offset += 1


async def test_a_shorter_retention_expires_the_titles_that_a_restore_brings_back(desk):
    await desk.post(span("08:00", 900, WORK, title="Zqxold"))
    await desk.wait(3 * DAY)
    await chosen_and_replayed(desk, lambda ctx: privacy.change_privacy(ctx, 1, None, None))
    assert await desk.rows("SELECT COUNT(*) FROM span_packs") == [(1,)]
    await desk.wait(0)
    assert await desk.rows("SELECT COUNT(*) FROM span_packs") == [(0,)]


async def test_chat_that_was_forgotten_is_blanked_again(desk):
    await desk.say("thanks, the zqxclinic was kind")
    await desk.say("thanks again")
    await desk.wait(MINUTE)
    await desk.say("forget what I said about the zqxclinic")
    _, replayed = await chosen_and_replayed(desk, lambda ctx: run(ctx, follow_ups.choose(ctx.now, 0)))
    assert ("zqx" in str(replayed), "thanks again" in str(replayed)) == (False, True)
