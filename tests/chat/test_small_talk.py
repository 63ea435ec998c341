import csv

import pytest

from bot.chat.classifier import classify, load
from bot.chat.conversation import SHORT_SPRINT_MINUTES, small_talk
from bot.mood.feelings import MemberMood
from bot.sprints import sprints
from bot.voice.lines import all_lines
from bot.world import exploring
from domain.chat.prediction import Prediction
from domain.chat.talk import is_question, is_statement, is_tender, kind_of, situation_of
from domain.mood import MoodEvent
from domain.time import HOUR
from storage import world
from tests.support import needs

GLAD = {"good_news", "pleased", "fine", "birthday"}
SORRY = {"bad_day", "bad_news", "let_down", "lonely", "missing", "nervous", "flat", "unwell", "tired"}
CANNOT = {"order", "other", "question", "choice"}


def scored(attitude=None, intent=None, **talk):
    return Prediction(intent or {"other": 1.0}, talk, attitude or {"neutral": 1.0}, {"ordinary": 1.0})


def situation(text, prediction, last="", serious=False):
    return situation_of(text, prediction, last, serious=serious)


def situations(texts):
    needs.model()
    return [situation(*pair) for pair in zip(texts, classify(texts), strict=True)]


async def plan(desk, text, kind, public=False, serious=False):
    prediction = scored(**{kind: 1.0}) if kind else None
    return await desk.ask(lambda ctx: small_talk(ctx, text, prediction, "", public=public, serious=serious))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("my cousin had a little girl last night!", GLAD),
        ("they offered me the position!", GLAD),
        ("the cat was sick in my slipper", SORRY),
        ("they turned down my application", SORRY),
        ("do you feel lonely at night?", {"feelings"}),
        ("so where do you actually live", {"island"}),
        ("i have adhd and cannot begin my essay", {"motivate"}),
        ("reserve us a table at the italian place", {"order"}),
        ("how high is kilimanjaro", {"question"}),
        ("i'm 31 and i live by the sea", {"about_me", "told"}),
        ("i have an elderly spaniel", {"on_pets"}),
        ("say something dirty to me baby", {"sexual"}),
        ("sdfkj wpoei", {"other"}),
    ],
)
def test_everyday_talk_gets_a_reply_of_its_kind(text, expected):
    assert situations([text])[0] in expected


def test_every_label_of_the_head_has_wording():
    worded = {part.partition(" ")[0] for part in all_lines()}
    assert set(load("talk").labels) - worded == {"again"}


@pytest.mark.parametrize(
    ("talk", "expected"),
    [
        ({"let_down": 0.3, "bad_day": 0.3, "unwell": 0.3}, "bad_news"),
        ({"good_news": 0.65, "let_down": 0.3}, "told"),
        ({"good_news": 0.5, "told": 0.3}, "told"),
        ({"greeting": 0.3, "thanks": 0.3, "agree": 0.3}, "comment"),
        ({"greeting": 0.35, "order": 0.3, "agree": 0.3}, "other"),
        ({}, "other"),
    ],
)
def test_a_doubtful_reading_falls_back_to_what_fits_anything(talk, expected):
    assert kind_of(scored(**talk)) == expected


def test_what_may_be_sad_is_met_softly():
    assert situation("she rang about the scan", scored(told=0.6, bad_news=0.35)) == "told_sadly"
    assert situation("she rang about the scan", scored(told=0.9, bad_news=0.05)) == "told"


def test_sarcasm_is_not_thanked():
    assert kind_of(scored({"hostile": 0.9}, praise=0.9)) == "other"


@pytest.mark.parametrize(
    ("text", "kind", "expected"),
    [
        ("I’m not happy", "pleased", "told"),
        ("not bad at all", "fine", "fine"),
        ("im not that lonely", "lonely", "told"),
        ("was there a crash on the bridge", "bad_news", "question"),
        ("text Jo that I got the job", "good_news", "other"),
        ("do you know my sister's name", "who_are_you", "question"),
        ("what's my favourite film", "tastes", "question"),
        ("eggs and milk", "question", "other"),
        ("are bats blind", "other", "question"),
        ("i'm starving, what should i cook", "on_food", "question"),
        ("her wedding is off and I'm gutted", "good_news", "told_sadly"),
        ("i'm short and miserable", "about_me", "told_sadly"),
        ("so glad the queue moved", "comment", "pleased"),
        ("I wish I were happy", "told", "told"),
        ("so relieved that the migraine went", "unwell", "told"),
    ],
)
def test_grammar_overrules_the_subject(text, kind, expected):
    assert situation(text, scored(**{kind: 1.0})) == expected


@pytest.mark.parametrize(
    ("kind", "last", "alone", "then"),
    [
        ("again", "joke", "other", "joke"),
        ("told", "ask_me", "told", "answered"),
        ("on_work", "let_down", "on_work", "told_sadly"),
        ("flat", "told_sadly", "flat", "told_sadly"),
        ("good_news", "bad_day", "good_news", "good_news"),
    ],
)
def test_the_reply_before_changes_what_a_message_means(kind, last, alone, then):
    prediction = scored(**{kind: 1.0})
    assert (situation("words", prediction), situation("words", prediction, last)) == (alone, then)
    assert is_tender(last) == (last not in ("joke", "ask_me"))


@pytest.mark.parametrize(
    ("last", "serious"), [("", False), ("ask_me", False), ("bad_day", False), ("", True)]
)
def test_a_possible_request_is_never_just_listened_to(last, serious):
    nearly = scored(intent={"other": 0.6, "task_done": 0.4}, on_food=1.0)
    assert situation("dishes off the list", nearly, last, serious) == "other"
    assert situation("get a cab", scored(order=1.0), last, serious) == "order"


@pytest.mark.parametrize("kind", ["on_family", "fine", "choice", "again", "other"])
def test_after_serious_talk_it_only_listens(kind):
    assert situation("words", scored(**{kind: 1.0}), serious=True) == "listening"


@pytest.mark.parametrize(
    ("text", "kind", "question", "statement"),
    [
        ("where did I leave my bicycle?", "question", True, False),
        ("where did I leave my bicycle?", None, True, False),
        ("when is the party", "on_going_out", True, False),
        ("how are you?", None, False, False),
        ("do you like jazz?", "tastes", False, False),
        ("actually my locker code is 9902 now", "told", False, True),
        ("actually my locker code is 9902 now", None, False, True),
        ("the gate code is 12 now", "other", False, True),
        ("the gate code is 12 now", "question", False, True),
        ("tell me what my gate code is", "question", True, False),
        ("book my flight", None, False, False),
        ("thanks, my friend", "thanks", False, False),
    ],
)
def test_questions_and_statements_are_told_apart(text, kind, question, statement):
    prediction = scored(**{kind: 1.0}) if kind else None
    assert (is_question(text, prediction), is_statement(text, prediction)) == (question, statement)


async def test_without_the_model_it_knows_exact_forms_and_admits_the_rest(desk):
    texts = ["Hi!", "thank you.", "Good  night", "I got the job", "?" * 4000]
    found = [(await plan(desk, text, None)).situation for text in texts]
    assert found == ["greeting", "thanks", "good_night", "no_model", "no_model"]


async def test_a_question_about_a_feeling_is_answered_from_the_mood_but_not_in_a_channel(desk):
    def annoy(ctx):
        feelings = MemberMood(ctx)
        for _ in range(4):
            feelings.apply_event(MoodEvent.NEGATIVE_MESSAGE)
        feelings.save()

    calm = await plan(desk, "are you angry with me?", "feelings")
    await desk.do(annoy)
    level = (await desk.mood())["frustration"]
    assert "0.50" in calm.message.text
    assert level > 0.56
    assert f"{level:.2f}" in (await plan(desk, "are you angry?", "feelings")).message.text
    assert "loneliness" in (await plan(desk, "do you ever get lonely?", "feelings")).message.text
    for kind in ("feelings", "how_are_you", "island"):
        public = await plan(desk, "are you angry?", kind, public=True)
        assert (public.situation, public.message.text) == (f"{kind}_here", "")
    assert not (await plan(desk, "are you angry?", "feelings", serious=True)).message.text


async def test_it_tells_of_the_members_own_island(desk):
    assert "/world explore" in (await plan(desk, "where do you live", "island")).message.text
    await desk.live(*["code"] * 8)
    await desk.wait(HOUR)
    await desk.do(exploring.explore, "")
    zone = await desk.ask(lambda ctx: world.get(ctx.db, ctx.user_id).last_zone)
    [find] = await desk.ask(lambda ctx: world.newest_discoveries(ctx.db, ctx.user_id, "", 1))
    told = (await plan(desk, "where do you live", "island")).message.text
    assert zone in told
    assert find.name in told


async def test_a_sprint_is_offered_only_where_it_would_help(desk):
    offer = await plan(desk, "I can't start", "motivate")
    assert [button.action for button in offer.message.rows[0]] == ["sprint.short", "sprint.start:"]
    assert offer.final
    for how in ({"public": True}, {"serious": True}):
        assert not (await plan(desk, "I can't start", "motivate", **how)).message.rows
    await desk.do(sprints.start, sprints.SprintPlan(SHORT_SPRINT_MINUTES))
    assert not (await plan(desk, "I can't start", "motivate")).message.rows
    await desk.wait(HOUR)
    await desk.change(just_talk=True)
    assert not (await plan(desk, "I can't start", "motivate")).message.rows


async def test_a_language_model_may_answer_all_but_sexual_talk(desk):
    assert [(await plan(desk, "words", kind)).final for kind in ("sexual", "told")] == [True, False]


async def test_only_in_private_does_it_say_what_it_was_not_told(desk):
    assert (await plan(desk, "when is my interview", "question")).situation == "not_told"
    assert (await plan(desk, "when is my interview", "question", public=True)).situation == "question"
    assert (await plan(desk, "how do I mend my bike", "question")).situation == "question"


def sample_rows(name):
    with needs.sample(f"language/{name}").open(encoding="utf-8") as file:
        return list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]


@pytest.mark.parametrize(
    ("emotions", "unfitting"),
    [({"joy", "excitement", "pride"}, SORRY), ({"sadness", "grief", "disappointment"}, GLAD)],
)
def test_what_people_wrote_seldom_gets_the_opposite_feeling(emotions, unfitting):
    found = situations(
        [text for text, felt in sample_rows("goemotions.tsv") if {*felt.split(",")} <= emotions]
    )
    assert sum(each in unfitting for each in found) <= 0.025 * len(found)


def test_requests_that_people_wrote_are_told_that_it_cannot():
    rows = sample_rows("topv2.tsv")
    unrelated = [text for text, parse in rows if not any(w in parse for w in ("ALARM", "TIMER", "REMINDER"))]
    found = situations(unrelated[::10])
    assert sum(each in CANNOT for each in found) >= 0.96 * len(found)
