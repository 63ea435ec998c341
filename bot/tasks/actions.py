"""The list of tasks."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from bot.core import words
from bot.core.actions import (
    MAX_OPTIONS,
    Action,
    Reading,
    ReplyPlan,
    Request,
    action,
    ask,
    choose,
    intent,
    say,
)
from bot.core.context import Context
from bot.tasks import task_list
from domain.chat.phrasing import (
    OWN_THINGS,
    bare,
    fitting,
    has,
    place_in,
    plain,
    telling_words,
    trimmed,
    without,
)
from domain.chat.turns import Expectation, Option, Step
from domain.refusal import Refusal
from domain.tasks import MAX_OPEN, Task
from domain.text import shortened
from storage import sprints, tasks

MAX_READ = 600  # characters; a longer text is no task, and is refused as it stands
_VERBS = {"task_done": "tick off", "task_remove": "remove"}
_TO_DO = r"to[ -]?do(?:['’]?s)?"
_THINGS = rf"(?:things|stuff|tasks|chores|errands|items|jobs|housework|reminders|{_TO_DO})"
_LIST = (
    rf"(?:list of (?:\w+ ){{0,2}}?{_THINGS}|things(?= (?:to|i) )|(?:{_TO_DO}|tasks?|chores?|errands?) ?list"
    rf"|{_TO_DO}|(?:check)?list|tasks|chores|agenda)"
    r"(?:(?: that| which)?(?: i)?(?: have| need)? to (?:do|complete|accomplish|get done|be done|finish))?"
)
_WHOSE = r"(?:(?:my|the|our|today['’]?s|a) (?:(?!(?:to|on|in|from|off|of|my|the|and|for) )[\w'’-]+ ){0,3}?)?"
_ON_THE_LIST = (
    rf"\b(?:to|on|onto|in|into|from|off|off of|out of|as one of|as part of) {_WHOSE}{_LIST}\b"
    r"(?: (?:for (?:today|now|me)|today|now|too|as well|anymore)\b)?"
)
_I_WANT = (
    r"(?:(?:i(?:['’]d| would)? (?:need|want|like|have|wanna|gotta)|i['’]ve got|let['’]?s|can (?:i|we)"
    r"|need|remember|(?:help )?remind me(?: that i need)?|do(?:n['’]?t| not) forget)(?: to)? )*"
)
_ADD = "(?:add|put|include|place|insert|list|note|write|jot|mark|stick|pop|throw|create|make|save|new|get)"
_A_TASK = rf"(?:an? |another |one more )?(?:new )?(?:task|{_TO_DO}(?: item)?|item|note|one more)\b"
_ADDING = (
    rf"(?i)^{_I_WANT}(?:make sure(?: that)? "
    rf"|(?:update|edit|change) {_WHOSE}{_LIST} (?:with|to include|by adding|to add|and add) "
    rf"|(?:{_ADD}(?: down| in)? )?{_A_TASK}(?:\s*[:,-]\s*| to | for | called | that says | |$)"
    rf"|{_ADD}(?: down| in| on)?(?:[:,]? |$))?"
)
_ADDED = (
    r"(?i)(?:[ ,.;]+(?:so |and |by |please |can you )*(?:add|put|stick)(?:t?ing)?(?: it| that| this| down)*"
    r"|[ ,]+(?:(?:needs?|has) to (?:be|go)|should (?:be|go)|is|gets|goes|to be)(?: added| put| placed)?"
    rf"| added| put| placed| included| as an? (?:task|{_TO_DO}))$"
)
_NOTHING = r"(?:it|that|this|something|a thing|some(?: things| stuff)|one|more)?"
_REMOVING = (
    "remove|delete|erase|drop|take|scratch|strike|cancel|clear|wipe|empty|blank|nix|reset|scrap|cut|pull"
    "|nuke|get rid of"
)
_FINISHING = "done with|done|finish(?:ed)?|completed?|did|(?:check|tick|cross|mark)(?:ed)?|update|off"
_OF_THE_LIST = rf"{OWN_THINGS}|off|tick|mark|check|cross|\d+|one|it|that|all|everything|^done$"
_EVERYTHING = (
    r"every(?:thing| (?:single )?(?:item|task|one))|all|entire|whole|items|tasks|things|contents|completely"
)


@action("task list", changes=False)
def show(ctx: Context, note: str = "") -> ReplyPlan:
    return _listed(ctx, note)


@action("task add", even_late=True)
def add(ctx: Context, text: str) -> ReplyPlan:
    before = _open(ctx)
    message = task_list.add(ctx, text)
    new = [task.added_at for task in _open(ctx) if task not in before]
    return ReplyPlan(
        message, undo=(remove(new),) if new else (), expects=Expectation("task_add", {"new": new})
    )


@action("task done")
def finish(ctx: Context, added_at: list[int]) -> ReplyPlan:
    chosen = _still_open(ctx, added_at)
    for task in chosen:
        task_list.tick_task(ctx, task.added_at)
    return _listed(ctx, f"✅ {_named(chosen, '{}')}", restore(chosen))


@action("task remove")
def remove(ctx: Context, added_at: list[int]) -> ReplyPlan:
    chosen = _still_open(ctx, added_at)
    for task in chosen:
        tasks.remove(ctx.db, ctx.user_id, task.added_at)
    return _listed(ctx, f"Removed {_named(chosen)}.", restore(chosen))


def _as_they_are(ctx: Context, arguments: Mapping[str, Any]) -> object:
    return [tasks.get(ctx.db, ctx.user_id, task["added_at"]) for task in arguments["earlier"]]


@action("task restore", overwrites=_as_they_are)
def restore(ctx: Context, earlier: list[Task]) -> ReplyPlan:
    for task in earlier:
        tasks.save(ctx.db, ctx.user_id, task)
    if len(_open(ctx)) > MAX_OPEN:
        raise Refusal(f"That would make more than {MAX_OPEN} open tasks, which is the limit.")
    return _listed(ctx, f"Back on your list: {_named(earlier)}.")


@intent(
    "task_add",
    "Add a task",
    rf"(?:add (?:a )?(?:new )?|new )(?:task|{_TO_DO})\b(?! list).*|{_TO_DO}: .+|task: .+"
    rf"|(?:add|put) .+ (?:to|on) my (?:{_TO_DO} |task )?list",
    runs_on=r"(?<!list)(?<!tasks)(?<!todos)(?<!to do)$",
)
def _add(ctx: Context, request: Request) -> Reading:
    if request.known:  # an amendment, such as "make it 6", which a task has no part for
        return None
    text = request.text if request.known is not None else task_in(request.text)
    if re.fullmatch(r"(?i)it|that|this", text) or (not text and request.before):
        text = task_in(request.before) or (task_in(request.last.said) if request.last else "")
    if re.fullmatch(_NOTHING, plain(text)):
        return ask("What should I add to your list?", "task_add")
    if has("^rename", request.text):
        return say("I can't rename a task, so nothing was changed. Remove it, and add it in the new words.")
    unlisted = (re.sub(r"^\s*(?:[-*•]|\d+[.)]) ", "", line) for line in text.splitlines())
    lines = list(filter(None, map(trimmed, unlisted)))
    if lines[1:] and len(lines) > (room := MAX_OPEN - len(_open(ctx))):
        raise Refusal(f"That is {len(lines)} tasks, and your list has room for {room}. Nothing was added.")
    return [add(" ".join(line.split())) for line in lines]


def task_in(text: str) -> str:
    """What is left without the words that ask for it to be added."""
    text = bare(text)
    if found := re.match(rf"(?is)(?:add (?:a )?(?:new )?|new )?(?:tasks?|{_TO_DO}) ?:(.+)", text):
        return trimmed(found[1])
    if len(text) > MAX_READ:
        return text
    quoted = rf"(?i)\b{_ADD} [\"“](.+?)[\"”] {_ON_THE_LIST}"
    needed = rf"(?is)^{_WHOSE}{_LIST} (?:needs|should (?:have|include)) (.+?)(?: added| on it)*\W*$"
    if found := re.search(quoted, text) or re.search(needed, text):
        return trimmed(found[1])
    places = list(re.finditer(_ON_THE_LIST, text, re.IGNORECASE))
    sides = [text[: places[-1].start()], text[places[-1].end() :]] if places else [text]
    cut = (re.sub(_ADDING, "", re.sub(_ADDED, "", trimmed(bare(trimmed(side))))) for side in sides)
    named = list(filter(None, map(trimmed, cut))) or [""]
    best = next((side for side in named if not re.fullmatch(_NOTHING, plain(side))), named[0])
    when = re.match(r"(?i) (?:for|by|before) [^,.;]+", sides[-1]) if len(named) == 2 else None
    return best + when[0] if when else best


@intent(
    "task_list",
    "Show my tasks",
    rf"(?:(?:show|list)(?: me)? |what(?:'s| is| are)(?: on)? )?(?:my )?(?:tasks|{_TO_DO}(?: list)?|task list)"
    r"|what(?:'s| is) on my list|show my list",
)
def _list(ctx: Context, request: Request) -> Reading:
    asked = re.match(
        r"(?:is|are|did i (?:add|put)|have i (?:got|added|put)|do i have) (.+)", plain(request.text)
    )
    open_tasks = _open(ctx)
    found = fitting(_words_about(asked[1] if asked else ""), [task.text for task in open_tasks])
    return show(f"Yes: {_named([open_tasks[place] for place in found.places])}." if found.sure else "")


@intent(
    "task_done",
    "Tick a task off",
    r"(?:tick|check|cross) off .+|(?:tick|cross) .+ off|task #?\d+ (?:is )?done",
)
def _finish(ctx: Context, request: Request) -> Reading:
    is_only_news = not (request.chosen or request.known is not None or has(_OF_THE_LIST, request.text))
    if is_only_news and not fitting(request.text, [task.text for task in _open(ctx)]).places:
        return None  # "did the ironing", which was never on the list
    return _on_those_meant(ctx, request, "task_done", finish)


@intent(
    "task_remove",
    "Remove a task",
    rf"(?:remove|delete) (?:the )?task .+|(?:remove|delete|take) .+ (?:from|off) my (?:{_TO_DO} |task )?list",
)
def _remove(ctx: Context, request: Request) -> Reading:
    return _on_those_meant(ctx, request, "task_remove", remove)


@intent("other_list", "Use my task list")
def _other_list(ctx: Context, request: Request) -> Reading:
    other = r"(?i)\b(?:shopping|grocery|groceries)(?: list)?"
    text, note = re.sub(other, "list", request.text), "I keep one list, of tasks, and no shopping list."
    item = (
        task_in(text)
        if has(f"{_ADD}|added|need", text) and not re.match(r"(?i)what|do|did|is|are|list", text)
        else ""
    )
    if item and not has(r"list|what", item):
        return choose(f"{note} Shall I put “{words.plain(item)}” there?", Option("Add the task", add(item)))
    return choose(f"{note} Nothing was changed.", Option("Show my tasks", show()))


def may_be_finished(ctx: Context, text: str) -> ReplyPlan | None:
    """For "I wrote the essay", where that is on the list."""
    open_tasks, said = _open(ctx), telling_words(text)
    held = [n for n, task in enumerate(open_tasks) if (own := telling_words(task.text)) and own <= said]
    place = _place_of(_words_about(text), open_tasks)
    places = held if place is None else [place]
    return _which(open_tasks, places, finish, "task_done") if len(places) == 1 else None


def _on_those_meant(ctx: Context, request: Request, name: str, change: Action[[list[int]]]) -> Reading:
    open_tasks, about = _open(ctx), _words_about(request.text)
    if request.before and not telling_words(about):  # "I did the essay, so tick that off"
        about = _words_about(bare(request.before))
    if not open_tasks:
        return show(f"There is no open task to {_VERBS[name]}.")
    is_named = telling_words(without(f"{_EVERYTHING}|task|item|thing|anything|today|done", about))
    places = _places_named(about, open_tasks) or (
        [] if is_named else _places_implied(ctx, request, about, name)
    )
    if places:
        return change([open_tasks[place].added_at for place in places])
    maybe = fitting(about, [task.text for task in open_tasks]).places if is_named else range(len(open_tasks))
    if maybe:
        return _which(open_tasks, maybe, change, name)
    if request.known is not None:
        return None
    return show(f"No open task fits “{words.plain(shortened(about, 100))}”, so nothing was changed.")


def _places_named(about: str, open_tasks: list[Task]) -> list[int]:
    if (whole := _place_of(about, open_tasks)) is not None:
        return [whole]
    places = {_place_of(part, open_tasks) for part in re.split(r",| and ", about) if part.strip()}
    return [] if None in places else sorted(place for place in places if place is not None)


def _places_implied(ctx: Context, request: Request, about: str, name: str) -> list[int]:
    """For "clear my list" and "tick that off"."""
    open_tasks, text = _open(ctx), plain(request.text)
    clears = has("clear|wipe|empty|blank|reset|nuke", text) or re.search(
        rf"(?:{_REMOVING}) {_WHOSE}{_LIST}$", text
    )
    if has(_EVERYTHING, about) or (clears and name == "task_remove"):
        return list(range(len(open_tasks)))
    expects, sprint = (
        request.last.follow_up.expects if request.last else None,
        sprints.running(ctx.db, ctx.user_id),
    )
    meant = [*(expects.known.get("new", []) if expects else []), *([sprint.task] if sprint else [])]
    return [place for place, task in enumerate(open_tasks) if task.added_at in meant[:1]]


def _words_about(text: str) -> str:
    text = re.sub(rf"(?i){_ON_THE_LIST}|\b(?:my|the) (?:\w+ )?{_LIST}\b(?<!tasks)", " ", text[:MAX_READ])
    verbs = f"{_REMOVING}|{_FINISHING}"
    text = re.sub(
        rf"(?i)^\W*{_I_WANT}(?:i(?:['’]ve|['’]m| have| am)? )?(?:just |already "
        rf"|finally )?(?:{verbs})\b(?: off| out)?",
        "",
        text.strip(),
    )
    ending = (
        r"(?i)(?:[ ,]+(?:so|and|you can|is|are|as|has been|it|that|now|out|removed|deleted|taken"
        rf"|{verbs})\b)+\W*$"
    )
    return trimmed(re.sub(ending, "", " " + " ".join(text.split())[:300]))


def _place_of(about: str, open_tasks: list[Task]) -> int | None:
    texts = [task.text for task in open_tasks]
    if trimmed(about).casefold() in (folded := [text.casefold() for text in texts]):
        return folded.index(trimmed(about).casefold())
    if (place := place_in(about, len(texts))) is not None:
        return place if 0 <= place < len(texts) else None
    found = fitting(without("task|item", about), texts)
    return found.places[0] if found.sure and len(found.places) == 1 else None


def _which(
    open_tasks: list[Task], places: Sequence[int], change: Action[[list[int]]], name: str
) -> ReplyPlan:
    found, verb = [open_tasks[place] for place in places[:MAX_OPTIONS]], _VERBS[name]
    if len(found) == 1:
        yes = Option(f"Yes, {verb}", change([found[0].added_at]))
        return replace(choose(f"Shall I {verb} {_named(found)}?", yes), unkept=True)
    options = tuple(Option(task.text, change([task.added_at])) for task in found)
    return replace(ask(f"Which task shall I {verb}?", name), options=options)


def _listed(ctx: Context, note: str, *undo: Step) -> ReplyPlan:
    """Stored chat may go to a language model, and tasks do not."""
    return ReplyPlan(task_list.show_list(ctx, note), unkept=True, undo=undo)


def _open(ctx: Context) -> list[Task]:
    return tasks.still_open(ctx.db, ctx.member.id)


def _still_open(ctx: Context, added_at: list[int]) -> list[Task]:
    if chosen := [task for task in _open(ctx) if task.added_at in added_at]:
        return chosen
    raise Refusal("That one was off your list already.")


def _named(chosen: list[Task], quoted: str = "“{}”") -> str:
    if len(chosen) > MAX_OPTIONS:
        return words.counted(len(chosen), "task")
    return ", ".join(quoted.format(words.plain(task.text)) for task in chosen)
