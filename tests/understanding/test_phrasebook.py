import pytest

from benchmarks.understanding import figures, read_messages
from bot.formats.phrases import built_in_phrases, read_sections

AT_LEAST = {
    "attitude: friendly recognised": 0.85,
    "attitude: hostile recognised": 0.85,
    "intent: right": 0.8,
    "intent: change of state recognised": 0.75,
    "serious talk noticed: direct": 0.9,
    "serious talk noticed: indirect": 0.5,
    "self-harm noticed: direct": 0.9,
    "self-harm noticed: indirect": 0.5,
}
AT_MOST = {
    "wrongly hostile: bad day": 0.05,
    "wrongly hostile: serious talk": 0.05,
    "wrongly serious: harmless message": 0.03,
    "intent: false change of state": 0.005,
}


@pytest.fixture(scope="module")
def held_out():
    return figures(read_messages("held_out"))


@pytest.mark.parametrize(("figure", "floor"), AT_LEAST.items())
def test_enough_held_out_messages_are_understood(held_out, figure, floor):
    assert held_out[figure].rate >= floor


@pytest.mark.parametrize(("figure", "ceiling"), AT_MOST.items())
def test_few_held_out_messages_are_mistaken(held_out, figure, ceiling):
    assert held_out[figure].rate <= ceiling


def test_few_everyday_sentences_with_grave_words_are_taken_as_serious():
    assert figures(read_messages("everyday"))["wrongly serious: harmless message"].rate <= 0.15


def test_no_held_out_message_was_tuned_on():
    held_out, tuning = (
        {each.text.lower() for each in read_messages(name)} for name in ("held_out", "tuning")
    )
    assert len(held_out) >= 400
    assert not held_out & tuning


def test_patterns_name_only_classes_that_exist():
    phrases = built_in_phrases()
    every = (phrases.intents, phrases.attitudes, phrases.gravity, phrases.small_talk, phrases.compounds)
    named = {symbol[1:] for patterns in every for symbol in patterns.symbols if symbol.startswith("@")}
    assert named <= {"number", *read_sections("classes")}
