import statistics
from datetime import date, timedelta

import pytest

from benchmarks.insights import NOISES, PLANTED, looks, simulated
from bot.coach import feedback
from bot.focus import rules
from bot.focus.records import add_scored_day
from bot.memory import notes
from bot.world import exploring, messages, week
from domain.focus.categories import Category
from domain.time import DAY, HOUR, MINUTE, QUARTER
from domain.world.insights import running_sums, variance_of_stretches
from storage import world
from tests.support.spans import PLAY, WORK, at, span
from tests.world.conftest import figures


@pytest.mark.parametrize("name", PLANTED)
def test_a_planted_pattern_is_found_and_nothing_else(name):
    number, pattern = PLANTED[name]
    assert list(looks(simulated(1, "autocorrelated", pattern), 26, 130)) == [{name: number}]


def test_noise_that_is_looked_at_again_and_again_gives_next_to_nothing():
    members = [simulated(seed, noise) for noise in NOISES for seed in range(6)]
    assert sum(any(looks(days, 12, 10)) for days in members) <= 1


async def _score_days(desk, first, count, peak):
    def score(ctx):
        for on in (first + timedelta(days=n) for n in range(count)):
            scores = [
                [at(f"{on}T08:00") + n * QUARTER, 5 + n % 2 + 3 * (8 + n // 4 in peak)] for n in range(32)
            ]
            add_scored_day(ctx, {"date": str(on), "meter": 50, "scores": scores})

    await desk.do(score)
    await desk.wait(MINUTE)


async def _chart(desk):
    return (await desk.ask(week.show_week, None)).picture.description


async def test_an_insight_carries_its_evidence_and_is_withdrawn_when_it_stops_holding(desk):
    await _score_days(desk, date(2026, 2, 2), 14, peak=(9, 10))
    (insight,) = (await desk.ask(exploring.show_discoveries, "insight", 0)).fields
    evidence = insight.value.splitlines()[0]
    # The hours, their mean and its count, the mean of the rest, and the days on which it held.
    assert figures(evidence)[:9] == [9, 0, 11, 0, 8.5, 112, 5.5, 14, 14]
    assert evidence in (await desk.ask(week.show_week, None)).body
    await _score_days(desk, date(2026, 2, 16), 2, peak=(9, 10))
    assert await desk.rows("SELECT type FROM mood_log") == [("discovery",)]
    await _score_days(desk, date(2026, 2, 18), 10, peak=())
    withdrawn = (await desk.ask(exploring.show_discoveries, "insight", 0)).fields[0].value
    assert (withdrawn[:2], "4 Mar" in withdrawn.splitlines()[-1]) == ("~~", True)
    assert (await _chart(desk))["insight"] == messages.NO_INSIGHTS


@pytest.mark.parametrize("length", [1, 3, 7])
def test_the_quick_variance_of_stretches_is_the_plain_one(length):
    scores = [3, 10, 1, 7, 7, 2, 9]
    means = [statistics.fmean((2 * scores)[start : start + length]) for start in range(len(scores))]
    assert variance_of_stretches(running_sums(scores), length) == pytest.approx(statistics.pvariance(means))


async def test_play_on_rest_days_does_not_hide_the_best_hours(desk):
    await desk.change(rest_days=frozenset({5, 6}))
    mornings = {at("2026-02-16T09:00") + n * DAY: WORK if n % 7 < 5 else PLAY for n in range(14)}
    await desk.post(*(span(start, 7200, app) for start, app in mornings.items()))
    await desk.post(*(span(start + 2 * HOUR, 14_400, "Discord") for start in mornings))
    await desk.wait(MINUTE)
    assert await desk.rows("SELECT name, extra FROM discoveries WHERE name = 'Best hours'") == [
        ("Best hours", '{"part": 9}')
    ]
    assert "09:00 to 11:00" in (await desk.ask(feedback.show_habits)).fields[0].value


async def test_play_outside_working_hours_is_no_top_distraction(desk):
    await desk.post(span("2026-03-03T20:00", 3600, PLAY), span("09:00", 600, PLAY))
    assert [(app["label"], app["distracting"]) for app in (await _chart(desk))["distractions"]] == [
        ("Steam", 600)
    ]


async def test_excused_quarter_hours_are_no_evidence(desk):
    await desk.post(span("07:00", 900), span("08:00", 3600, PLAY))
    await desk.do(notes.remember, "dentist 8 to 9 am today")
    evidence = await desk.ask(lambda ctx: world.scores_between(ctx.db, ctx.user_id, 0, ctx.now))
    assert evidence == [(at("07:00"), 10)]


@pytest.mark.parametrize(("typed", "monday"), [("This week", "2 March"), ("previous", "23 February")])
async def test_a_week_is_asked_for_in_words(desk, typed, monday):
    assert monday in (await desk.ask(week.show_week, typed)).text


async def test_a_review_names_neither_a_private_app_nor_a_count_of_no_days(desk):
    await desk.post(span("07:00", 900), span("08:00", 900, PLAY))
    assert "Steam" in (await desk.ask(week.show_week, None)).body
    await desk.do(rules.add_rule, PLAY, Category.PRIVATE)
    review = await desk.ask(week.show_week, None)
    assert "Steam" not in repr(review)
    assert "0 days" not in review.body


def _reviews(desk):
    return [
        (when, said)
        for when, _, said in desk.said
        if said.picture and said.picture.description["kind"] == "week"
    ]


async def test_the_review_comes_once_after_quiet_hours_and_only_for_a_week_with_data(desk):
    await desk.change(rest_days=frozenset({5, 6}))
    await desk.post(span(at("08:00") - 7 * DAY, 3600), span("07:00", 9000), span("09:30", 1200, PLAY))
    await desk.wait(21 * DAY)
    ((when, review),) = _reviews(desk)
    assert when == at("2026-03-09T08:00")
    total, goal, best_hours, distractions = map(figures, review.body.splitlines()[:4])
    assert (total, goal, best_hours, distractions) == ([2, 30, 1, 30], [41, 6, 1], [7, 0, 9, 0], [20])
    assert review.picture.description["change_minutes"] == 90
    assert "Steam" in review.body


@pytest.mark.parametrize(("back", "count"), [("2026-03-11T12:00", 1), ("2026-04-20T12:00", 0)])
async def test_after_downtime_only_the_week_that_has_just_ended_is_reviewed(desk, back, count):
    await desk.post(span("08:00", 900))
    await desk.come_back_at(back)
    await desk.post(*(span(desk.now - n * 7 * DAY, 900) for n in (1, 2, 3)))
    await desk.wait(DAY)
    assert len(_reviews(desk)) == count


async def test_a_week_that_a_change_of_zone_brings_back_is_not_reviewed_again(desk):
    await desk.post(span("08:00", 900))
    await desk.wait_until("2026-03-09T08:01")
    await desk.change(zone="Pacific/Honolulu")
    await desk.post(span("09:00", 900))
    await desk.wait(2 * DAY)
    assert len(_reviews(desk)) == 1


async def test_a_running_week_is_compared_with_the_last_up_to_the_same_moment(desk):
    await desk.post(span(at("08:00") - 7 * DAY, 6 * 3600), span("07:30", 9000))
    assert (await _chart(desk))["change_minutes"] == 30


async def test_the_review_passes_over_play_on_a_rest_day_and_points_to_the_world(desk):
    await desk.change(rest_days=frozenset({2}))
    await desk.post(span("09:00", 3600, PLAY))
    await desk.wait(6 * DAY)
    ((_, review),) = _reviews(desk)
    assert "Steam" not in review.body
    assert figures(review.body.splitlines()[-1]) == [3]
    assert review.rows[0][0].action == "world.show"


async def test_a_night_shift_is_drawn_in_one_piece(desk):
    await desk.change(day_start=12)
    await desk.post(span("2026-03-02T23:00", 7200))
    await desk.wait(2 * HOUR)
    assert (await _chart(desk))["first_hour"] == 12
    cells = (await desk.ask(feedback.show_habits)).picture.description["cells"]
    assert [cell[:2] for cell in cells] == [[0, 0], [0, 23]]
