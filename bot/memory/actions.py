"""Chat's actions for finding, keeping, changing and forgetting notes."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from bot.core import words
from bot.core.actions import (
    MAX_OPTIONS,
    Part,
    Reading,
    ReplyPlan,
    Request,
    action,
    ask,
    choose,
    confirm,
    intent,
    say,
)
from bot.core.context import Context
from bot.core.messages import Message
from bot.memory import answers, messages, notes, views
from bot.memory.notes import memory_of
from domain.chat.phrasing import amendment, has, plain, trimmed, without
from domain.chat.talk import is_question
from domain.chat.turns import JUST_NOW, PRIVATE, TEXT_KEPT, Expectation, Option, Turn
from domain.memory.notes import Memory, Quality
from domain.memory.words import fold, named_words, stem, words_of
from domain.refusal import Refusal
from domain.time import DAY
from storage import chat
from storage.memory import memories

TURNS_SEARCHED = 300
SAID = r"(?:say|said|tell (?:you|u)|told (?:you|u)|mention(?:ed)?|write|wrote|noted?|saved?)"
NOTE = r"(?:(?:the|my|your|a) )?(?:memor(?:y|ies)|notes?)"


_THAT = (
    r"(?:that|this|it|what i (?:just )?(?:said|told you)"
    r"|(?:the last|my last|that|this) (?:one|thing|memory|note))"
)
_NEW_TEXT = r"(?i)(?:[,.]? (?:it should (?:say|be|read)|to (?:say|read)|so it says|to|as)|:) "
_A_FIGURE = r"\S*\d\S*"


# -- Finding what a member told the bot: in their notes, or in earlier chat.


_ASKING = re.compile(
    r"(?:(?:remind|tell) me |look up )?"
    rf"(?:(?:what|when|did|have)(?: did| have)? i(?: ever)? {SAID}(?: down| anything)?"
    rf"|(?:what )?do (?:you|u) (?:still )?(?:remember|recall|know)(?: what i {SAID})?"
    rf"|remember|(?:search|check|look in|find|is there) {NOTE})?(?: ?(?:about|of|on|for)\b)?",
    re.IGNORECASE,
)
_QUALITIES = {
    Quality.POSITIVE: "positive|happy|good",
    Quality.NEGATIVE: "negative|sad|bad",
    Quality.NEUTRAL: "neutral",
}


@action("memory search", changes=False)
def search(ctx: Context, about: str, vector: list[float] | None = None) -> ReplyPlan:
    answer = answers.answer_to(ctx, about, vector)
    if answer.sure:
        return recalled(ctx, answer.memories)
    if told := told_in_chat(ctx, about, fewest_words=1):
        return told
    if found := answer.memories or views.search(ctx, about, 2):
        return recalled(ctx, found, sure=False)
    return say("I remember nothing about that. Say “remember that…” and I will.")


@action("memory list", changes=False)
def show(ctx: Context, quality: Quality | None = None) -> ReplyPlan:
    return ReplyPlan(views.show_list(ctx, quality, 0), unkept=True)


@intent(
    "memory_search",
    "Look in my notes",
    rf"(?:remind me |tell me )?(?:what|when) (?:did|have) i {SAID} (?:about|of|on) .+"
    rf"|did i (?:ever )?{SAID} .+"
    r"|what do (?:you|u) (?:remember|know) about (?!me\b).+|do (?:you|u) (?:still )?remember (?!me$).+"
    r"|search my (?:notes|memories) for .+|remember (?:my [a-z']+(?: [a-z]+)?|(?:where|what|who) .+)",
)
def _search(ctx: Context, request: Request) -> Reading:
    about = _ASKING.sub("", request.text, count=1).strip() or request.text
    if not has(r"my|remember|recall|notes?|memor\w+|(?:what|when)(?: did| have)? i", request.text):
        return sure_answer(ctx, replace(request, text=about))  # "what do you know about owls?"
    return search(about, list(request.vector) if request.vector else None)


@intent(
    "memory_list",
    "Show my notes",
    r"what (?:else )?do (?:you|u) (?:remember(?: about me)?|know about me)"
    r"|(?:show|show me|list) my (?:notes|memories)",
)
def _list(ctx: Context, request: Request) -> Reading:
    return show(next((quality for quality, cue in _QUALITIES.items() if has(cue, request.text)), None))


def sure_answer(ctx: Context, request: Request) -> ReplyPlan | None:
    answer = answers.answer_to(ctx, request.text, request.vector)
    return recalled(ctx, answer.memories) if answer.sure else None


def recalled(ctx: Context, found: Sequence[Memory], *, sure: bool = True) -> ReplyPlan:
    message = Message(messages.answer(found, sure, ctx.member.zone, ctx.now))
    return ReplyPlan(message, "recalled" if sure else "", mentions=tuple(memory.id for memory in found))


def told_in_chat(ctx: Context, question: str, fewest_words: int) -> ReplyPlan | None:
    """The last things that they said, and did not ask, with every telling word of the question."""
    # "My cat Biscuit" answers "what's my cat's name?" without the word.
    sought = {stem(word) for word in answers.telling(ctx, question) if word != "name"}
    if len(sought) < fewest_words:
        return None
    turns = chat.context(ctx.db, ctx.user_id, PRIVATE, ctx.now - TEXT_KEPT, ctx.now + DAY, TURNS_SEARCHED)
    found = list(islice((turn for turn in reversed(turns) if _tells_of(turn, sought)), 2))
    if not found:
        return None
    return ReplyPlan(Message(messages.wrote(found[::-1], ctx.member.zone, ctx.now)), "quoted", unkept=True)


def _tells_of(turn: Turn, stems: set[str]) -> bool:
    folded = fold(turn.said)
    if not all(each[:3] in folded for each in stems):  # much cheaper than what follows
        return False
    held = {stem(word) for word in words_of(turn.said[: messages.QUOTED])}
    is_a_request = has("remind me|remember|forget|note that|(?:to|on|off|from) my list", turn.said)
    return stems <= held and not (is_question(turn.said, None) or is_a_request)


# -- Keeping, changing and forgetting notes.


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


def _texts(ctx: Context, arguments: Mapping[str, Any]) -> object:
    found = memories.by_ids(ctx.db, ctx.user_id, arguments.get("ids") or [arguments["number"]])
    return [memory.text for memory in found]


@action("memory add", even_late=True)
def keep(
    ctx: Context, text: str, written_at: int, public: bool = False, replacing: int = 0, said_at: int = 0
) -> ReplyPlan:
    """`said_at` is the turn that holds the text, where that is an earlier one."""
    memory = replace(memory_of(text, ctx.member.zone, written_at), recalled_at=ctx.now)
    if replacing:
        kept = notes.supersede(ctx, replacing, memory, in_public=public)
    else:
        kept = notes.keep(ctx, memory, in_public=public)
    number = kept.mentions[0]
    if said_at:
        memories.mention(ctx.db, ctx.user_id, number, said_at)
    undo = (forget([number]),) if kept.new else ()
    return ReplyPlan(
        kept.message, mentions=kept.mentions, learned=kept.new, undo=undo, expects=_amending(number)
    )


@action("memory edit", overwrites=_texts)
def edit(ctx: Context, number: int, text: str | None = None, quality: Quality | None = None) -> ReplyPlan:
    old = views.get(ctx, number)
    message = notes.edit(ctx, f"#{number}", text, quality)
    undo = (edit(number, old.text, old.quality),)
    return ReplyPlan(message, mentions=(number,), undo=undo, expects=_amending(number))


@action("memory forget", overwrites=_texts)
def forget(ctx: Context, ids: list[int]) -> ReplyPlan:
    return ReplyPlan(notes.forget(ctx, *ids), unkept=True)


@action("chat forget")
def forget_chat(ctx: Context, turns_at: list[int]) -> ReplyPlan:
    notes.before_forgetting.run(ctx)
    turns = [turn for at in turns_at if (turn := chat.turn_at(ctx.db, ctx.user_id, at))]
    memories.blank_turns(ctx.db, ctx.user_id, turns)
    for turn in turns:
        ctx.record_tombstone(chat.TURN_FORGOTTEN, f"{ctx.user_id}/{turn.at}")
    return ReplyPlan(messages.chat_forgotten(len(turns)), unkept=True)


@intent(
    "memory_add",
    "Keep a note",
    r"(?:remember|keep in mind|note down|make a note|don'?t forget)(?: that|:| i| i'm) .+"
    r"|note(?: to self)?: .+|remember (?:that|this|it)|remember my \S+ (?:\S+ .+|\S*\d.*)"
    r"|remember (?!(?:to|wh\w+|how|if|me|my)\b)\S+ .*(?:\d|\b(?:is|are)\b).*",
    public=True,
    runs_on=".",
)
def _keep(ctx: Context, request: Request) -> Reading:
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
    update = None if request.public else answers.updated_by(ctx, text, request.vector)
    return keep(text, request.written_at, request.public, update.old.id if update and update.sure else 0)


def updated(ctx: Context, request: Request) -> Part | None:
    """For a statement that gives a note a new value."""
    update = answers.updated_by(ctx, request.text, request.vector)
    if update is None:
        return None
    step = keep(update.text, request.written_at, replacing=update.old.id)
    question = f"Shall I keep that in place of {messages.quoted(update.old, 150)}?"
    return step if update.sure else _quoting(choose(question, Option("Update the note", step)), [update.old])


@intent("memory_edit", "Change a note", rf"(?:edit|change) {NOTE} .+")
def _edit(ctx: Context, request: Request) -> Reading:
    known = request.known or {}
    if "whole" in known:
        return edit(known["whole"], request.text)
    if "number" in known:  # "sorry, I meant 4471"
        is_a_correction = amendment(request.text) != trimmed(request.text) or has("instead", request.text)
        memory = views.get(ctx, known["number"])
        return updated(ctx, request) or (
            _revised(memory, amendment(request.text)) if is_a_correction else None
        )
    about, *rest = re.split(_NEW_TEXT, request.text, maxsplit=1)
    about = re.sub(r"(?i)^.*?\b(?:edit|change|update|fix|correct|amend|mark)\b", "", about)
    about, _, old_words = about.partition(" from ")
    found, certain = _meant(ctx, request, without("is wrong|typo in|what you (?:remember|know)", about))
    new, found = trimmed(rest[0]) if rest else "", found[:MAX_OPTIONS]
    if not found:
        return say("I found no such note, so nothing was changed. “Show my notes” lists them.")
    if not certain:
        asking = [f"edit note #{memory.id}" + (f" to {new}" if new else "") for memory in found]
        options = (
            Option(f"#{m.id}", intent="memory_edit", text=text) for m, text in zip(found, asking, strict=True)
        )
        return _quoting(choose(f"Which note shall I change?\n{_lines(ctx, found)}", *options), found)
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
        f"The note is {messages.quoted(memory)} What should all of it say?", "memory_edit", whole=memory.id
    )
    return _quoting(question, [memory])


@intent(
    "memory_forget",
    "Forget a note",
    r"forget (?!(?:it|about it|you|u|me|this|i (?:asked|said)|what we .*|everything(?: about me)?)$).+"
    rf"|(?:delete|remove|erase) {NOTE} .+",
)
def _forget(ctx: Context, request: Request) -> Reading:
    """It cannot be undone, so it always asks."""
    about = re.sub(rf"(?i) from {NOTE}\W*$", "", re.sub(_FORGET, "", request.text))
    if has("all|everything", request.text) and not without(f"{NOTE}|of", trimmed(about)):
        return say(
            "Nothing was changed: I forget notes one at a time. `/data erase` erases all that I store."
        )
    found, _ = _meant(ctx, request, about)
    if found:
        options = [Option(f"Forget #{memory.id}", forget([memory.id]), is_final=True) for memory in found]
        options += [Option("Forget all of these", forget([m.id for m in found]), is_final=True)] * (
            len(found) > 1
        )
        question = f"{'Which one?' if found[1:] else 'Is this the one?'} Forgetting can't be undone."
        return replace(choose(f"{question}\n{_lines(ctx, found)}", *options), unkept=True)
    named, turns = named_words(_subject(about)), chat.turns(ctx.db, ctx.user_id, 0, ctx.now + DAY)
    if said_at := [turn.at for turn in turns if named and named <= named_words(turn.said)]:
        question = (
            f"I have no note on that, but {words.counted(len(said_at), 'chat message')}. Shall I forget that?"
        )
        return replace(confirm(question, "Forget", forget_chat(said_at)), unkept=True)
    return replace(say("I remember nothing about that."), unkept=True)


def _subject(about: str) -> str:
    about = re.sub(rf"(?i)^\W*(?:{NOTE}\b)? ?(?:(?:about|of|on|that|with|regarding) )?", "", trimmed(about))
    return trimmed(re.sub(r"(?i) (?:note|memory|thing|now)$", "", about))


def _meant(ctx: Context, request: Request, about: str) -> tuple[list[Memory], bool]:
    if not re.fullmatch(rf"(?:about )?(?:{_THAT}|{NOTE})?", plain(about)):
        return views.candidates(ctx, _subject(about), request.vector)
    if last := memories.last_saved(ctx.db, ctx.user_id, ctx.now - JUST_NOW):
        return [last], True
    raise Refusal("I kept no note just now. Say which one you mean, by its number or a few of its words.")


def _amending(number: int) -> Expectation:
    return Expectation("memory_edit", {"number": number})


def _quoting(plan: ReplyPlan, found: Sequence[Memory]) -> ReplyPlan:
    return replace(plan, mentions=tuple(memory.id for memory in found))


def _lines(ctx: Context, found: Sequence[Memory]) -> str:
    zone = ctx.member.zone
    return "\n".join(
        f"`#{m.id}` {messages.dated(m.at, zone, ctx.now)}: {messages.quoted(m, 120)}" for m in found
    )
