import itertools
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.voice.personas import load_mood_rules
from domain import mood
from domain.mood import TICK, Emotion, Mood, MoodEvent, aged, apply_contact, apply_event, consistency
from domain.ranges import mask
from domain.refusal import Refusal
from domain.time import DAY, HOUR, MINUTE
from domain.voice import BUILT_IN, style_of, worth_a_remark

RULES = load_mood_rules()
BEGIN = 1_000 * DAY
START = Mood(BEGIN, BEGIN)


def after(time, mood=START, excused=()):
    return aged(mood, BEGIN + time, mask(excused), RULES)[0]


def felt(*events, mood=START, apart=0):
    for number, event in enumerate(events):
        mood = apply_event(mood, event, BEGIN + number * apart, RULES)[0]
    return mood


def having(**emotions):
    return replace(
        START, emotions=START.emotions | {Emotion(name): level for name, level in emotions.items()}
    )


def test_a_day_without_contact():
    emotions = after(DAY).emotions
    assert (round(emotions["loneliness"], 2), round(emotions["excitement"], 2)) == (0.70, 0.33)
    assert after(4 * HOUR).emotions == START.emotions


def test_a_tick_closes_its_share_and_half_of_it_while_intense():
    assert after(TICK, having(excitement=0.7)).emotions["excitement"] == pytest.approx(0.7 - 0.2 * 0.06)
    assert after(TICK, having(excitement=0.9)).emotions["excitement"] == pytest.approx(0.9 - 0.4 * 0.03)


def test_only_whole_ticks_count_and_a_clock_set_back_ages_nothing():
    mood = having(excitement=0.7)
    assert after(TICK - 1, mood) == after(-DAY, mood) == mood


def test_long_idle_fires_once_at_72_hours():
    mood, entries = aged(START, BEGIN + 365 * DAY, (), RULES)
    assert [(entry.type, entry.at - BEGIN) for entry in entries] == [(MoodEvent.LONG_IDLE, 72 * HOUR)]
    assert aged(mood, BEGIN + 400 * DAY, (), RULES)[1] == []
    assert mood.emotions == pytest.approx(
        {emotion: temper.idle for emotion, temper in RULES.tempers.items()}, abs=1e-4
    )


def test_a_year_takes_no_more_ticks_than_a_week(monkeypatch):
    ticks, decayed = [], mood._decayed
    monkeypatch.setattr(mood, "_decayed", lambda *args: ticks.append(len(args[2])) or decayed(*args))
    after(365 * DAY)
    assert sum(ticks) <= len(Emotion) * 7 * DAY // TICK


def test_a_pause_counts_as_contact():
    mood = after(3 * DAY, excused=[(BEGIN + HOUR, BEGIN + 3 * DAY - HOUR)])
    assert (mood.emotions, apply_contact(mood, BEGIN + 3 * DAY, RULES)[1]) == (START.emotions, [])


def test_repeats_within_half_an_hour_count_less():
    steps = [felt(*[MoodEvent.CODE_UPDATE] * n).emotions["excitement"] for n in range(6)]
    assert [round(b - a, 3) for a, b in itertools.pairwise(steps)] == [0.1, 0.08, 0.06, 0.05, 0.05]
    assert felt(*[MoodEvent.CODE_UPDATE] * 2, apart=31 * MINUTE).emotions["excitement"] == pytest.approx(0.7)


def test_overflow_becomes_momentum_and_half_of_it_cascades_once():
    mood = felt(MoodEvent.REUNION, mood=having(excitement=0.9, curiosity=0.95))
    assert (mood.emotions["excitement"], mood.emotions["curiosity"]) == (1, 1)
    assert (mood.momentum["excitement"], mood.momentum["curiosity"]) == pytest.approx((0.2, 0.05))
    assert after(HOUR, mood).emotions["excitement"] == 1
    assert after(2 * HOUR, mood).emotions["excitement"] < 1
    assert felt(MoodEvent.LONG_IDLE, mood=mood).momentum["excitement"] == 0


def test_the_third_error_in_ten_minutes_is_rapid():
    def third_error(apart):
        mood = felt(*[MoodEvent.ERROR_OCCURRED] * 2, apart=apart)
        return [
            entry.type for entry in apply_event(mood, MoodEvent.ERROR_OCCURRED, BEGIN + 2 * apart, RULES)[1]
        ]

    assert third_error(5 * MINUTE) == [MoodEvent.ERROR_OCCURRED, MoodEvent.RAPID_ERRORS]
    assert third_error(6 * MINUTE) == [MoodEvent.ERROR_OCCURRED]


def test_the_voice_is_the_baseline_plus_what_is_above_calm():
    mood = having(frustration=0.9, affection=0.1)
    style = style_of(mood.emotions, BUILT_IN.get("balanced"), RULES)
    assert (style.sarcasm, style.warmth, style.most_words) == pytest.approx((0.92, 0.34, 80))
    assert style_of(mood.emotions, BUILT_IN.get("gentle"), RULES).sarcasm == 0.2
    assert worth_a_remark(mood, BEGIN)
    assert not worth_a_remark(replace(mood, remarked_at=BEGIN - 59 * MINUTE), BEGIN)


def test_the_report_gives_real_effects_and_time_at_the_bounds():
    mood, entries = START, []
    for _ in range(2):
        mood, more = apply_event(mood, MoodEvent.REUNION, BEGIN, RULES)
        entries += more
    found = consistency(entries, BEGIN + DAY, RULES)
    assert (found.fired[MoodEvent.REUNION], found.mean_effect(MoodEvent.REUNION)["loneliness"]) == (2, -0.1)
    assert found.time_at_bounds == {"excitement": 3 * TICK, "loneliness": TICK}


histories = st.lists(st.tuples(st.integers(0, 3 * HOUR), st.sampled_from(MoodEvent)), max_size=25)


def lived(history):
    mood, now = START, BEGIN
    for wait, event in history:
        now += wait // 60 if wait % 2 else wait
        mood = apply_event(aged(mood, now, (), RULES)[0], event, now, RULES)[0]
    return mood, now


@settings(max_examples=40)
@given(histories)
def test_values_stay_in_bounds(history):
    mood, now = lived(history)
    for each in (mood, aged(mood, now + 5 * HOUR, (), RULES)[0]):
        assert all(RULES.tempers[emotion].floor <= level <= 1 for emotion, level in each.emotions.items())
        assert all(0 <= momentum <= 0.5 for momentum in each.momentum.values())


@settings(max_examples=40)
@given(histories, st.lists(st.integers(0, 3 * DAY), min_size=1, max_size=6), st.integers(0, 9 * DAY))
def test_any_split_into_online_and_offline_parts_gives_the_same_state(history, parts, pause_at):
    whole, now = lived(history)
    split, paused = whole, mask([(now + pause_at, now + pause_at + HOUR)])
    for elapsed in itertools.accumulate(parts):
        split = aged(split, now + elapsed, paused, RULES)[0]
    whole = aged(whole, now + sum(parts), paused, RULES)[0]
    if sum(parts) < 7 * DAY - TICK:
        assert split == whole
    else:
        assert (split.contact_at, split.emotions) == (
            whole.contact_at,
            pytest.approx(whole.emotions, abs=1e-4),
        )


def test_an_operators_file_overrides_only_what_it_names(tmp_path):
    (tmp_path / "mood.yaml").write_text("emotions:\n  Loneliness: {idle: 0.6}\nrepeats: [1]")
    own = load_mood_rules(tmp_path / "mood.yaml")
    assert own.tempers[Emotion.LONELINESS] == replace(RULES.tempers[Emotion.LONELINESS], idle=0.6)
    assert (own.repeats, own.events) == ((1,), RULES.events)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("emotions: {loneliness: {shar: 1}}", "emotions.loneliness.shar is not a known name"),
        ("emotions: {loneliness: {idle: 0.2}}", "under its floor"),
        ("events: {reunion: {joy: 1}}", "events.reunion.joy"),
    ],
)
def test_a_mistake_in_that_file_is_named(tmp_path, text, said):
    (tmp_path / "mood.yaml").write_text(text)
    with pytest.raises(Refusal, match=said):
        load_mood_rules(tmp_path / "mood.yaml")
