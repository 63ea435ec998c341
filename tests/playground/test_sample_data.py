from datetime import UTC, datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest

from playground import sample_data

# A Monday at 11:00 in Berlin, the day after the clocks went forward.
NOW = datetime(2026, 3, 30, 9, tzinfo=UTC)


def bounds(span):
    start = datetime.fromisoformat(span["start"])
    return start, start + timedelta(seconds=span["seconds"])


def test_a_week_runs_up_to_now_in_waking_hours_without_overlap():
    spans = [bounds(span) for span in sample_data.week(NOW, "Europe/Berlin")]
    local = [start.astimezone(ZoneInfo("Europe/Berlin")) for start, _ in spans]

    assert spans[-1][1] == NOW
    assert all(earlier[1] <= later[0] for earlier, later in pairwise(spans))
    assert len({start.date() for start in local}) == 8
    assert min(start.hour for start in local) == 8


def test_loading_a_week_again_later_repeats_the_same_past():
    first = sample_data.week(NOW, "Asia/Tokyo")

    assert sample_data.week(NOW + timedelta(hours=2), "Asia/Tokyo")[: len(first) - 1] == first[:-1]
    assert sample_data.week(NOW, "Asia/Tokyo", seed=2) != first


@pytest.mark.parametrize(("kind", "least", "most"), [("focused", 0, 0), ("distracted", 700, 900)])
@pytest.mark.parametrize("seed", range(5))
def test_even_a_quarter_hour_is_of_its_kind(kind, least, most, seed):
    spans = sample_data.stretch(NOW, 15, kind, seed)
    sites = ("YouTube", "Reddit", "/ X", "Twitch", "Steam")

    assert sum(span["seconds"] for span in spans) == 900
    assert least <= sum(span["seconds"] for span in spans if span["title"].endswith(sites)) <= most
