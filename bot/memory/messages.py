"""The wording of memories: receipts, lists, and one in full."""

from collections.abc import Sequence
from dataclasses import replace

from bot.core import words
from bot.core.messages import Button, Field, Menu, Message, Style
from domain.chat.turns import Turn
from domain.members import Member
from domain.memory.notes import MAX_CLARITY, Memory, Quality
from domain.memory.updates import facts_in
from domain.text import shortened
from domain.time import DAY, local

QUOTED = 300  # characters


PAGE = 10
MAX_FOUND = 100
MAX_PAGED_QUERY = 80  # it travels in the buttons' custom id, which holds 100 characters
_FACES = {Quality.POSITIVE: "🌞", Quality.NEUTRAL: "📝", Quality.NEGATIVE: "🌧️"}
NONE_YET = Message("I remember nothing yet. Use `/memory add`, or just tell me: “remember that…”.")


# -- What the bot says when a memory is kept, changed or forgotten.


def quoted(memory: Memory, limit: int = QUOTED) -> str:
    return f"“{words.plain(shortened(memory.text, limit))}”"


def dated(at: int, zone: str, now: int) -> str:
    then, today = local(at, zone), local(now, zone)
    return f"{then.day} {then:%B}" + ("" if then.year == today.year else f" {then.year}")


def stretch(start: int, end: int, zone: str) -> str:
    first, last = local(start, zone), local(end - 1, zone)
    began, ended = words.clock_time(start, zone), words.clock_time(end, zone)
    if began == ended == "00:00":
        days = dict.fromkeys(words.long_date(moment.date()) for moment in (first, last))
        return " to ".join(days) + ", all day" * (len(days) == 1)
    until = "" if end - start < DAY else f"{words.long_date(last.date())}, "
    return f"{words.long_date(first.date())}, {began} to {until}{ended}"


def offer_to_keep(member: Member, start: int, end: int) -> Message:
    then = "" if member.just_talk else " Then I won't score that time."
    return Message(f"That's **{stretch(start, end, member.zone)}**. Shall I remember it?{then}")


def kept(
    memory: Memory, replaced: Memory | None, member: Member, now: int, verb: str = "Remembered"
) -> Message:
    zone, which = member.zone, f"{member.id}:{memory.id}"
    lines = [f"📝 {verb} as #{memory.id}: {quoted(memory)}"]
    buttons = [Button("Undo" if verb != "Changed" else "Forget", f"memory.forget:{which}")]
    if memory.excuses:
        lines.append(f"I read that as **{stretch(*memory.excuses, zone)}**, and won't score that time.")
        buttons.append(Button("Keep it, but score that time", f"memory.unexcuse:{which}"))
    if replaced:
        facts = facts_in(replaced.text)
        part = next((fact.text for fact in facts if fact.key == memory.topic and len(facts) > 1), None)
        old = quoted(replace(replaced, text=part or replaced.text), 150)
        lines.append(f"It replaces {old} from {dated(replaced.at, zone, now)}, which stays as history.")
        buttons.append(Button("Both are true", f"memory.apart:{which}"))
    return Message("\n".join(lines), rows=(tuple(buttons),))


def known_already(memory: Memory) -> Message:
    return Message(f"📝 I have that already, as #{memory.id}: {quoted(memory)}")


def forgotten(numbers: Sequence[int], excused: bool) -> Message:
    """It does not repeat the text, which would then be stored again."""
    which = ", ".join(f"#{number}" for number in numbers)
    rescoring = " The time that it excused is scored again." if excused else ""
    return Message(f"Forgotten: {which}, with the chat messages that I had stored of it.{rescoring}")


def chat_forgotten(turns: int) -> Message:
    return Message(f"Forgotten: {words.counted(turns, 'chat message')} about it. I had kept nothing else.")


def which_to_forget(found: Sequence[Memory], member: Member, now: int) -> Message:
    zone, action = member.zone, f"memory.forget:{member.id}"
    lines = [f"`#{memory.id}` {dated(memory.at, zone, now)}: {quoted(memory, 120)}" for memory in found]
    each = tuple(Button(f"Forget #{memory.id}", f"{action}:{memory.id}", Style.DANGER) for memory in found)
    every = Button("Forget all of these", ":".join([action, *(str(m.id) for m in found)]), Style.DANGER)
    question = "Is this the one?" if len(found) == 1 else "Which one?"
    return Message(
        "\n".join([f"{question} Forgetting can't be undone.", *lines]),
        rows=(each, (every,)) if len(found) > 1 else (each,),
    )


def told_me(found: Sequence[Memory], zone: str, now: int) -> str:
    limit = 600 // len(found)
    return "\n".join(
        f"On {dated(memory.at, zone, now)} you told me {quoted(memory, limit)}" + _since(memory)
        for memory in found
    )


def answer(found: Sequence[Memory], sure: bool, zone: str, now: int) -> str:
    doubt = f"I'm not sure, but {'this' if len(found) == 1 else 'one of these'} may be it.\n"
    return doubt * (not sure) + told_me(found, zone, now)


def _since(memory: Memory) -> str:
    if memory.outdated:
        return f", but “{words.plain(memory.outdated[0])}” has changed since"
    return ", but that has changed since" * memory.superseded


def wrote(turns: Sequence[Turn], zone: str, now: int) -> str:
    return "\n".join(
        f"On {dated(turn.at, zone, now)} you wrote “{words.plain(shortened(turn.said, QUOTED))}”"
        for turn in turns
    )


# -- Memories as lists, and one in full.


def label(memory: Memory) -> str:
    return shortened(f"#{memory.id} {' '.join(memory.text.split())}", 100)


def _lines(found: Sequence[Memory], zone: str, now: int) -> str:
    return "\n".join(
        f"{_FACES[memory.quality]} `#{memory.id}` **{dated(memory.at, zone, now)}** "
        f"{words.plain(shortened(memory.text, 160))}{' *(since changed)*' * memory.superseded}"
        + " *(partly changed since)*"
        * bool(memory.outdated)
        for memory in found
    )


def _opener(found: Sequence[Memory]) -> tuple[Menu]:
    options = tuple((label(memory), str(memory.id)) for memory in found)
    return (Menu("Open one, to read, edit or forget it", "memory.open", options),)


def listing(
    found: Sequence[Memory], quality: Quality | None, page: int, total: int, zone: str, now: int
) -> Message:
    if not found:
        return Message(f"I have no {quality} memories of yours.") if quality else NONE_YET
    pages = -(-total // PAGE)
    paging = (
        Button("◀ Newer", f"memory.list:{quality or ''}:{page - 1}", disabled=page == 0),
        Button("Older ▶", f"memory.list:{quality or ''}:{page + 1}", disabled=page + 1 >= pages),
    )
    return Message(
        title=f"{total:,} {quality or ''} {'memory' if total == 1 else 'memories'}".replace("  ", " "),
        body=_lines(found, zone, now),
        footer=f"Page {page + 1} of {pages}" if pages > 1 else "",
        rows=(_opener(found), paging) if pages > 1 else (_opener(found),),
    )


def results(found: Sequence[Memory], query: str, page: int, zone: str, now: int) -> Message:
    """`found` runs from the best to one beyond this page."""
    asked, page = words.plain(shortened(query, 100)), max(0, min(page, (len(found) - 1) // PAGE))
    if not found:
        return Message(f"I remember nothing about “{asked}”. `/memory list` shows everything.")
    shown, more = found[page * PAGE :][:PAGE], len(found) > (page + 1) * PAGE
    paging = (
        Button("◀ Better", f"memory.found:{page - 1}:{query}", disabled=page == 0),
        Button("More ▶", f"memory.found:{page + 1}:{query}", disabled=not more),
    )
    paged = (page or more) and len(query.encode("utf-16-le")) // 2 <= MAX_PAGED_QUERY
    return Message(
        f"What I remember about “{asked}”, best first:",
        body=_lines(shown, zone, now),
        footer=f"Page {page + 1}" if paged else "",
        rows=(_opener(shown), paging) if paged else (_opener(shown),),
    )


def in_full(memory: Memory, history: Sequence[Memory], member: Member, now: int) -> Message:
    zone = member.zone
    fields = [
        Field("Feels", f"{_FACES[memory.quality]} {memory.quality}", inline=True),
        Field("Clarity", f"{memory.clarity_at(now):.1f} of {MAX_CLARITY:.0f}", inline=True),
    ]
    if memory.excuses:
        fields.append(Field("Not scored", stretch(*memory.excuses, zone)))
    if memory.extra:
        pairs = (f"{name}: {value}" for name, value in memory.extra.items())
        fields.append(Field("Also", words.plain(shortened(", ".join(pairs), 250))))
    if others := [other for other in history if other.id != memory.id]:
        fields.append(Field("About the same thing", shortened(_lines(others, zone, now), 700)))
    return Message(
        title=f"Memory #{memory.id} · {dated(memory.at, zone, now)}{' · since changed' * memory.superseded}",
        body="\n".join(map(words.plain, memory.text.splitlines())),
        fields=tuple(fields),
        footer="A language model drew this from our chat." if memory.drawn else "",
        rows=(
            (
                Button("Edit", f"memory.form:{memory.id}"),
                Button("Forget", f"memory.forget:{member.id}:{memory.id}", Style.DANGER),
            ),
        ),
    )
