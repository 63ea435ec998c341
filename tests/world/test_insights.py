from datetime import date, timedelta

import pytest

from benchmarks.insights import NOISES, PLANTED, looks, simulated
from bot.services.flows import week
from bot.services.focus import importing
from bot.services.world import views
from domain.time import DAY, MINUTE, QUARTER
from tests.support.spans import PLAY, at, span


@pytest.mark.parametrize("name", PLANTED)
def test_a_planted_pattern_is_found_and_nothing_else(name):
    number, pattern = PLANTED[name]
    assert list(looks(simulated(1, "autocorrelated", pattern), 26, 130)) == [{name: number}]


def test_noise_that_is_looked_at_again_and_again_gives_next_to_nothing():
    members = [simulated(seed, noise) for noise in NOISES for seed in range(6)]
    assert sum(any(looks(days, 12, 10)) for days in members) <= 1


async def _score_days(desk, first, count, peak):
    def score(call):
        for on in (first + timedelta(days=n) for n in range(count)):
            scores = [
                [at(f"{on}T08:00") + n * QUARTER, 5 + n % 2 + 3 * (8 + n // 4 in peak)] for n in range(32)
            ]
            importing.add_scored_day(call, {"date": str(on), "meter": 50, "scores": scores})

    await desk.do(score)
    await desk.wait(MINUTE)


async def test_an_insight_carries_its_evidence_and_is_withdrawn_when_it_stops_holding(desk):
    await _score_days(desk, date(2026, 2, 2), 14, peak=(9, 10))
    (insight,) = (await desk.ask(views.show_discoveries, "insight", 0)).fields
    evidence = (
        "09:00 to 11:00: mean 8.5 over 112 quarter hours, against 5.5 for the rest. It held on 14 of 14"
    )
    assert evidence in insight.value
    assert evidence in (await desk.ask(week.show_week, None)).body
    await _score_days(desk, date(2026, 2, 16), 2, peak=(9, 10))
    assert await desk.rows("SELECT type FROM mood_log") == [("discovery",)]
    await _score_days(desk, date(2026, 2, 18), 10, peak=())
    assert "Withdrawn on 4 Mar" in (await desk.ask(views.show_discoveries, "insight", 0)).fields[0].value
    assert "No insight" in (await desk.ask(week.show_week, None)).body


def _reviews(desk):
    return [(when, said) for when, _, said in desk.said if said.title.startswith("Your week")]


async def test_the_review_comes_once_after_quiet_hours_and_only_for_a_week_with_data(desk):
    await desk.change(rest_days=frozenset({5, 6}))
    await desk.post(span(at("08:00") - 7 * DAY, 3600), span("07:00", 9000), span("09:30", 1200, PLAY))
    await desk.wait(21 * DAY)
    ((when, review),) = _reviews(desk)
    assert when == at("2026-03-09T08:00")
    assert review.body.splitlines()[:4] == [
        "**2 h 30 min** focused, 1 h 30 min more than in the week before.",
        "That is 25% of the week's goal of 10 h; the daily goal was met on 1 day.",
        "Best hours: 07:00 to 09:00.",
        "Top distractions: Steam 20 min.",
    ]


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
