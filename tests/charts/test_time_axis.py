import pytest

from bot.charts.parts import TimeAxis, hours_around
from tests.charts.samples import ZONE, at


@pytest.mark.parametrize(
    ("start", "end", "zone", "hours"),
    [
        ("2026-12-25 22:00", "2026-12-26 06:00", ZONE, [22, 0, 2, 4, 6]),
        ("2026-10-25 00:00", "2026-10-26 00:00", ZONE, [0, 4, 8, 12, 16, 20, 0]),
        ("2026-10-25 01:00", "2026-10-25 04:00", ZONE, [1, 2, 2, 3, 4]),
        ("2026-10-24 22:00", "2026-10-25 05:00", ZONE, [22, 0, 2, 4]),
        ("2026-03-29 00:00", "2026-03-29 04:00", ZONE, [0, 1, 3, 4]),
        ("2026-12-25 09:00", "2026-12-25 12:00", "Asia/Kathmandu", [9, 10, 11, 12]),
    ],
    ids=["night shift", "25 hours", "clocks go back", "no room for the repeat", "clocks go on", "odd offset"],
)
def test_ticks_are_round_local_hours(start, end, zone, hours):
    axis = TimeAxis(at(start, zone), at(end, zone), zone, left=0, right=346)
    assert [label for _, label in axis.ticks()] == [f"{hour:02}:00" for hour in hours]


@pytest.mark.parametrize("zone", [ZONE, "Asia/Kathmandu"])
@pytest.mark.parametrize(
    ("data", "shown"),
    [
        (("08:45", "16:15"), ("08:00", "17:00")),
        (("09:15", "09:30"), ("09:00", "12:00")),
        (("22:45", "23:00"), ("20:00", "23:00")),
    ],
)
def test_the_axis_closes_in_on_the_data_within_the_day(data, shown, zone):
    def instants(*times):
        return tuple(at(f"2026-12-25 {time}", zone) for time in times)

    assert hours_around(*instants(*data, "00:00", "23:00"), zone) == instants(*shown)
