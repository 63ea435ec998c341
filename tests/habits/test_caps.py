"""Each cap against ten times its size of input."""

from dataclasses import replace

from benchmarks.habit_members import KINDS, points_of
from bot.charts.render import render
from bot.coach import feedback
from bot.habits import devices, points, preferences, views
from bot.habits.records import PreferenceRecord
from domain.habits.battery import DEVICES_KEPT, REPORTS_KEPT, DeviceReport
from domain.habits.points import POINTS_KEPT, Point
from domain.habits.preferences import (
    CONTROLS_KEPT,
    OVERRIDES_KEPT,
    PREFERENCES_KEPT,
    Choice,
    Learned,
    beyond_caps,
)
from domain.time import DAY, MINUTE, QUARTER
from storage.habits.preferences import add_choice

WORST = "*_~|" * 24


def fits_discord(message):
    sizes = [len(message.title), len(message.body), len(message.footer)]
    sizes += [len(field.name) + len(field.value) for field in message.fields]
    return sum(sizes) <= 6_000 and all(len(field.value) <= 1_024 for field in message.fields)


async def test_the_newest_points_are_kept(desk):
    last = 10 * POINTS_KEPT

    def flood(ctx):
        ctx.db.run_many(
            """INSERT INTO behaviour_points (member_id, start_at, day, hour, intent, workload, power, actions)
            VALUES (?, ?, 1, 0, 'work', 'code', 'ac', 0)""",
            ((ctx.user_id, n * QUARTER) for n in range(1, last)),
        )
        points.save_points(ctx, [Point(last * QUARTER, 1, 0, 5, "work", "code")])

    await desk.save(flood)
    kept = await desk.rows("SELECT COUNT(*), MIN(start_at) FROM behaviour_points")
    assert kept == [(POINTS_KEPT, (last - POINTS_KEPT + 1) * QUARTER)]


async def test_the_newest_choices_are_kept_also_where_many_share_an_instant(desk):
    def flood(ctx):
        for n in range(10 * OVERRIDES_KEPT - 1):
            add_choice(ctx.db, ctx.user_id, Choice("lamp", "den", ctx.now - n // 7, 1, 2, n))
        preferences.record_posted_choice(ctx, Choice("lamp", "den", ctx.now, 1, 2))

    await desk.save(flood)
    assert await desk.rows("SELECT COUNT(*), MIN(at) FROM overrides") == [(OVERRIDES_KEPT, desk.now - 142)]


async def test_a_flood_of_controls_keeps_the_newest_and_the_bots_own_and_still_fits_a_message(desk):
    def flood(ctx):
        controls = ["sprint_length", *(f"{WORST}{n:04}" for n in range(1, 10 * CONTROLS_KEPT))]
        older = [Learned(name, WORST, WORST * 5, 1, 3, ctx.now - DAY + n) for n, name in enumerate(controls)]
        PreferenceRecord.apply(ctx, [PreferenceRecord.dump(each) for each in older[:-1]])
        for _ in range(3):
            preferences.record_posted_choice(ctx, Choice(controls[-1], WORST, ctx.now, 1, WORST * 5))
        points.save_points(ctx, points_of(KINDS["lark"], 28, seed=1))

    await desk.save(flood)
    kept = [control for (control,) in await desk.rows("SELECT control FROM preferences ORDER BY chosen_at")]
    assert (len(kept), kept[0], kept[-1]) == (CONTROLS_KEPT, "sprint_length", f"{WORST}0999")
    shown = await desk.ask(feedback.show_habits)
    assert fits_discord(shown)
    assert render(shown.picture.description).startswith(b"\x89PNG")


def test_a_flood_of_contexts_keeps_the_newest():
    one = Learned("lamp", "", 1, 1, 3)
    many = [replace(one, context=str(n), chosen_at=n) for n in range(10 * PREFERENCES_KEPT)]
    assert set(many) - set(beyond_caps(many)) == set(many[-PREFERENCES_KEPT:])


async def test_the_newest_devices_and_reports_are_kept_and_fit_a_message(desk):
    def flood(ctx):
        for n in range(10 * DEVICES_KEPT):
            for back, percent in ((30, 90), (0, 80)):
                devices.store_report(
                    ctx,
                    DeviceReport(f"{WORST}{n:03}", ctx.now - back * MINUTE - n - 1, percent, True, -50, 140),
                )
        devices.save_reports(
            ctx, [DeviceReport("laptop", ctx.now - n, 50, True) for n in range(10 * REPORTS_KEPT)]
        )

    await desk.save(flood)
    counts = dict(await desk.rows("SELECT device, COUNT(*) FROM device_reports GROUP BY device"))
    assert counts == {"laptop": REPORTS_KEPT} | {f"{WORST}{n:03}": 2 for n in range(DEVICES_KEPT - 1)}
    shown = await desk.ask(views.show_battery)
    assert fits_discord(shown)
    assert render(shown.picture.description).startswith(b"\x89PNG")
