from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.focus.days import Band, MeterReading, MeterRules, advance
from domain.voice import BUILT_IN


def meters(scores, rules=None):
    rules = rules or MeterRules()
    readings = accumulate(
        scores, lambda reading, score: advance(reading, score, rules), initial=MeterReading()
    )
    return [reading.meter for reading in readings][1:]


def test_the_meter_heads_for_ten_times_the_recent_scores():
    assert meters([10, 10, 10, 1, 1]) == [55, 61, 67, 61, 55]


def test_a_five_ends_the_run():
    assert meters([10, 10, 5, 10]) == [55, 61, 60, 64]


def test_the_multiplier_stops_at_two_or_at_the_personas_cap():
    assert advance(MeterReading(50, 9), 10, MeterRules()).meter == 60
    assert advance(MeterReading(50, 9), 10, MeterRules(run_cap=1.2)).meter == 56


@pytest.mark.parametrize(("meter", "score", "after"), [(55, 6, 56), (55, 5, 54), (45, 4, 44)])
def test_a_half_rounds_away_from_zero(meter, score, after):
    assert advance(MeterReading(meter), score, MeterRules()).meter == after


def test_personas_change_the_step_before_the_multiplier():
    assert meters([10, 1], BUILT_IN.get("gentle").meter_rules) == [54, 50]
    assert meters([10, 1, 1], BUILT_IN.get("strict").meter_rules) == [56, 48, 40]


@pytest.mark.parametrize(("meter", "band"), [(40, "angry"), (41, "neutral"), (65, "neutral"), (66, "happy")])
def test_bands(meter, band):
    assert MeterRules().band(meter) is Band(band)


@given(st.lists(st.integers(1, 10), max_size=96), st.floats(0.1, 10), st.floats(-10, 10))
def test_the_meter_stays_in_bounds(scores, pace, bias):
    assert all(0 <= meter <= 100 for meter in meters(scores, MeterRules(pace, harshness_bias=bias)))
