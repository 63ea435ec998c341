import pytest

from bot.coach import summary
from bot.focus import corrections
from bot.sprints import results, sprints
from bot.sprints.sprints import SprintPlan
from bot.tasks import task_list
from domain.members import NEVER, Updates
from domain.refusal import Refusal
from domain.sprints import Rating
from domain.time import DAY, MINUTE
from tests.support.desk import Desk
from tests.support.spans import PLAY, WORK, at, span


def labels(message):
    return [button.label for row in message.rows for button in row]


async def felt(desk):
    return [kind for (kind,) in await desk.rows("SELECT type FROM mood_log ORDER BY at, ordinal")]


async def test_a_sprint_ends_with_what_the_tracker_saw_and_its_break_ends_too(desk):
    reply = await desk.do(sprints.start, SprintPlan(goal="*essay*"))
    assert f"<t:{at('10:25') // 1000}:R>" in reply.text
    await desk.wait(24 * MINUTE)
    await desk.post(span("10:00", 1080, title="secret draft"), span("10:18", 360, PLAY))
    await desk.wait(10 * MINUTE)
    result, over = desk.messages()
    assert "**18 min focused**" in result.text
    assert "75% of the 24 min" in result.text
    assert "\\*essay\\*" in result.text
    assert "secret" not in result.text
    assert "break is over" in over.text
    assert await felt(desk) == ["successful_help"]


@pytest.mark.parametrize(("rating", "minutes", "scores"), [("focused", 30, [10, 10]), ("mixed", 15, [10, 5])])
async def test_without_a_tracker_one_tap_rates_it_once(desk, rating, minutes, scores):
    await desk.do(sprints.start, SprintPlan(30, 0))
    await desk.wait(30 * MINUTE)
    assert "😄 Focused" in labels(desk.messages()[0])
    await desk.do(results.rate, at("10:00"), Rating(rating))
    assert ((await desk.day())["focused_minutes"], await desk.scores()) == (minutes, scores)
    with pytest.raises(Refusal, match="no rating"):
        await desk.do(results.rate, at("10:00"), Rating.DISTRACTED)


async def test_extending_moves_the_one_timer_and_a_finished_sprint_has_no_more_buttons(desk):
    await desk.do(sprints.start, SprintPlan())
    await desk.do(sprints.extend, at("10:00"))
    await desk.wait(30 * MINUTE)
    assert desk.messages() == []
    assert "30 min done" in (await desk.do(sprints.finish, at("10:00"))).text
    for again in (sprints.finish, sprints.drop, sprints.extend):
        with pytest.raises(Refusal, match="is over"):
            await desk.do(again, at("10:00"))
    await desk.wait(DAY)
    assert not any("done" in message.text for message in desk.messages())


async def test_dropping_is_felt_and_starts_no_break(desk):
    await desk.do(sprints.start, SprintPlan())
    await desk.do(sprints.drop, at("10:00"))
    await desk.wait(60 * MINUTE)
    assert (await felt(desk), desk.messages()) == (["user_refusal"], [])


async def test_its_end_ignores_quiet_hours_and_settings_and_says_when_it_is_late(desk):
    await desk.change(updates=Updates.OFF, daily_cap=0)
    await desk.wait_until("22:30")
    await desk.do(sprints.start, SprintPlan())
    await desk.come_back_at("2026-03-05T03:00")
    (result,) = desk.messages()
    assert "I'm late: it ended at 22:55" in result.text


async def test_a_sprint_is_on_duty_at_night_and_its_break_is_off_duty_by_day(desk):
    await desk.do(sprints.start, SprintPlan(15, 15))
    await desk.live(WORK, PLAY)
    assert (await desk.day())["meter"] == 55
    await desk.wait_until("20:00")
    await desk.do(sprints.start, SprintPlan(15, 0))
    await desk.live(PLAY, PLAY)
    assert (await desk.day())["meter"] == 50


async def test_a_sprint_ends_a_pause_and_a_second_one_only_shows_the_first(desk):
    await desk.do(corrections.pause, None)
    assert "pause is over" in (await desk.do(sprints.start, SprintPlan())).text
    assert "still running" in (await desk.do(sprints.start, SprintPlan(50))).text
    assert await desk.rows("SELECT COUNT(*) FROM sprints") == [(1,)]


async def test_the_length_that_is_chosen_three_times_is_offered_with_its_reason(desk):
    for _ in range(3):
        reply = await desk.do(sprints.start, SprintPlan(50))
        await desk.wait(60 * MINUTE)
    assert "From now on I'll offer a sprint of 50 min" in reply.text
    offered = (await desk.do(sprints.start, SprintPlan())).text
    assert "**Sprint of 50 min**" in offered
    assert "because you chose that" in offered
    await desk.wait_until("21:00")
    assert "**Sprint of 25 min**" in (await desk.do(sprints.start, SprintPlan())).text


async def test_the_summary_shows_finished_tasks_with_focus_that_was_reported_late(desk):
    await desk.do(task_list.add, "Write the intro")
    await desk.do(sprints.start, SprintPlan(30, task="intro"))
    await desk.wait(40 * MINUTE)
    await desk.post(span("10:00", 1200))
    await desk.do(task_list.finish_task, "1")
    today = await desk.ask(summary.show_day, None)
    await desk.wait(DAY)
    for message in (today, desk.messages()[-1]):
        assert "✅ Write the intro · 20 min focused" in [field.value for field in message.fields]


async def test_tasks_are_ticked_unticked_and_capped(desk):
    for number in range(20):
        listed = await desk.do(task_list.add, f"task {number} " + "*" * 90)
    assert (len(listed.rows), len(listed.body) < 4_096) == (5, True)
    with pytest.raises(Refusal, match=r'limit.*"one more"'):
        await desk.do(task_list.add, "one more")
    with pytest.raises(Refusal, match="Several"):
        await desk.do(task_list.finish_task, "task")
    assert "Undo" in labels(await desk.do(task_list.tick_task, at("10:00")))
    assert len(await desk.ask(task_list.texts)) == 19
    await desk.do(task_list.untick, at("10:00"))
    assert len(await desk.ask(task_list.texts)) == 20


async def test_others_join_a_shared_sprint_once_and_each_gets_their_own_result(desk):
    bob = await Desk(desk.app, 2002).start()
    await desk.do(task_list.add, "private matter")
    invitation = await desk.do(sprints.host, SprintPlan(30, task="1"))
    party = invitation.rows[0][0].action.partition(":")[2]
    await desk.wait(10 * MINUTE)
    for _ in range(2):
        invitation = await bob.do(sprints.join, party)
    assert "<@1001> <@2002>\n" in invitation.text
    assert "private" not in invitation.text
    await bob.wait(20 * MINUTE)
    assert "20 min done" in bob.messages()[0].text
    with pytest.raises(Refusal, match="is over"):
        await bob.do(sprints.join, party)


@pytest.mark.parametrize("apps", [(), (WORK,)])
async def test_a_day_with_a_finished_task_gets_one_summary_with_or_without_activity(desk, apps):
    await desk.change(quiet_hours=NEVER)
    await desk.do(task_list.add, "Laundry")
    await desk.do(task_list.finish_task, "laundry")
    await desk.live(*apps)
    await desk.wait(2 * DAY)
    assert [field.value for message in desk.messages() for field in message.fields] == ["✅ Laundry"]


async def test_in_a_channel_the_goal_and_the_result_wait_behind_a_button(desk):
    await desk.change(channel_id=5)
    await desk.do(sprints.start, SprintPlan(15, 0, goal="Call the lawyer"))
    await desk.post(span("10:00", 900, PLAY))
    await desk.wait(20 * MINUTE)
    (public,) = desk.messages()
    assert (public.text, public.ping_users) == ("<@1001> 🏁 **Your sprint is done.**", (1001,))
    assert "Call the lawyer" in (await desk.ask(results.show_result, at("10:00"))).text


async def test_a_rating_gives_way_to_a_tracker_that_has_caught_up(desk):
    await desk.do(sprints.start, SprintPlan(30, 0))
    await desk.wait(30 * MINUTE)
    await desk.post(span("10:00", 1800, PLAY))
    assert "0 min focused" in (await desk.do(results.rate, at("10:00"), Rating.FOCUSED)).text
    assert await desk.scores() == [1, 1]


async def test_a_sprint_after_the_clock_was_set_back_has_its_own_length(desk):
    await desk.do(sprints.start, SprintPlan())
    await desk.wait(30 * MINUTE)
    await desk.come_back_at("09:00")
    assert "Sprint of 25 min" in (await desk.do(sprints.start, SprintPlan())).text
    await desk.do(sprints.extend, at("09:00"))


async def test_what_was_learned_holds_during_a_break_and_may_be_no_break(desk):
    for _ in range(3):
        await desk.do(sprints.start, SprintPlan(50, 0))
        await desk.wait(50 * MINUTE)
    await desk.do(sprints.start, SprintPlan(None, 10))
    await desk.wait(52 * MINUTE)
    offered = (await desk.do(sprints.start_for_task, None)).text
    assert ("Sprint of 50 min" in offered, "No break, because" in offered) == (True, True)


async def test_only_the_newest_sprints_and_finished_tasks_are_kept(desk, monkeypatch):
    monkeypatch.setattr("storage.sprints.MAX_KEPT", 2)
    monkeypatch.setattr("storage.tasks.MAX_FINISHED_KEPT", 2)
    for number in range(20):
        await desk.save(task_list.add, f"task {number}")
        await desk.save(sprints.start, SprintPlan(1, 0, task="1"))
        await desk.wait(MINUTE)
        await desk.save(task_list.finish_task, "1")
    assert await desk.rows("SELECT goal FROM sprints ORDER BY start_at") == [("task 18",), ("task 19",)]
    assert await desk.rows("SELECT text FROM tasks ORDER BY added_at") == [("task 18",), ("task 19",)]


async def test_where_only_a_distraction_was_seen_the_rating_fills_the_rest(desk):
    await desk.do(sprints.start, SprintPlan(30))
    await desk.wait(29 * MINUTE)
    await desk.post(span("10:05", 720, PLAY))
    await desk.wait(MINUTE)
    assert "I saw only 12 min of it (Steam). How did the rest go?" in desk.messages()[0].text
    rated = await desk.do(results.rate, at("10:00"), Rating.FOCUSED)
    assert "Logged 18 min as focused.\n☕ Break until 10:35" in rated.text
    assert (await desk.day())["focused_minutes"] == 18


async def test_the_length_that_sprints_are_extended_to_is_learned(desk):
    for plan, presses in [(SprintPlan(), 2), (SprintPlan(35), 1), (SprintPlan(), 2)]:
        began = desk.now
        await desk.do(sprints.start, plan)
        for _ in range(presses):
            await desk.wait(MINUTE)
            reply = await desk.do(sprints.extend, began)
        await desk.wait(60 * MINUTE)
    assert "From now on I'll offer a sprint of 45 min: you chose that 3 times" in reply.text
    assert "Sprint of 45 min" in (await desk.do(sprints.start, SprintPlan())).text
