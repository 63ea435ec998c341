"""Without the embedding model, what the manual shows still works."""

import re

import pytest

from bot.chat.requests import find_requests
from bot.core.actions import INTENTS
from tests.support.needs import ROOT

MANUAL = (ROOT / "docs/chat.md").read_text("utf-8")


def forms_in_the_manual():
    table = MANUAL.partition("## What you can say")[2].partition("\n## ")[0]
    return [
        form for line in table.splitlines() if line.startswith("|") for form in re.findall('"(.+?)"', line)
    ]


def test_every_form_in_the_manual_is_exact_and_every_exact_intent_is_in_the_manual():
    read = {form: [each.intent for each in find_requests(form, [])] for form in forms_in_the_manual()}
    assert [form for form, intents in read.items() if len(intents) != 1] == []
    assert {name for name, each in INTENTS.items() if each.forms} == {name for (name,) in read.values()}


async def test_no_form_in_the_manual_is_refused_for_its_wording(desk):
    for form in forms_in_the_manual():
        assert not re.search("can't (read|work out)|not installed", await desk.say(form, model=False)), form


@pytest.mark.parametrize(
    "text",
    [
        "forget it",
        "remember me",
        "Remember, you're a bot",
        "those clouds remind me how small we are",
        "oh forget about it!",
        "I can't remember anything",
        "you remind me of my aunt",
        "I always forget my keys",
        "don't pause",
        "what if I pause",
        "I'll take a break at 3",
    ],
)
def test_figures_of_speech_are_no_forms(text):
    assert find_requests(text, []) == []


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("remember that I moved to Lyon", "I moved to Lyon"),
        ("Hey, can you please remember that Sam’s PIN is 1234?", "Sam’s PIN is 1234"),
        ("Remember: bins go out on Tuesday", "bins go out on Tuesday"),
        ("remember my locker is 12 please", "my locker is 12"),
        ("don't forget I'm allergic to nuts", "I'm allergic to nuts"),
        ("my exam is on 12 June, remember that", "my exam is on 12 June"),
        ("remember I have the dentist tomorrow at 3pm, ok?", "I have the dentist tomorrow at 3pm"),
        ("could you remember my locker is 12?", "my locker is 12"),
        ("remember to buy milk", "buy milk"),
        ("remember dentist 3 to 4 pm tomorrow", "dentist 3 to 4 pm tomorrow"),
        ("remember Sam's dog is called Rex", "Sam's dog is called Rex"),
        ("remember that…", None),
        ("remember when we talked until 3?", None),
        ("can you remember my locker code", None),
        ("remember my sister?", None),
    ],
)
async def test_a_note_is_kept_in_their_words(desk, text, kept):
    await desk.say(text, model=False)
    assert await desk.rows("SELECT text FROM memories") == ([(kept,)] if kept else [])


async def test_free_wording_is_told_that_the_model_is_missing_and_follow_ups_still_work(desk):
    assert "not installed" in await desk.say("could you jot the dishes down for me", model=False)
    for text in ("remind me to call mum", "at 5", "make it 6"):
        reply = await desk.say(text, model=False)
    assert "18:00" in reply
    await desk.say("cancel that", model=False)
    assert await desk.rows("SELECT 1 FROM reminders") == []
