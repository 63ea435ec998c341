"""What the rules make of a memory's text, and of a request in chat."""

import pytest

from domain.memory.notes import Memory, Quality, quality_of
from domain.memory.updates import topic_of
from domain.time import DAY


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("I live in Paris", "I moved to Lyon"),
        ("I'm living in Leeds.", "Actually, we've just moved to the Netherlands!"),
        ("I work at Acme", "I started a new job at Globex"),
        ("My favorite color is blue", "my favourite colour is now green"),
        ("The wifi password is hunter2", "My new Wi-Fi password is correct horse"),
        ("My boss is Dana", "my new boss is called Priya"),
        ("My dog is called Rex", "My dog's name is Rufus"),
        ("My thesis deadline is 3 May", "My thesis deadline was moved to 10 June"),
        ("i live in paris", "I moved to New York last week"),
        ("I like coffee", "I don't like coffee anymore"),
        ("Anna lives in Rome", "Anna moved to Oslo"),
        ("I'm 29", "I turned 30"),
        ("My rent is 800", "My rent is 950 now"),
    ],
)
def test_two_statements_of_one_fact_have_one_topic(older, newer):
    assert topic_of(older) == topic_of(newer) != ""


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("I live in Paris", "My sister lives in Lyon"),
        ("I live in Paris", "I used to live in Lyon"),
        ("I live in Paris", "I moved to the window seat"),
        ("I live in Paris", "I might move to Lyon"),
        ("Ann: I live in Paris", "Bob: I live in Lyon"),
        ("I work at Acme", "I work at night"),
        ("I work at Acme", "I work at a slow pace"),
        ("I work at Acme", "I'm working for the exam"),
        ("I live in Paris", "I moved from Vim to Emacs"),
        ("I live in Paris", "I live in fear of deadlines"),
        ("the deadline is Friday", "the deadline is stressing me out"),
        ("My sister is a nurse", "My sister is visiting"),
        ("My boss is Dana", "My boss is away"),
        ("I like coffee", "I like tea"),
        ("Anna's birthday is 3 May", "My birthday is 4 June"),
        ("I live in Paris. I have two cats.", "I moved to Lyon"),
    ],
)
def test_statements_that_can_both_be_true_do_not(one, other):
    assert not topic_of(one) or topic_of(one) != topic_of(other)


@pytest.mark.parametrize(
    ("text", "quality"),
    [
        ("I passed my driving test!", Quality.POSITIVE),
        ("Grandpa passed away", Quality.NEGATIVE),
        ("The trip wasn't much fun", Quality.NEGATIVE),
        ("The painter comes on Monday", Quality.NEUTRAL),
        ("I won't be in", Quality.NEUTRAL),
    ],
)
def test_a_memory_feels_as_its_words_do(text, quality):
    assert quality_of(text) is quality


def test_clarity_fades_slowly_and_rises_when_recalled():
    memory = Memory(1, 0, "x")
    assert memory.clarity_at(180 * DAY) == 2.5
    assert memory.recalled(180 * DAY).clarity_at(180 * DAY) == 3.5
    for _ in range(20):
        memory = memory.recalled(0)
    assert memory.clarity == 10
