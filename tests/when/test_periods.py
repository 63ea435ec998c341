from datetime import date

import pytest

from domain.time import HOUR, MINUTE, local
from domain.when.appointments import days_named
from domain.when.durations import length_in, past_span_in
from domain.when.periods import period_in
from tests.support.spans import ZONE, at
from tests.when.tables import ZONES, mistakes, wall

TODAY = date(2026, 3, 4)


def short(day):
    return str(day).removeprefix("2026-")


def test_a_question_names_any_day_week_month_or_range():
    def read(typed, zone, now):
        found = period_in(typed, local(now, zone).date())
        return [short(found.first), short(found.last), found.rest or "-"] if found else []

    assert mistakes("periods.txt", ZONE, read) == []


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("on Monday", "03-09", "03-09"),
        ("in December", "12-01", "12-31"),
        ("for next week", "03-09", "03-15"),
        ("the next 3 days", "03-04", "03-06"),
        ("this weekend", "03-07", "03-08"),
        ("from Friday to Monday", "03-06", "03-09"),
        ("from the 3rd to the 10th", "04-03", "04-10"),
    ],
)
def test_a_question_about_what_is_coming_looks_ahead(text, first, last):
    found = period_in(text, TODAY, ahead=True)
    assert (short(found.first), short(found.last)) == (first, last)


@pytest.mark.parametrize(
    ("text", "named"),
    [("December", "December 2025"), ("last week", "23 February to 1 March"), ("Monday", "Monday 2 March")],
)
def test_a_period_is_labelled_with_its_dates(text, named):
    assert named in period_in(text, TODAY).label


@pytest.mark.parametrize("zone", ZONES)
def test_a_pause_ends_when_its_words_say(zone):
    def read(typed, zone, now):
        found = length_in(typed, zone, now)
        return [wall(now + found.length, zone), found.rest] if found else []

    assert mistakes("pauses.txt", zone, read) == []


@pytest.mark.parametrize("zone", ZONES)
def test_time_that_was_spent_has_a_length_an_end_and_a_day(zone):
    def read(typed, zone, now):
        span = past_span_in(typed, zone, now)
        end, day = span.end and wall(span.end, zone), span.day and short(span.day)
        return [str(span.length // MINUTE), end or "-", day or "-", span.rest]

    assert mistakes("spent.txt", zone, read) == []


@pytest.mark.parametrize(
    ("zone", "evening", "hours"),
    [
        ("Europe/Berlin", "2026-03-28T22:00", 9),
        ("Europe/Berlin", "2026-10-24T22:00", 11),
        ("Australia/Lord_Howe", "2026-10-03T22:00", 9.5),
        ("America/Santiago", "2026-09-05T22:00", 9),  # which skips midnight itself
    ],
)
def test_a_night_in_which_the_clocks_change_has_its_real_length(zone, evening, hours):
    now = at(evening, zone)
    assert length_in("pause until 8am", zone, now).length == hours * HOUR
    assert length_in("pause for 10 hours", zone, now).length == 10 * HOUR
    spent = past_span_in("slept from 10pm to 8am yesterday", zone, now + 14 * HOUR)
    assert (spent.length, spent.end) == (hours * HOUR, now + hours * HOUR)


def test_the_days_in_a_note_count_from_when_it_was_written():
    written = at("2026-03-04T23:30", "Pacific/Kiritimati")
    note = "Parcel comes tomorrow. I was at the lake on Monday. Ask April about it."
    assert days_named(note, "Pacific/Kiritimati", written) == [
        (date(2026, 3, 5),) * 2,
        (date(2026, 3, 2),) * 2,
    ]
