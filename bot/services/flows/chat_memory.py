"""Memories and reminders in chat: what is asked for, and what is worth bringing up."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.formats.memories import memory_of
from bot.messages import errors, words
from bot.messages.chat import notices
from bot.messages.memory import replies
from bot.messages.model import Button
from bot.services.call import Call
from bot.services.chat.grounds import Grounds, Setting
from bot.services.flows import remembering
from bot.services.memory import keeping, views
from bot.services.memory.recall import clearly_about, recall
from bot.services.reminders import reminding
from domain.chat.meaning import Intent
from domain.chat.turns import PRIVATE, TEXT_KEPT, Turn
from domain.memory.model import Memory, Quality
from domain.memory.requests import Request, Wish, request_in
from domain.memory.topics import topic_asked_for
from domain.refusal import Refusal
from domain.text import shortened
from domain.time import DAY, MINUTE
from storage import chat
from storage.memory import memories

JUST_NOW = 30 * MINUTE
_ONLY_ADD = (Wish.KEEP, Wish.REMIND, Wish.REMIND_OR_KEEP)
_ONLY_READ = (Wish.RECALL, Wish.LIST, Wish.LIST_REMINDERS)
_CHATTY = (Intent.OTHER, Intent.PLANS, Intent.GOOD_NEWS)


def granted(call: Call, request: Request, setting: Setting) -> Grounds:
    if setting.public and request.wish not in _ONLY_ADD:
        return Grounds("not_here", final=True)
    try:
        if setting.may_not_change and request.wish not in _ONLY_READ:
            raise Refusal(setting.may_not_change)
        return _carry_out(call, request, setting)
    except Refusal as refusal:
        return Grounds("cannot", errors.explain(refusal).text, final=True, unkept=request.wish is Wish.FORGET)


def brought_to_mind(call: Call, text: str, intent: Intent, setting: Setting) -> Grounds | None:
    """A question may have its answer in a memory. Small talk gets at most one, and never a sad one."""
    if setting.public:
        return None
    if (topic := topic_asked_for(text)) and (known := memories.about(call.db, call.user_id, topic, 1)):
        return _recalled(call, known)
    if intent not in (Intent.QUESTION, *_CHATTY) or notices.command_for(text, talker=call.member.just_talk):
        return None
    found = _as_they_stand(call, clearly_about(call, text, 2, setting.vector))
    if found and intent is Intent.QUESTION:
        terms = call.installation.model
        return _recalled(call, found, final=terms is None or not terms.sees_titles(call.member))
    rested = [m for m in found if call.now - m.recalled_at > DAY and m.quality is not Quality.NEGATIVE][:1]
    return _recalled(call, rested, final=False) if rested else None


def _carry_out(call: Call, request: Request, setting: Setting) -> Grounds:
    wish, about = request
    if wish is Wish.RECALL:
        return _recall(call, about, setting)
    if wish is Wish.LIST:
        newest = views.search(call, "", 3)
        everything = ((Button("Show all", "memory.all"),),)
        return (
            replace(_recalled(call, newest), rows=everything)
            if newest
            else Grounds(Intent.REMEMBER_OR_REMIND, final=True)
        )
    if wish is Wish.LIST_REMINDERS:
        listed = reminding.list_reminders(call)
        lines = [f"**{field.name}** {shortened(field.value, 100)}" for field in listed.fields]
        return Grounds(
            "recalled", "\n".join(lines) or listed.text or listed.body, listed.rows, final=True, unkept=True
        )
    if wish is Wish.FORGET:
        return _forget(call, about)
    if wish is not Wish.KEEP:
        try:
            done = reminding.remind_from_chat(call, about if wish is Wish.REMIND else f"remind me to {about}")
            return Grounds("changed", done.text, done.rows, final=True)
        except Refusal:
            if wish is Wish.REMIND:
                raise
    return _keep(call, about, setting)


def _keep(call: Call, about: str, setting: Setting) -> Grounds:
    earlier = None if about or setting.public else _just_said(call)
    if not (about or earlier):
        raise Refusal(replies.NOTHING_SAID)
    memory = memory_of(earlier.said if earlier else about, call.member.zone, call.now)
    kept = keeping.keep(call, memory, in_public=setting.public)
    return Grounds(
        "changed", kept.message.text, kept.message.rows, final=True, mentions=kept.mentions, learned=kept.new
    )


def _recall(call: Call, about: str, setting: Setting) -> Grounds:
    if found := clearly_about(call, about, 3, setting.vector):
        return _recalled(call, _as_they_stand(call, found, with_history=True)[:3])
    if said := _said_in_chat(call, about):
        when = replies.dated(said[-1].at, call.member.zone, call.now)
        quote = words.plain(shortened(said[-1].said, 300))
        return Grounds(
            "recalled", f"It isn't a memory, but on {when} you wrote “{quote}”", final=True, unkept=True
        )
    if nearest := recall(call, about, 2, setting.vector):
        return _recalled(call, nearest, "This is the nearest that I have.\n")
    return Grounds("cannot", "I remember nothing about that. Say “remember that…” and I will.", final=True)


def _forget(call: Call, about: str) -> Grounds:
    if about:
        found, certain = views.meant_by(call, about)
    elif last := memories.last_saved(call.db, call.user_id, call.now - JUST_NOW):
        found, certain = [last], last.at >= chat.last_turn_at(call.db, call.user_id) - MINUTE
    else:
        raise Refusal("I kept no memory just now. Say what to forget, or use `/memory forget`.")
    if certain:
        return Grounds("changed", remembering.forget(call, found[0].id).text, final=True, unkept=True)
    asked = replies.which_to_forget(found, call.member, call.now)
    return Grounds("recalled", asked.text, asked.rows, final=True, unkept=True)


def _recalled(call: Call, found: Sequence[Memory], opening: str = "", *, final: bool = True) -> Grounds:
    told = replies.told_me(found, call.member.zone, call.now)
    return Grounds("recalled", opening + told, final=final, mentions=tuple(m.id for m in found))


def _as_they_stand(call: Call, found: Sequence[Memory], *, with_history: bool = False) -> list[Memory]:
    """A fact that has been superseded brings the one that holds now."""
    standing: dict[int, Memory] = {}
    for memory in found:
        newest = memories.about(call.db, call.user_id, memory.topic, 1) if memory.superseded else [memory]
        standing |= {each.id: each for each in (*newest, *[memory] * with_history)}
    return list(standing.values())


def _just_said(call: Call) -> Turn | None:
    last = chat.context(call.db, call.user_id, PRIVATE, call.now - JUST_NOW, call.now + DAY, 1)
    return last[0] if last and last[0].said and not request_in(last[0].said) else None


def _said_in_chat(call: Call, about: str) -> list[Turn]:
    telling = [word for word in re.findall(r"\w+", about.casefold()) if word not in ("my", "the", "a", "an")]
    turns = (
        chat.context(call.db, call.user_id, PRIVATE, call.now - TEXT_KEPT, call.now + DAY, 300)
        if telling
        else []
    )
    return [
        turn
        for turn in turns
        if set(telling) <= set(re.findall(r"\w+", turn.said.casefold())) and not request_in(turn.said)
    ]
