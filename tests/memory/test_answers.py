"""Questions put to the notes, and statements that update them."""

from datetime import timedelta

import pytest

from benchmarks import notes
from bot.memory import answers, views
from bot.memory import notes as memory_notes
from bot.memory.notes import parse_memory
from bot.memory.records import MemoryRecord
from domain.memory import ranking
from domain.memory.notes import Memory
from domain.time import DAY, MINUTE, local
from tests.support import needs
from tests.support.desk import Desk
from tests.support.spans import ZONE


@pytest.fixture(params=["words", "meaning"])
def embed(request):
    if request.param == "words":
        return lambda text: None
    needs.model()
    return notes.vector_of


async def keep(desk, *texts, days_ago=0, embed=None):
    await desk.save(memory_notes.add, [parse_memory(text, ZONE, desk.now - days_ago * DAY) for text in texts])
    if embed and embed("any"):
        await desk.save(notes.embed_notes)


async def shown(desk, question, embed=lambda text: None):
    answer = await desk.ask(answers.answer_to, question, embed(question))
    return [memory.text for memory in answer.memories], answer.sure


async def say(desk, statement):
    update = await desk.ask(answers.find_update, statement, None)
    return await desk.save(memory_notes.supersede, update.old.id, parse_memory(update.text, ZONE, desk.now))


async def test_most_notes_are_found_when_asked_for_in_other_words(desk):
    needs.model()
    held_out = notes.read_notes("held_out")
    await desk.save(notes.store, held_out.texts)
    assert await desk.ask(notes.share_shown, held_out, notes.vector_of) >= 75


async def test_a_note_is_the_sure_answer_only_for_the_thing_it_names(desk, embed):
    await keep(desk, "my bike is at the north gate", "my locker code is 4417", "Sam likes tea", embed=embed)
    assert await shown(desk, "what's my locker code?", embed) == (["my locker code is 4417"], True)
    assert (await shown(desk, "where did I leave my bicycle?", embed))[0][0] == "my bike is at the north gate"
    assert not (await shown(desk, "what's my sister's locker code?", embed))[1]
    for question in ("what is the capital of Peru?", "how are you?", "", "?" * 4_000):
        assert await shown(desk, question, embed) == ([], False)


async def test_a_note_is_not_the_sure_answer_about_somebody_else(desk, embed):
    await keep(desk, "the meeting with Pat is in room 12", "I have two pets", embed=embed)
    assert not (await shown(desk, "where is my meeting with roger?", embed))[1]
    assert await shown(desk, "what pets do you have?", embed) == ([], False)
    assert (await shown(desk, "do you remember what pets I have?", embed))[0] == ["I have two pets"]


async def test_a_note_without_its_vector_is_not_hidden_by_those_that_have_one(desk):
    needs.model()
    await keep(desk, "my old padlock broke", "my locker combination is 4417", embed=notes.vector_of)
    await keep(desk, fresh := "808 opens the padlock")
    assert fresh in (await shown(desk, "what's the combination of the padlock?", notes.vector_of))[0]


async def test_tomorrow_is_the_day_after_the_note_was_written(desk, embed):
    await keep(desk, old := "meeting with Pat tomorrow at 3pm", days_ago=16, embed=embed)
    for question in ("what's happening tomorrow?", "do I have a meeting tomorrow?"):
        assert await shown(desk, question, embed) == ([], False)
    assert await shown(desk, "what was on 15 days ago?", embed) == ([old], True)

    await keep(desk, new := "lunch with Jo in 3 days", days_ago=2, embed=embed)
    assert await shown(desk, "what's happening tomorrow?", embed) == ([new], True)
    assert await shown(desk, "how are you tomorrow?", embed) == ([], False)
    assert [each.text for each in await desk.ask(views.search, "tomorrow", 9, embed("tomorrow"))] == [new]


async def test_a_day_has_its_weekly_and_distant_notes_but_not_those_that_were_moved(desk, monkeypatch):
    monkeypatch.setattr("bot.memory.search.MAX_NOTES", 6)
    day = local(desk.now, ZONE).date() + timedelta(2)
    await keep(desk, distant := f"wedding on {day.day} {day:%B}", days_ago=200)
    await keep(desk, weekly := f"I swim on {day:%A}s", days_ago=100)
    await keep(desk, *(f"filler {letter}" for letter in "abcdefgh"), days_ago=50)
    await keep(desk, f"my exam is on {day:%A}")
    await say(desk, moved := "my exam got moved to tomorrow")
    assert [each.text for each in await desk.ask(answers.notes_for_days, day, day)] == [distant, weekly]
    assert (await desk.ask(answers.notes_for_days, day - timedelta(2), day))[0].text == moved


async def test_a_weekday_in_an_old_note_may_be_every_week(desk, embed):
    await keep(desk, note := "bins go out on Friday night", days_ago=30, embed=embed)
    assert await shown(desk, "do the bins go out on Friday?", embed) == ([note], False)


async def test_a_fact_told_in_passing_is_no_sure_update(desk):
    await keep(desk, "I am 21 years old")
    assert not (await desk.ask(answers.find_update, "I'm 40 and I never lie about it", None)).sure


def test_a_model_that_finds_everything_alike_is_judged_by_margins():
    cosines = ranking.rescale_cosines({1: 0.93, 2: 0.8, 3: 0.79, 4: 0.78, 5: 0.8})
    fits = sorted(ranking.fits("where is it?", [], cosines).values(), key=lambda fit: -fit.score)
    assert ranking.count_plausible("where is it?", 0, fits) == 1


@pytest.mark.parametrize(
    "both",
    [
        "I live in Boston and I work at Acme",
        "I work at Acme and live in Boston",
        "I live in Boston. I work at Acme.",
    ],
)
async def test_a_new_fact_leaves_the_others_of_its_note_alone(desk, embed, both):
    await keep(desk, both, "I moved to Denver", embed=embed)
    assert await shown(desk, "where do I work?", embed) == ([both], True)
    assert await shown(desk, "where do I live?", embed) == (["I moved to Denver"], True)
    (note,) = (await desk.ask(answers.answer_to, "do I work at Acme?", None)).memories
    assert (note.superseded, note.outdated) == (False, ("I live in Boston",))
    await desk.do(memory_notes.forget, 2)
    assert await shown(desk, "where do I live?", embed) == ([both], True)


async def test_a_note_that_was_stored_as_wholly_superseded_answers_for_its_other_facts(desk):
    text = "I live in Boston and I work at Acme"
    old = Memory(0, desk.now - DAY, text, topic="me home", superseded=True)
    await desk.save(memory_notes.add, [old, Memory(0, desk.now, "I moved to Denver", topic="me home")])
    assert await shown(desk, "where do I work?") == ([text], True)
    assert not (await desk.ask(views.get, 1)).superseded


@pytest.mark.parametrize(
    ("note", "statement"),
    [
        ("my locker code is 4417", "actually my locker code is 9902 now"),
        ("my chemistry exam is on Monday", "my exam got moved to Friday"),
        ("I live in Boston and I work at Acme", "I work at Globex now"),
        ("I live in Boston", "I moved from Boston to Denver"),
        ("the wifi password is hunter2", "the wifi password changed to sunflower"),
        ("I parked on level 2", "I parked on level 3 now"),
        ("my bike is at the north gate", "my bike is at the south gate now"),
        ("my bike is at the north gate", "I moved my bike to the south gate"),
        ("my locker code is 4417", "the locker code changed, it's 9902"),
        ("my locker code is 4417", "locker code's 9902 now"),
        ("I like coffee", "I don't like coffee anymore"),
    ],
)
async def test_the_same_thing_with_another_value_is_a_sure_update(desk, embed, note, statement):
    await keep(desk, note, "my bike lock is in the shed", "my sister's exam is on Tuesday", embed=embed)
    update = await desk.ask(answers.find_update, statement, embed(statement))
    assert (update.old.text, update.text, update.sure) == (note, statement.removeprefix("actually "), True)


async def test_other_talk_updates_nothing_and_a_doubtful_update_is_not_sure(desk, embed):
    kept = ("my locker code is 4417", "my bike lock is at home", "my art exam is on Monday", "I live in Oslo")
    await keep(desk, *kept, "my maths exam is on Tuesday", embed=embed)
    for statement in (
        "is my locker code 9902 now?",
        "my locker code is 4417",
        "I moved to Oslo",
        "my sister's locker code is 1111 now",
        "my gym locker is at the back now",
        "my bike is at the station now",
        "my art exam is hard",
        "I might move to Denver",
        "my locker code is " * 200,
    ):
        assert await desk.ask(answers.find_update, statement, embed(statement)) is None, statement
    for statement in (
        "my exam got moved to Friday",
        "my art exam is on Thursday",
        "my locker combination is 9902 now",
    ):
        assert not (await desk.ask(answers.find_update, statement, embed(statement))).sure


@pytest.mark.parametrize("old", ["my bike is at the north gate", "I'm 29 and my bike is at the north gate"])
async def test_an_update_without_a_topic_can_be_undone(desk, old):
    await keep(desk, old)
    kept = await say(desk, "my bike is at the south gate now")
    assert kept.mentions == (2, 1)
    await say(desk, "my bike is at the east gate now")
    assert await shown(desk, "where is my bike?") == (["my bike is at the east gate now"], True)
    await desk.do(memory_notes.forget, 3)
    assert await shown(desk, "where is my bike?") == (["my bike is at the south gate now"], True)
    await desk.do(memory_notes.clear_topic, 2)
    assert len((await shown(desk, "where is my bike?"))[0]) == 2
    await desk.do(memory_notes.forget, 2)
    assert await shown(desk, "where is my bike?") == ([old], True)


async def test_an_update_survives_export_and_import(desk):
    await keep(desk, "I parked on level 2")
    await desk.wait(MINUTE)
    await say(desk, "I parked on level 3 now")
    stored = await desk.ask(views.search, "", 9)
    records = [{"at": local(m.at, "UTC").isoformat(), "text": m.text, "topic": m.topic} for m in stored]
    other = await Desk(desk.app, 2002).start()
    await other.save(MemoryRecord.apply, records)
    assert await shown(other, "where did I park?") == (["I parked on level 3 now"], True)


async def test_meaning_suggests_what_to_forget_and_is_never_certain(desk):
    needs.model()
    await keep(desk, "mum loves tulips", "my locker code is 4417", embed=notes.vector_of)
    found, certain = await desk.ask(views.candidates, "flowers", notes.vector_of("flowers"))
    assert ([memory.id for memory in found], certain) == ([1], False)
    assert (await desk.ask(views.candidates, "tulips", notes.vector_of("tulips")))[1]
