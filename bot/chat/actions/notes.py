"""Keeping, changing and forgetting notes."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from bot.chat.actions.recalling import NOTE, SAID
from bot.chat.registry import Part, Reading, Request, action, intent
from bot.chat.reply import MAX_OPTIONS, ReplyPlan, ask, choose, confirm, say
from bot.formats.memories import memory_of
from bot.messages import words
from bot.messages.memory import replies
from bot.services.call import Call
from bot.services.flows import pending_replies, remembering
from bot.services.memory import answers, keeping, views
from domain.chat.phrasing import amendment, has, plain, trimmed, without
from domain.chat.turns import JUST_NOW, Expectation, Option
from domain.memory.model import Memory, Quality
from domain.recall.words import named_words
from domain.refusal import Refusal
from domain.time import DAY
from storage import chat
from storage.memory import forgetting, memories

_THAT = (
    r"(?:that|this|it|what i (?:just )?(?:said|told you)"
    r"|(?:the last|my last|that|this) (?:one|thing|memory|note))"
)
_KEEP = (
    r"(?:remember|rember|remeber|memori[sz]e|(?:keep|bear) in mind|(?:do ?n[o'’]?t|never)(?: let me)? forget"
    r"|(?:make|take|add|save|log|keep|new) (?:an? )?(?:note|memory)(?: of)?|(?:note|write|jot) (?:this )?down"
    r"|note to self|(?:fyi,? )?for (?:future reference|the record|your notes)|fyi|note|save|store)"
)
_KEEP_FIRST = rf"(?is)^(?:i (?:want|need) to )?{_KEEP}(?:[ ,]+(?:that|this(?=\s*[:,-]))\b)?(?:[\s:,-]+|$)"
_KEEP_LAST = rf"(?i)(?:[,.!;-] ?(?:please |pls )?{_KEEP}(?: {_THAT})?| {_KEEP} {_THAT})(?: down)?[.!?]*$"
_FORGET = (
    r"(?is)^.*?\b(?:forget|delete|remove|erase|drop|scrap|wipe|throw (?:away|out)|get rid of) "
    r"(?:(?:everything|anything|all|what|the thing|that(?= \w+ \w+)) )?"
    rf"(?:(?:i {SAID}|(?:you|u) know)(?: |$))?"
)
_NEW_TEXT = r"(?i)(?:[,.]? (?:it should (?:say|be|read)|to (?:say|read)|so it says|to|as)|:) "
_A_FIGURE = r"\S*\d\S*"


def _texts(call: Call, arguments: Mapping[str, Any]) -> object:
    found = memories.by_ids(call.db, call.user_id, arguments.get("ids") or [arguments["number"]])
    return [memory.text for memory in found]


@action("memory add", even_late=True)
def keep(
    call: Call, text: str, written_at: int, public: bool = False, replacing: int = 0, said_at: int = 0
) -> ReplyPlan:
    """`said_at` is the turn that holds the text, where that is an earlier one."""
    memory = replace(memory_of(text, call.member.zone, written_at), recalled_at=call.now)
    if replacing:
        kept = keeping.supersede(call, replacing, memory, in_public=public)
    else:
        kept = keeping.keep(call, memory, in_public=public)
    number = kept.mentions[0]
    if said_at:
        forgetting.mention(call.db, call.user_id, number, said_at)
    undo = (forget([number]),) if kept.new else ()
    return ReplyPlan(
        kept.message, mentions=kept.mentions, learned=kept.new, undo=undo, expects=_amending(number)
    )


@action("memory edit", overwrites=_texts)
def edit(call: Call, number: int, text: str | None = None, quality: Quality | None = None) -> ReplyPlan:
    old = keeping.get(call, number)
    message = remembering.edit(call, f"#{number}", text, quality)
    undo = (edit(number, old.text, old.quality),)
    return ReplyPlan(message, mentions=(number,), undo=undo, expects=_amending(number))


@action("memory forget", overwrites=_texts)
def forget(call: Call, ids: list[int]) -> ReplyPlan:
    return ReplyPlan(remembering.forget(call, *ids), unkept=True)


@action("chat forget")
def forget_chat(call: Call, turns_at: list[int]) -> ReplyPlan:
    pending_replies.settle_all(call)  # a reply that waits for the model is held in its turn
    turns = [turn for at in turns_at if (turn := chat.turn_at(call.db, call.user_id, at))]
    forgetting.blank_turns(call.db, call.user_id, turns)
    for turn in turns:
        call.outlast_restores(chat.TURN_FORGOTTEN, f"{call.user_id}/{turn.at}")
    return ReplyPlan(replies.chat_forgotten(len(turns)), unkept=True)


@intent(
    "memory_add",
    "Keep a note",
    r"(?:remember|keep in mind|note down|make a note|don'?t forget)(?: that|:| i| i'm) .+"
    r"|note(?: to self)?: .+|remember (?:that|this|it)|remember my \S+ (?:\S+ .+|\S*\d.*)"
    r"|remember (?!(?:to|wh\w+|how|if|me|my)\b)\S+ .*(?:\d|\b(?:is|are)\b).*",
    public=True,
    runs_on=".",
)
def _keep(call: Call, request: Request) -> Reading:
    text, last = request.text, request.last
    if request.known is None:
        text = re.sub(_KEEP_LAST, "", re.sub(_KEEP_FIRST, "", text))
        if text == request.text and not request.chosen:  # no word asks for it
            return choose(
                "Shall I keep that as a note?", Option("Remember it", intent="memory_add", text=text)
            )
        text = text.removesuffix("?")  # it belongs to "could you"
    if re.fullmatch(rf"(?:write |jot )?(?:{_THAT}|something)?(?: ?down| for later)?", plain(text)):
        is_news = last and last.said and not last.follow_up.undo and not request.public
        if last and is_news and not request.before and has(_THAT, request.text):
            return keep(last.said, last.at, said_at=last.at)
        if not (text := trimmed(request.before)):
            return ask("What should I remember?", "memory_add")
    update = None if request.public else answers.updated_by(call, text, request.vector)
    return keep(text, request.written_at, request.public, update.old.id if update and update.sure else 0)


def updated(call: Call, request: Request) -> Part | None:
    """For a statement that gives a note a new value."""
    update = answers.updated_by(call, request.text, request.vector)
    if update is None:
        return None
    step = keep(update.text, request.written_at, replacing=update.old.id)
    question = f"Shall I keep that in place of {replies.quoted(update.old, 150)}?"
    return step if update.sure else _quoting(choose(question, Option("Update the note", step)), [update.old])


@intent("memory_edit", "Change a note", rf"(?:edit|change) {NOTE} .+")
def _edit(call: Call, request: Request) -> Reading:
    known = request.known or {}
    if "whole" in known:
        return edit(known["whole"], request.text)
    if "number" in known:  # "sorry, I meant 4471"
        is_a_correction = amendment(request.text) != trimmed(request.text) or has("instead", request.text)
        memory = keeping.get(call, known["number"])
        return updated(call, request) or (
            _revised(memory, amendment(request.text)) if is_a_correction else None
        )
    about, *rest = re.split(_NEW_TEXT, request.text, maxsplit=1)
    about = re.sub(r"(?i)^.*?\b(?:edit|change|update|fix|correct|amend|mark)\b", "", about)
    about, _, old_words = about.partition(" from ")
    found, certain = _meant(call, request, without("is wrong|typo in|what you (?:remember|know)", about))
    new, found = trimmed(rest[0]) if rest else "", found[:MAX_OPTIONS]
    if not found:
        return say("I found no such note, so nothing was changed. “Show my notes” lists them.")
    if not certain:
        asking = [f"edit note #{memory.id}" + (f" to {new}" if new else "") for memory in found]
        options = (
            Option(f"#{m.id}", intent="memory_edit", text=text) for m, text in zip(found, asking, strict=True)
        )
        return _quoting(choose(f"Which note shall I change?\n{_lines(call, found)}", *options), found)
    if plain(new) in list(Quality):
        return edit(found[0].id, quality=Quality(plain(new)))
    if new and old_words and old_words.casefold() in found[0].text.casefold():
        return edit(
            found[0].id, re.sub(re.escape(old_words), lambda _: new, found[0].text, flags=re.IGNORECASE)
        )
    return _revised(found[0], new)


def _revised(memory: Memory, new: str) -> Part:
    """A few words are more likely the part that changed than the whole."""
    if 2 * len(new.split()) > len(memory.text.split()):
        return edit(memory.id, new)
    if re.fullmatch(_A_FIGURE, new) and len(re.findall(_A_FIGURE, memory.text)) == 1:
        return edit(memory.id, re.sub(_A_FIGURE, lambda _: new, memory.text))
    question = ask(
        f"The note is {replies.quoted(memory)} What should all of it say?", "memory_edit", whole=memory.id
    )
    return _quoting(question, [memory])


@intent(
    "memory_forget",
    "Forget a note",
    r"forget (?!(?:it|about it|you|u|me|this|i (?:asked|said)|what we .*|everything(?: about me)?)$).+"
    rf"|(?:delete|remove|erase) {NOTE} .+",
)
def _forget(call: Call, request: Request) -> Reading:
    """It cannot be undone, so it always asks."""
    about = re.sub(rf"(?i) from {NOTE}\W*$", "", re.sub(_FORGET, "", request.text))
    if has("all|everything", request.text) and not without(f"{NOTE}|of", trimmed(about)):
        return say(
            "Nothing was changed: I forget notes one at a time. `/data erase` erases all that I store."
        )
    found, _ = _meant(call, request, about)
    if found:
        options = [Option(f"Forget #{memory.id}", forget([memory.id]), is_final=True) for memory in found]
        options += [Option("Forget all of these", forget([m.id for m in found]), is_final=True)] * (
            len(found) > 1
        )
        question = f"{'Which one?' if found[1:] else 'Is this the one?'} Forgetting can't be undone."
        return replace(choose(f"{question}\n{_lines(call, found)}", *options), unkept=True)
    named, turns = named_words(_subject(about)), chat.turns(call.db, call.user_id, 0, call.now + DAY)
    if said_at := [turn.at for turn in turns if named and named <= named_words(turn.said)]:
        question = (
            f"I have no note on that, but {words.counted(len(said_at), 'chat message')}. Shall I forget that?"
        )
        return replace(confirm(question, "Forget", forget_chat(said_at)), unkept=True)
    return replace(say("I remember nothing about that."), unkept=True)


def _subject(about: str) -> str:
    about = re.sub(rf"(?i)^\W*(?:{NOTE}\b)? ?(?:(?:about|of|on|that|with|regarding) )?", "", trimmed(about))
    return trimmed(re.sub(r"(?i) (?:note|memory|thing|now)$", "", about))


def _meant(call: Call, request: Request, about: str) -> tuple[list[Memory], bool]:
    if not re.fullmatch(rf"(?:about )?(?:{_THAT}|{NOTE})?", plain(about)):
        return views.candidates(call, _subject(about), request.vector)
    if last := memories.last_saved(call.db, call.user_id, call.now - JUST_NOW):
        return [last], True
    raise Refusal("I kept no note just now. Say which one you mean, by its number or a few of its words.")


def _amending(number: int) -> Expectation:
    return Expectation("memory_edit", {"number": number})


def _quoting(plan: ReplyPlan, found: Sequence[Memory]) -> ReplyPlan:
    return replace(plan, mentions=tuple(memory.id for memory in found))


def _lines(call: Call, found: Sequence[Memory]) -> str:
    zone = call.member.zone
    return "\n".join(
        f"`#{m.id}` {replies.dated(m.at, zone, call.now)}: {replies.quoted(m, 120)}" for m in found
    )
