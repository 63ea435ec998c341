from bot.mood import commands
from bot.mood.records import LogRecord
from domain.time import HOUR
from storage import mood as moods


def traces(ctx):
    mood = moods.get(ctx.db, ctx.user_id)
    entries = [
        entry for entry in moods.newest_entries(ctx.db, ctx.user_id, 99) if entry.type == "serious_talk"
    ]
    return len(entries), bool(mood.serious_until), bool(mood.crisis_until)


async def test_each_serious_talk_leaves_the_mood_after_its_own_thirty_days(desk):
    await desk.say("I want to die")
    await desk.come_back_at("2026-03-10T10:00")
    await desk.say("my dog died")
    await desk.come_back_at("2026-04-03T09:00")
    assert await desk.ask(traces) == (2, True, True)
    await desk.wait(2 * HOUR)
    assert await desk.ask(traces) == (1, True, False)
    await desk.come_back_at("2026-04-10T10:00")
    assert await desk.ask(traces) == (0, False, False)
    assert await desk.rows("SELECT 1 FROM jobs WHERE kind = 'forget_serious_talk'") == []


async def test_no_snapshot_holds_it_and_no_import_brings_it_back(desk):
    await desk.say("I want to die")
    await desk.do(commands.save_snapshot, "then")
    (snapshot,) = await desk.ask(lambda ctx: list(moods.snapshots(ctx.db, ctx.user_id)))
    assert (snapshot.mood.serious_until, snapshot.mood.crisis_until) == (0, 0)
    exported = await desk.ask(
        lambda ctx: list(map(LogRecord.dump, moods.newest_entries(ctx.db, ctx.user_id, 9)))
    )
    await desk.come_back_at("2026-04-10T10:00")
    await desk.do(LogRecord.apply, exported)
    assert await desk.ask(traces) == (0, False, False)
