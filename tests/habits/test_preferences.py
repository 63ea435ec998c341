import json

import pytest

from bot.coach import feedback
from bot.habits import devices, preferences
from bot.habits.messages import explain
from bot.habits.preferences import read_override
from domain.habits.battery import DeviceReport
from domain.refusal import Refusal
from domain.time import DAY, HOUR, SECOND
from tests.support.spans import WORK, ZONE, at


async def post(desk, *chosen, **fields):
    for value in chosen:
        body = {"control": "lamp", "suggested": 40, "chosen": value, "context": "den"} | fields
        await desk.save(preferences.record_posted_choice, read_override(body, ZONE, desk.now))


async def learned(desk):
    found = (await desk.ask(preferences.preferences_as_json))["preferences"]
    return [(each["value"], each["confidence"], each["occurrences"]) for each in found]


async def choose(desk, *chosen, suggested=25):
    return [await desk.save(preferences.record_choice, "sprint_length", suggested, each) for each in chosen]


async def offered(desk):
    known = await desk.ask(preferences.current, "sprint_length")
    return known and known.value


async def test_a_value_needs_three_choices_and_three_fifths_and_stays_until_another_qualifies(desk):
    await post(desk, 65, 70, 80, 65)
    assert await learned(desk) == []
    await post(desk, 65)
    assert await learned(desk) == [(65, 0.6, 3)]
    await post(desk, 70)
    assert await learned(desk) == [(65, 0.5, 3)]
    await desk.wait(31 * DAY)
    await post(desk, 70, 70)
    assert await learned(desk) == [(65, 0.5, 3)]
    await post(desk, 70)
    assert await learned(desk) == [(70, 1, 3)]


async def test_old_choices_and_other_contexts_do_not_count(desk):
    await post(desk, 65, 65, at=(desk.now - 31 * DAY) / SECOND)
    await post(desk, 65, 65, context="hall")
    await post(desk, 65, 65)
    assert await learned(desk) == []


async def test_a_value_keeps_its_json_type(desk):
    values = [65, "65", 0.5, True, False, 0, "", [1, "a"], {"Hue": None}]
    for place, value in enumerate(values):
        await post(desk, value, value, value, context=str(place))
    await post(desk, 1, True, "1", context="unlike")
    await post(desk, 7.0, 7.0, 7, context="whole")
    assert json.dumps([value for value, *_ in await learned(desk)]) == json.dumps([*values, 7])


async def test_a_newly_learned_preference_is_returned_once_and_can_be_explained(desk):
    await desk.save(devices.store_report, DeviceReport("laptop", desk.now, 80, True))
    *before, news, again = await choose(desk, 50, 25, 50, 50, 50)
    assert (before, again) == ([None] * 3, None)
    assert (news.value, news.occurrences, news.out_of, news.context) == (50, 3, 4, "battery_work_idle")
    assert all(part in explain(news) for part in ("3", "4", "battery"))
    assert await offered(desk) == 50


async def test_taking_the_suggestion_teaches_nothing_but_outweighs_rare_exceptions(desk):
    await choose(desk, 25, 25, 25, 25, 50, 50, 50)
    assert await learned(desk) == []


async def test_a_preference_also_holds_where_a_part_of_the_context_is_unknown_but_not_where_it_differs(desk):
    await desk.live(WORK)
    await desk.save(devices.store_report, DeviceReport("laptop", desk.now, 80, True))
    await choose(desk, 50, 50, 50)
    await desk.wait(HOUR)
    assert await offered(desk) == 50
    await desk.save(devices.store_report, DeviceReport("laptop", desk.now, 80, False))
    assert await offered(desk) is None
    await desk.wait(HOUR)
    await choose(desk, 15, 15, 15, suggested=50)
    assert await offered(desk) == 15
    await desk.wait_until("21:00")
    assert await offered(desk) is None


@pytest.mark.parametrize(
    ("value", "used"), [("45", 45), ("long", None), (-5, None), (True, None), ("9" * 400, None)]
)
async def test_the_bot_uses_only_sensible_values_that_others_post_for_its_controls(desk, value, used):
    await post(desk, value, value, value, control="sprint_length", context="")
    assert await offered(desk) == used


async def test_resetting_one_control_leaves_the_others_and_starts_its_count_afresh(desk):
    await post(desk, 65, 65, 65)
    await choose(desk, 50, 50, 50)
    with pytest.raises(Refusal, match="nothing about"):
        await desk.save(feedback.reset_habits, "lmap", None)
    await desk.save(feedback.reset_habits, "Sprint length", None)
    await choose(desk, 50)
    assert await learned(desk) == [(65, 1, 3)]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"control": " "}, "control is empty"),
        ({"control": "x" * 101}, "control .* 100"),
        ({"chosen": None}, "chosen is missing"),
        ({"chosen": float("nan")}, "chosen must hold only finite"),
        ({"suggested": "x" * 600}, "suggested is longer than the limit of 500"),
        ({"at": "2027-01-01T00:00"}, "5 minutes ahead"),
    ],
)
def test_a_bad_override_is_refused_by_name(fields, cause):
    with pytest.raises(Refusal, match=cause):
        read_override({"control": "lamp", "suggested": 1, "chosen": 2} | fields, ZONE, at("10:00"))
