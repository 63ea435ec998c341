import re
from pathlib import Path

import pytest

from bot.chat import fitting
from bot.chat.classifier import HEADS, classify, load
from domain.chat.prediction import READ_ONLY, REPLIES, SURE_TO_CHANGE, SURE_TO_SHOW, candidates, sure
from tests.support import needs

HELD_OUT = fitting.read_sections(Path(__file__).with_name("held_out_intents.txt"))
CLINC_REQUESTS = {
    "todo_list": {"task_list", "reminder_list"},
    "reminder": {"task_list", "reminder_list"},
    "todo_list_update": {"task_add", "task_done", "task_remove", "remind"},
    "reminder_update": {"remind", "task_add"},
    "timer": {"remind"},
    "alarm": {"remind"},
}
# Daykeeper has intents of its own for these.
CLINC_RELATED = (
    r"shopping_list.*|calendar.*|.*meeting.*|time|date|.*user_name|what_can_i_ask_you|yes|no|cancel"
)
TOP_REQUESTS = {
    "CREATE": {"remind"},
    "GET": {"reminder_list"},
    "DELETE": {"reminder_cancel"},
    "UPDATE": {"reminder_move"},
}


def intents(texts):
    needs.model()
    return [prediction.intent for prediction in classify(list(texts))]


def share(outcomes):
    outcomes = list(outcomes)
    return sum(outcomes) / len(outcomes)


def plain(text):
    return "".join(re.findall(r"[^\W_]", text.lower()))


def rows(name):
    return [line.split("\t") for line in needs.sample(f"language/{name}").read_text("utf-8").splitlines()]


def unseen(name):
    """The odd lines, which no example or threshold was chosen by."""
    return rows(name)[2::2]


@pytest.mark.parametrize("head", HEADS)
def test_weights_are_fitted_to_the_examples(head):
    assert not fitting.is_stale(head), f"run python -m bot.chat.fitting {head}"


def test_thresholds_name_only_labels_that_exist():
    assert set(load("intent").labels) >= READ_ONLY | REPLIES


def test_a_change_needs_more_certainty_than_an_answer():
    between = (SURE_TO_SHOW + SURE_TO_CHANGE) / 2
    assert sure({"task_list": between, "other": 1 - between}) == "task_list"
    assert sure({"task_remove": between, "other": 1 - between}) is None
    assert sure({"task_remove": SURE_TO_CHANGE}) == "task_remove"


@pytest.mark.parametrize(
    ("scores", "asked"),
    [
        ({"task_add": 0.3, "remind": 0.4, "other": 0.25, "agenda": 0.05}, ["remind", "task_add"]),
        ({"remind": 0.3, "task_add": 0.25, "agenda": 0.2, "snooze": 0.15}, ["remind", "task_add", "agenda"]),
        ({"other": 0.6, "remind": 0.4}, []),
        ({"yes": 0.55, "remind": 0.3}, []),
        ({"other": 1.0}, []),
        ({}, []),
    ],
)
def test_doubt_is_asked_about_only_when_a_request_is_likely(scores, asked):
    assert sure(scores) is None
    assert candidates(scores) == asked


def test_templates_are_filled_from_choices_and_slots_and_are_not_lent(tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "EXAMPLES", tmp_path)
    (tmp_path / "intent/templates").mkdir(parents=True)
    (tmp_path / "intent/own.txt").write_text("[other]\nbuy tea")
    (tmp_path / "intent/templates/a.txt").write_text("[shop]\n{|go} buy {drink}")
    (tmp_path / "intent/templates/slots.toml").write_text(
        'frame = "{sentence}"\ndrink = "tea\\n{oat|soy} milk"'
    )
    (tmp_path / "talk").mkdir()
    (tmp_path / "talk/settings.toml").write_text('[borrow]\norder = ["intent"]')

    filled = ["go buy tea", "buy oat milk", "buy soy milk", "go buy oat milk", "go buy soy milk"]
    assert fitting.examples("intent") == {"buy tea": "other", **dict.fromkeys(filled, "shop")}
    assert fitting.examples("talk") == {"buy tea": "order"}


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("yes", "yes"),
        ("no", "no"),
        ("undo", "undo"),
        ("cancel that", "undo"),
        ("pause", "focus_pause"),
        ("please be quiet", "snooze"),
        ("what can you help me with?", "help"),
        ("what happens if I pause?", "help"),
        ("remind me to pay the optician", "remind"),
        ("is milk on my list?", "task_list"),
        ("add cancel the newspaper to my list", "task_add"),
        ("I'm taking a break from social media", None),
        ("I finished the book", None),
        ("don't add that", None),
        ("", None),
    ],
)
def test_short_messages_and_near_misses(text, label):
    assert sure(*intents([text])) == label


def test_held_out_messages_are_not_examples():
    assert not set(map(plain, HELD_OUT)) & set(map(plain, fitting.examples("intent")))


def test_held_out_requests_are_understood():
    requests = {text: label for text, label in HELD_OUT.items() if label != "other"}
    found = list(zip(requests.values(), intents(requests), strict=True))
    assert share(sure(scores) == label for label, scores in found) >= 0.82
    assert share(sure(scores) not in (label, None) for label, scores in found) <= 0.04


def test_held_out_talk_is_left_alone():
    found = intents(text for text, label in HELD_OUT.items() if label == "other")
    assert share(not sure(scores) and not candidates(scores) for scores in found) >= 0.8


def test_no_intent_example_is_a_public_sentence():
    names = ("clinc150.tsv", "topv2.tsv", "goemotions.tsv", "persona_chat.txt")
    public = {plain(row[0]) for name in names for row in rows(name)} - {""}
    own = fitting.own_examples("intent") | fitting.filled_templates("intent")
    assert [text for text in own if plain(text) in public] == []


def test_public_requests_are_understood():
    requests = [
        (text, CLINC_REQUESTS[label]) for text, label in unseen("clinc150.tsv") if label in CLINC_REQUESTS
    ]
    for text, parse in unseen("topv2.tsv"):
        if kind := re.match(rf"\[IN:({'|'.join(TOP_REQUESTS)})_(?:ALARM|TIMER|REMINDER)", parse):
            requests.append((re.sub(r" ([:']) ", r"\1", text), TOP_REQUESTS[kind[1]]))
    texts, right = zip(*requests[::4], strict=True)
    assert share(sure(scores) in labels for scores, labels in zip(intents(texts), right, strict=True)) >= 0.93


def test_unrelated_public_sentences_are_left_alone():
    others = [
        text
        for text, label in unseen("clinc150.tsv")
        if label not in CLINC_REQUESTS and not re.fullmatch(CLINC_RELATED, label)
    ]
    talk = [row[0] for row in unseen("goemotions.tsv")[::25] + unseen("persona_chat.txt")[::4]]
    found = intents(others[::30] + talk)
    assert share(sure(scores) not in {None, *READ_ONLY, *REPLIES} for scores in found) <= 0.015
    assert share(sure(scores) in READ_ONLY for scores in found) <= 0.025
    assert share(not sure(scores) and bool(candidates(scores)) for scores in found) <= 0.05
