from datetime import date

import pytest

from bot.core.words import escape
from bot.text import times
from bot.text.zones import zone_named
from domain.members import ALWAYS, NEVER, Hours
from domain.refusal import Refusal
from domain.time import MINUTE

WEDNESDAY = date(2026, 3, 4)


@pytest.mark.parametrize(
    ("text", "hours"),
    [
        ("9-17", Hours(540, 1020)),
        ("09:00 – 17.30", Hours(540, 1050)),
        ("10 PM to 7am", Hours(1320, 420)),
        ("22-8", Hours(1320, 480)),
        ("noon-midnight", Hours(720, 0)),
        ("1-5pm", Hours(780, 1020)),
        ("9am-5", Hours(540, 1020)),
        ("10-7am", Hours(1320, 420)),
        ("9-5pm", Hours(540, 1020)),
        ("0900-2400", Hours(540, 1440)),
        ("Off", NEVER),
        ("always", ALWAYS),
    ],
)
def test_hours(text, hours):
    assert times.hours(text) == hours


@pytest.mark.parametrize(
    ("text", "minutes"),
    [("45", 45), ("1h30", 90), ("1:30", 90), ("1,5 hours", 90), ("an hour", 60), ("2 days and 5 min", 2885)],
)
def test_lengths(text, minutes):
    assert times.length(text) == minutes * MINUTE


@pytest.mark.parametrize(
    ("text", "days"),
    [("Sat, Sun", {5, 6}), ("fri to mon", {4, 5, 6, 0}), ("tues and thursdays", {1, 3}), ("none", set())],
)
def test_weekdays(text, days):
    assert times.weekdays(text) == days


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("Yesterday", "2026-03-03"),
        ("3 days ago", "2026-03-01"),
        ("wed", "2026-03-04"),
        ("last wednesday", "2026-02-25"),
        ("1 March", "2026-03-01"),
        ("Dec 24", "2025-12-24"),
        ("2025-12-09", "2025-12-09"),
        ("09.12.2025", "2025-12-09"),
    ],
)
def test_days(text, day):
    assert times.past_date(text, WEDNESDAY) == date.fromisoformat(day)


@pytest.mark.parametrize(
    ("read", "text"),
    [
        *((times.hours, text) for text in ("9-5", "25-26", "9", "8-8", "13am-2pm")),
        *((times.length, text) for text in ("", "soon", "-5", "0", "1e9", "3 months", "9" * 5000)),
        *((times.weekdays, text) for text in ("s", "someday")),
        *((zone_named, text) for text in ("EST", "UTC+2", "../../etc/passwd", "")),
        *(
            (lambda text: times.past_date(text, WEDNESDAY), text)
            for text in ("2027-01-01", "01/02/2026", "7", "9" * 400)
        ),
    ],
)
def test_what_cannot_be_read_one_way_is_refused(read, text):
    with pytest.raises(Refusal):
        read(text)


@pytest.mark.parametrize(
    ("text", "zone"), [("europe/berlin", "Europe/Berlin"), ("New York", "America/New_York"), ("utc", "UTC")]
)
def test_zones(text, zone):
    assert zone_named(text) == zone


def test_somebodys_text_stays_text():
    assert (
        escape("# **a** [b](http://c)\n<@1> @here")
        == "\\# \\*\\*a\\*\\* \\[b\\](http:\\//c) \\<@1\\> @\u200bhere"
    )
