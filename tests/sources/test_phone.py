import pytest

from bot.focus.span_formats import ReadContext
from bot.sources import sources as source_sources
from bot.sources.devices import read_phone, read_phone_body
from domain.focus.marks import phone_rule
from domain.refusal import Refusal
from domain.time import HOUR, MINUTE
from tests.sources.support import active_minutes, add, event, send_events
from tests.support.spans import ZONE, at

READER = ReadContext(ZONE, at("20:00"))


def uses(*events):
    derived = phone_rule(READER.now).derive(read_phone(list(events), READER, "phone").marks)
    return [(use.content.app, round((use.end - use.start) / MINUTE)) for use in derived]


@pytest.mark.parametrize(
    ("events", "expected"),
    [
        ([("09:00", "opened", "A"), ("09:40", "closed", "a")], [("A", 40)]),
        ([("09:00", "opened", "A"), ("09:40", "closed", "")], [("A", 40)]),
        ([("09:00", "opened", "A")], [("A", 15)]),
        ([("19:56", "opened", "A")], [("A", 4)]),
        (
            [("09:00", "opened", "A"), ("09:05", "opened", "B"), ("12:00", "opened", "A")],
            [("A", 5), ("B", 15), ("A", 15)],
        ),
        (
            [
                ("09:00", "opened", "A"),
                ("09:40", "opened", "B"),
                ("09:40:02", "closed", "A"),
                ("09:45", "closed", "B"),
            ],
            [("A", 40), ("B", 5)],
        ),
        ([("09:00", "opened", "A"), ("13:01", "closed", "A")], [("A", 15)]),
        ([("09:00", "closed", "A"), ("09:00", "opened", "A")], [("A", 0)]),
        ([("09:00", "closed", "A")], []),
        (
            [("09:00", "opened", "A"), ("09:02", "opened", "unavailable"), ("09:30", "closed", "A")],
            [("A", 30)],
        ),
    ],
    ids=[
        "to its close",
        "to the screen going off",
        "without a close",
        "never into the future",
        "to the next opening",
        "a close that lags",
        "a close that is too late",
        "both at one instant",
        "a close alone",
        "a sensor without a value",
    ],
)
def test_how_long_an_app_counts(events, expected):
    assert uses(*(event(*each) for each in events)) == expected


def test_one_phone_does_not_close_anothers_app():
    assert uses(event("09:00", "opened"), event("09:01", "closed", device="tablet")) == [("Instagram", 15)]


async def test_an_open_app_is_scored_as_time_passes_and_a_late_close_completes_it(desk):
    source = await add(desk, "phone")
    await send_events(desk, source, {"event": "opened", "app": "Instagram"})
    assert await active_minutes(desk) == 0
    await desk.wait(HOUR)
    assert await desk.scores() == [1]
    await send_events(desk, source, {"event": "closed", "app": "Instagram"})
    assert await desk.scores() == [1, 1, 1, 1]


async def test_a_bad_event_in_a_list_fails_alone(desk):
    source = await add(desk, "phone")
    kept = [event("09:00", "opened"), {"event": "opened"}, None, event("09:20", "closed")]
    assert await send_events(desk, source, *kept) == {
        "accepted": 2,
        "passed_over": ["events[1].app is missing.", "events[2] must be an object."],
    }
    assert await active_minutes(desk) == 20


def test_a_time_that_was_left_empty_is_now():
    (mark,) = read_phone({"event": "closed", "at": ""}, READER, "phone").marks
    assert mark.start == READER.now


@pytest.mark.parametrize(("others", "minutes"), [(10, 40), (11, 15)])
def test_a_lagging_close_is_not_looked_for_behind_a_flood_of_openings(others, minutes):
    flood = [event("09:40", "opened", f"B{number}") for number in range(others)]
    assert uses(event("09:00", "opened", "A"), *flood, event("09:40:02", "closed", "A"))[0] == ("A", minutes)


async def test_an_unknown_event_is_passed_over_visibly(desk):
    source = await add(desk, "phone")
    answer = await send_events(desk, source, event("09:00", "shaken"), event("09:00", "Open"))
    assert answer == {"accepted": 1, "passed_over": ['events[0].event must be "opened" or "closed".']}
    assert "passed over" in (await desk.ask(source_sources.list_sources)).body


@pytest.mark.parametrize(
    "body",
    [
        b"event=opened&app=Caf%C3%A9+%26+Co&at=2026-03-04+09:00",
        '\ufeff{"Event": " OPENED", "APP": "Café & Co", "at": "04.03.2026 09:00", "x": 1}'.encode(
            "utf-16-le"
        ),
        '{"events": [{"event": "opened", "app": "Café & Co", "at": "1772611200"}]}'.encode(),
    ],
)
def test_a_report_is_read_however_it_is_written(body):
    (mark,) = read_phone_body(body, READER, "phone").marks
    assert (mark.start, mark.content.app) == (at("09:00"), "Café & Co")


@pytest.mark.parametrize(
    ("document", "said"),
    [
        ({"app": "A"}, "^event is missing"),
        ({"event": "opened"}, "^app is missing"),
        (event("21:00", "opened"), "more than 5 minutes ahead"),
        ([{}] * 1_001, "over the limit of 1,000"),
    ],
)
def test_a_bad_report_is_refused_with_its_place(document, said):
    with pytest.raises(Refusal, match=said):
        read_phone(document, READER, "phone")


async def test_a_phone_that_reports_closes_is_nudged_while_it_scrolls_and_a_lost_close_is_taken_back(desk):
    source = await add(desk, "phone")
    await send_events(
        desk, source, event("09:00", "opened"), event("09:01", "closed"), event("10:00", "opened")
    )
    await desk.wait(47 * MINUTE)
    assert await desk.scores() == [None, 1, 1, 1]
    assert len(desk.messages()) == 2  # the source's confirmation, and the nudge
    await desk.wait(2 * HOUR)
    assert await active_minutes(desk) == 1 + 60
    await desk.wait(2 * HOUR)
    assert await active_minutes(desk) == 1 + 15
    assert await desk.rows("SELECT 1 FROM jobs WHERE kind = 'follow_open_app'") == []


async def test_no_nudge_follows_a_phone_that_has_been_put_down(desk):
    source = await add(desk, "phone")
    await desk.wait(43 * MINUTE)
    await send_events(desk, source, event("10:00", "opened"), event("10:43", "closed"))
    await desk.wait(5 * MINUTE)
    assert await desk.scores() == [1, 1, 1]
    assert await desk.rows("SELECT 1 FROM nudges") == []
