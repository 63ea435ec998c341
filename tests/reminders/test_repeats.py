from domain.reminders import Reminder, advanced, in_zone
from domain.time import HOUR
from domain.when.due_times import read_when
from tests.support.spans import ZONE, at
from tests.when.tables import wall


def reminder(typed, now="10:00", zone=ZONE):
    reading = read_when(typed, zone, at(now, zone))
    return Reminder("id", "text", 0, reading.zone, reading.at, reading.repeat)


def rings(typed, count, now="10:00", zone=ZONE):
    found, each = [], reminder(typed, now, zone)
    while each.due_at and len(found) < count:
        found.append(each.due_at)
        each = advanced(each, each.due_at)
    return found


def on_the_wall(typed, count, now="10:00", zone=ZONE):
    return [wall(ring, zone) for ring in rings(typed, count, now, zone)]


def test_a_time_that_the_clocks_skip_comes_once_and_is_itself_again_the_next_day():
    assert on_the_wall("daily 02:30", 3, "2026-03-27T12:00") == ["03-28 02:30", "03-29 03:30", "03-30 02:30"]
    lord_howe = on_the_wall("daily 02:15", 2, "2026-10-03T12:00", "Australia/Lord_Howe")
    assert lord_howe == ["10-04 02:45", "10-05 02:15"]


def test_a_time_that_comes_twice_rings_at_the_first():
    first, second, third = rings("daily 02:30", 3, "2026-10-23T12:00")
    assert (second - first, third - second) == (24 * HOUR, 25 * HOUR)


def test_a_repeat_in_hours_counts_elapsed_time():
    assert on_the_wall("every 2 hours", 3, "2026-03-28T23:00") == [
        "03-29 01:00",
        "03-29 04:00",
        "03-29 06:00",
    ]


def test_the_31st_and_the_leap_day_come_back_after_shorter_months():
    assert on_the_wall("monthly on the 31st", 3, "2026-01-05T12:00") == [
        "01-31 09:00",
        "02-28 09:00",
        "03-31 09:00",
    ]
    assert on_the_wall("monthly on the 30th", 3, "2026-01-05T12:00") == [
        "01-30 09:00",
        "02-28 09:00",
        "03-30 09:00",
    ]
    assert [ring[:10] for ring in on_the_wall("every 29 feb", 5)[1::3]] == ["2029-02-28", "2032-02-29"]


def test_every_other_friday_keeps_its_weeks_through_downtime():
    assert on_the_wall("every other friday", 3) == ["03-06 09:00", "03-20 09:00", "04-03 09:00"]
    assert advanced(reminder("every other friday"), at("2026-04-04T12:00")).due_at == at("2026-04-17T09:00")


def test_a_repeat_ends_with_its_last_day():
    assert on_the_wall("every day at 8 until friday", 9) == ["03-05 08:00", "03-06 08:00"]


def test_only_a_repeat_on_the_members_own_clock_moves_with_them():
    assert in_zone(reminder("daily 8am"), "Asia/Tokyo").due_at == at("2026-03-05T08:00", "Asia/Tokyo")
    for typed in ("tomorrow 8am", "every 2 hours", "daily 8am UTC"):
        assert in_zone(reminder(typed), "Asia/Tokyo") == reminder(typed)
