from statistics import fmean

import pytest

from benchmarks.habit_members import FIRST_DAY, KINDS, NOISE, Kind, points_of
from benchmarks.habits import claims_anything, held_out
from domain.habits.outlook import Outlook, profile_of
from domain.time import DAY, HOUR, MINUTE
from tests.support.spans import at

MONDAY = FIRST_DAY + 56 * DAY


def outlook_of(kind, days=56, zone="UTC"):
    return Outlook(profile_of(points_of(kind, days, seed=1)), zone)


def named(stretches):
    return [(stretch.start_hour, stretch.end_hour) for stretch in stretches]


@pytest.mark.parametrize("name", KINDS)
def test_predictions_beat_the_plain_average_on_held_out_days(name):
    assert fmean(held_out(KINDS[name], seed)[0] for seed in range(3)) < 0.99


def test_nothing_is_claimed_on_noise():
    assert [(days, seed) for days in (4, 7, 28) for seed in range(7) if claims_anything(days, seed)] == []


def test_a_larks_best_hours_slump_workload_and_unplugging_are_found():
    outlook = outlook_of(KINDS["lark"])
    assert (named(outlook.best_hours), named(outlook.slumps)) == ([(9, 11)], [(14, 15)])
    slump = outlook.slump_at(MONDAY + 14 * HOUR + 20 * MINUTE)
    assert (slump.start, slump.end) == (MONDAY + 14 * HOUR, MONDAY + 15 * HOUR)
    assert slump.score < slump.average - 1
    assert 0.7 < slump.confidence < 1
    assert outlook.slump_at(MONDAY + 12 * HOUR) is None
    usual = {each.hour: each.what for each in outlook.profile.workloads if not each.weekend}
    assert (usual[9], usual.get(15)) == ("code", None)
    assert outlook.next_unplug(MONDAY + 9 * HOUR)[0] == MONDAY + 16 * HOUR


def test_the_focus_block_is_the_running_one_or_the_next_and_never_on_a_day_off():
    outlook, block = outlook_of(KINDS["lark"]), (MONDAY + 9 * HOUR, MONDAY + 11 * HOUR)
    assert outlook.next_focus_block(MONDAY + 7 * HOUR) == block
    assert outlook.next_focus_block(MONDAY + 10 * HOUR + 30 * MINUTE) == block
    assert outlook.next_focus_block(MONDAY + 11 * HOUR) == (block[0] + DAY, block[1] + DAY)
    assert outlook.next_focus_block(MONDAY - 2 * DAY) is None


def test_hours_are_those_of_the_members_clock():
    outlook = outlook_of(KINDS["lark"], zone="Asia/Kathmandu")
    assert outlook.slump_at(at("14:50", "Asia/Kathmandu")).start == at("14:00", "Asia/Kathmandu")


def test_someone_who_works_well_all_day_has_a_focus_block_and_no_best_hours():
    outlook = outlook_of(Kind(range(9, 17), lambda day, hour: 9.5))
    assert outlook.best_hours == []
    assert outlook.next_focus_block(MONDAY) == (MONDAY + 9 * HOUR, MONDAY + 17 * HOUR)


def test_a_stretch_may_cross_midnight_or_belong_to_one_weekday():
    assert named(outlook_of(KINDS["night owl"]).best_hours) == [(22, 2)]
    assert {stretch.weekdays for stretch in outlook_of(KINDS["Friday slump"]).slumps} == {(4,)}


def test_changed_habits_are_followed():
    assert named(outlook_of(KINDS["changes midway"], days=84).best_hours) == [(15, 17)]


def test_it_takes_a_hundred_points_and_five_in_the_slot():
    points = points_of(NOISE, 7, seed=1)
    assert Outlook(profile_of(points[:99]), "UTC").score_at(MONDAY + 9 * HOUR) is None
    at_night = [points[0]._replace(hour=3)]
    for count, known in ((4, False), (5, True)):
        outlook = Outlook(profile_of(at_night * count + points[:100]), "UTC")
        assert outlook.score_at(MONDAY + 9 * HOUR)
        assert bool(outlook.score_at(MONDAY + 3 * HOUR)) is known
