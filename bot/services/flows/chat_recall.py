"""What chat brings up from memory: when it is asked to, and when the talk turns to it."""

from collections.abc import Sequence
from itertools import islice

from bot.messages.chat import notices
from bot.messages.memory import replies
from bot.services.call import Call
from bot.services.chat.grounds import Grounds, Setting
from bot.services.memory.recall import clearly_about, recall
from domain.chat.meaning import Intent, Meaning
from domain.chat.small_talk import is_pointed
from domain.chat.turns import PRIVATE, TEXT_KEPT, Turn
from domain.memory.model import Memory, Quality
from domain.memory.requests import Wish, asks_about_themselves, is_a_question, named_words, request_in
from domain.memory.topics import topic_asked_for
from domain.recall.forms import stem
from domain.recall.query import read_query
from domain.recall.words import fold, words_of
from domain.time import DAY
from storage import chat
from storage.memory import memories

TURNS_SEARCHED = 300
# "My cat Biscuit" answers "what's my cat's name?" without the word.
_UNSAID = ("name", "called", "whats", "whens", "wheres", "whos")
_CHATTY = (Intent.OTHER, Intent.PLANS, Intent.GOOD_NEWS)


def seeks_a_memory(text: str, intent: Intent) -> bool:
    """Only then is a message worth the wait for its embedding."""
    request = request_in(text)
    return request.wish is Wish.RECALL if request else intent is Intent.QUESTION


def brought_to_mind(call: Call, text: str, meaning: Meaning, setting: Setting) -> Grounds | None:
    """A question may have its answer in a memory. Small talk gets at most one, and never a sad one."""
    intent = meaning.intent
    if setting.public:
        return None
    if known := memories.about(call.db, call.user_id, topic_asked_for(text), 1):
        return recalled(call, known)
    if intent not in (Intent.QUESTION, *_CHATTY) or notices.command_for(text, talker=call.member.just_talk):
        return None
    if is_pointed(meaning.talk) and not asks_about_themselves(text):
        return None
    found = _as_they_stand(call, clearly_about(call, text, 2, setting.vector))
    if found and intent is Intent.QUESTION:
        terms = call.installation.model
        return recalled(call, found, final=terms is None or not terms.sees_titles(call.member))
    # A model that sees the chat answers better than a quotation does.
    if intent is Intent.QUESTION and not (call.installation.model and call.member.uses_model):
        return _told_in_chat(call, text, fewest_words=1 if asks_about_themselves(text) else 2)
    rested = [m for m in found if call.now - m.recalled_at > DAY and m.quality is not Quality.NEGATIVE][:1]
    return recalled(call, rested, final=False) if rested else None


def clear_answer(call: Call, about: str, setting: Setting) -> Grounds | None:
    found = memories.about(call.db, call.user_id, topic_asked_for(about), 1)
    found = found or clearly_about(call, about, 3, setting.vector)
    return recalled(call, _as_they_stand(call, found, with_history=True)[:3]) if found else None


def nearest_answer(call: Call, about: str, setting: Setting) -> Grounds:
    if told := _told_in_chat(call, about, fewest_words=1):
        return told
    if nearest := recall(call, about, 2, setting.vector):
        return recalled(call, nearest, "This is the nearest that I have.\n")
    return Grounds("", "I remember nothing about that. Say “remember that…” and I will.", final=True)


def recalled(call: Call, found: Sequence[Memory], opening: str = "", *, final: bool = True) -> Grounds:
    told = replies.told_me(found, call.member.zone, call.now)
    return Grounds("recalled", opening + told, final=final, mentions=tuple(m.id for m in found))


def said_in_chat(call: Call, about: str) -> list[Turn]:
    """In all that is kept, however long ago and wherever it was said."""
    if not (named := named_words(about)):
        return []
    turns = chat.turns(call.db, call.user_id, 0, call.now + DAY)
    return [turn for turn in turns if named <= named_words(turn.said) and not request_in(turn.said)]


def _told_in_chat(call: Call, question: str, fewest_words: int) -> Grounds | None:
    """The last things that they said, and did not ask, with every telling word of the question."""
    sought = {stem(word) for word in read_query(question, call.now, call.member.zone).telling}
    sought -= set(map(stem, _UNSAID))  # here, so that the stemmer is not loaded at start
    if len(sought) < fewest_words:
        return None
    turns = chat.context(call.db, call.user_id, PRIVATE, call.now - TEXT_KEPT, call.now + DAY, TURNS_SEARCHED)
    found = list(islice((turn for turn in reversed(turns) if _tells_of(turn.said, sought)), 2))
    if not found:
        return None
    return Grounds("quoted", replies.wrote(found[::-1], call.member.zone, call.now), final=True, unkept=True)


def _tells_of(said: str, stems: set[str]) -> bool:
    folded = fold(said)
    if not all(each[:3] in folded for each in stems):  # much cheaper than what follows
        return False
    held = {stem(word) for word in words_of(said[: replies.QUOTED])}
    return stems <= held and not (is_a_question(said) or request_in(said))


def _as_they_stand(call: Call, found: Sequence[Memory], *, with_history: bool = False) -> list[Memory]:
    """A fact that has been superseded brings the one that holds now."""
    standing: dict[int, Memory] = {}
    for memory in found:
        newest = memories.about(call.db, call.user_id, memory.topic, 1) if memory.superseded else [memory]
        standing |= {each.id: each for each in newest}
        if with_history:
            standing[memory.id] = memory
    return list(standing.values())
