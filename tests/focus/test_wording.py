"""What a member reads day after day: praise, summaries, corrections and rules."""

from bot.coach import summary as coach_summary
from bot.focus import charts, corrections, rules, views
from bot.focus.messages import remarks
from domain.focus.categories import Category
from domain.members import Updates
from domain.time import DAY
from tests.support.spans import NEITHER, PLAY, WORK, span


async def summary(desk):
    await desk.wait(DAY)
    return next(message for message in desk.messages() if "ended at" in message.title)


async def test_praise_pings_nobody_and_a_second_run_gets_other_words(desk):
    await desk.change(updates=Updates.EVERY)
    await desk.live(WORK, WORK, WORK, NEITHER, WORK, WORK, WORK, PLAY, PLAY, PLAY)
    first, second = (message for message in desk.messages() if "3 good in a row" in message.text)
    assert (first.silent, second.silent, desk.messages()[-1].silent) == (True, True, False)
    assert first.text[:20] != second.text[:20]


async def test_a_remark_names_no_app_that_was_one_among_several(desk, monkeypatch):
    monkeypatch.setitem(remarks()["balanced"], "bad_run", ["Mostly {app}.", "Mostly {app}!", "Adrift."])
    await desk.live(PLAY, "netflix", "tiktok")
    assert desk.messages()[-1].text.startswith("Adrift.")


async def test_a_summary_leaves_the_evening_out_of_its_average_and_names_the_longest_stretch(desk):
    await desk.post(span("08:00", 5400))
    await desk.wait_until("21:00")
    await desk.post(span("19:00", 7200, PLAY))
    said = await summary(desk)
    assert "6 quarter hours scored, 10.0 on average; 8 more were off duty." in said.body
    assert "Longest stretch of focus: 1 h 30 min, from 08:00." in said.body
    assert any(line[:15] in said.body for line in remarks()["balanced"]["day_short"])
    assert (said.silent, said.rows[0][0].label) == (False, "Details")
    assert "Off duty" in dict(charts._legend(said.picture.description))


async def test_a_rest_days_summary_pings_nobody_and_holds_up_no_goal(desk):
    await desk.change(rest_days=frozenset({2}))
    await desk.live(WORK)
    said = await summary(desk)
    assert said.silent
    assert "**15 min** focused on a rest day" in said.body
    assert said.picture.description["goal_minutes"] == 0


async def test_a_past_day_shows_its_weakest_quarter_hours(desk):
    await desk.post(span("08:00", 900, PLAY), span("08:15", 3600))
    await desk.wait(DAY)
    (field,) = (await desk.ask(coach_summary.show_day, "yesterday")).fields
    assert (field.name, field.value[:16]) == ("Weakest quarter hours", "`08:00` **1/10**")


async def test_after_a_flight_the_running_day_is_read_and_corrected_by_the_new_clock(desk):
    await desk.live(WORK)
    await desk.change(zone="Asia/Tokyo")
    assert (await desk.ask(coach_summary.show_day, None)).fields[0].value.startswith("`18:00`")
    assert [time for _, time in await desk.ask(views.quarter_choices)] == ["18:00"]
    assert "18:00 to 18:15 now scores" in (await desk.do(corrections.correct, 8, "18:05", None)).text
    assert (await summary(desk)).footer == "Times are those of Berlin."
    await desk.live(WORK)
    assert (
        "makes this day 16 h long, from 08:00 on Thursday"
        in (await desk.ask(coach_summary.show_day, None)).footer
    )


async def test_a_correction_offers_the_rule_that_would_spare_the_next(desk):
    await desk.live(PLAY)
    assert (await desk.do(corrections.correct, 2, None, None)).rows == ()
    ((button,),) = (await desk.do(corrections.correct, 9, None, None)).rows
    assert button.label == "Always count Steam as productive"
    _, handle, category = button.action.split(":")
    await desk.do(rules.add_for_label, handle, Category(category))
    assert (await desk.day())["focused_minutes"] == 15


async def test_a_new_rule_says_what_it_changes_and_notices_a_slip_of_the_finger(desk):
    await desk.live("Harlequin", "Harlequin", WORK)
    assert await desk.ask(rules.recent_names) == ["Harlequin", "VS Code"]
    for pattern, effect in [
        ("harlekin", "Did you mean **Harlequin**?"),
        ("Harlequin", "That changes 30 min"),
        ("Code", "It already did"),
        ("release notes", "wherever an app, a title or an address fits"),
    ]:
        assert effect in (await desk.do(rules.add_rule, pattern, Category.PRODUCTIVE)).text
